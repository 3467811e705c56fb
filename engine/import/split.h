/* Gathering a file's triangles, and dealing them out among the meshes that will become bodies. */
#pragma once

#include "geometry/mesh.h"

#define NO_PART UINT32_MAX

/* Where the triangles of one of the source's surfaces go. */
typedef struct {
    uint32_t part, surface;
    uint32_t triangle_count; /* Starts at 0, and counts those that went there. */
} Destination;

/* The triangles that were left out for having no area, and the first few of them. */
typedef struct {
    size_t count;
    struct {
        Vec3 position;
        uint32_t surface;
    } first[100];
} Degenerates;

/* `destinations` has an entry for each surface of `source`. Each part has its surfaces already, and
 * gets its triangles, in their order, and the vertices that they use. `source` is left empty. */
bool mesh_split(Mesh *source, Destination *destinations, Mesh **parts, size_t part_count,
                Degenerates *degenerates, Error *error);

/* Adds all of `other`. Its surfaces follow those of `mesh`, and lose their names. */
bool mesh_append(Mesh *mesh, const Mesh *other, Error *error);
