/* Triangles that share vertices. A mesh is filled once, and never changes after it is shared. */
#pragma once

#include <stdint.h>

#include "base/array.h"
#include "base/error.h"
#include "geometry/triangle.h"

enum { MESH_TRIANGLE_LIMIT = 50000000, MESH_VERTEX_LIMIT = 3 * MESH_TRIANGLE_LIMIT };

/* What the designer called a group of triangles. Either name may be NULL. */
typedef struct {
    char *object, *material;
    bool has_color;
    float color[3]; /* sRGB, from 0 to 1. */
} Surface;

typedef struct {
    uint32_t corners[3];
    uint32_t surface;
} Face;

typedef struct {
    ARRAY(Vec3) vertices;
    ARRAY(Face) faces;
    ARRAY(Surface) surfaces; /* Number 0 always exists, and is nameless. */
    Box bounds;              /* Of the faces: a vertex that none uses does not count. */
    size_t references;
    uint64_t digest; /* 0 until mesh_digest is first asked. */
} Mesh;

/* An empty mesh with one reference. */
Mesh *mesh_new(Error *error);
Mesh *mesh_retain(Mesh *mesh);
void mesh_release(Mesh *mesh);

/* Each appends, so the new item's number is the count before the call. */
bool mesh_add_vertex(Mesh *mesh, Vec3 position, Error *error);
bool mesh_add_surface(Mesh *mesh, const Surface *surface, Error *error); /* Copies the names. */
bool mesh_add_face(Mesh *mesh, Face face, Error *error); /* Its corners and surface exist. */

/* A hash of the triangles and their materials. The mesh is complete. */
uint64_t mesh_digest(Mesh *mesh);

static inline Triangle mesh_triangle(const Mesh *mesh, uint32_t number) {
    const uint32_t *corners = mesh->faces.items[number].corners;
    const Vec3 *vertices = mesh->vertices.items;
    return (Triangle){vertices[corners[0]], vertices[corners[1]], vertices[corners[2]]};
}

static inline const Surface *mesh_surface(const Mesh *mesh, uint32_t triangle) {
    return &mesh->surfaces.items[mesh->faces.items[triangle].surface];
}
