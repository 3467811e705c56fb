/* Metasequoia's mirroring, which its files store as a setting and not as faces. */
#pragma once

#include "geometry/mesh.h"

typedef struct {
    size_t first_vertex, first_face; /* The object is everything in the mesh from these on. */
    int axis;                        /* Mirrored across the plane where this coordinate is 0. */
    double
        bridge_reach; /* Open edges this near the plane are joined to their images. May be < 0. */
} Mirror;

bool mesh_add_mirror_image(Mesh *mesh, const Mirror *mirror, Error *error);
