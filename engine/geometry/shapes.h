/* Meshes made by rule. Each function returns a mesh with one reference, or NULL. */
#pragma once

#include "geometry/mesh.h"
#include "math/affine.h"

/* Twelve triangles that face outwards. */
Mesh *mesh_box(Box box, Error *error);

/* Columns of samples run along +X and rows along +Z. There are at least two of each. */
typedef struct {
    uint32_t columns, rows;
    Vec3 origin;    /* Where the first sample lies if its height is 0. */
    double spacing; /* Between neighbouring samples. */
    double (*height_at)(const void *samples, uint32_t column, uint32_t row);
    const void *samples;
} Heightfield;

/* Two upward triangles a cell, cut from its +X corner to its +Z corner. */
Mesh *mesh_heightfield(const Heightfield *field, Error *error);

typedef struct {
    uint32_t cells; /* Along each side. */
    double size, height;
    uint64_t seed;
} TerrainDef;

/* Rolling hills whose bounds measure size by height by size and are centred on the origin. */
Mesh *mesh_terrain(const TerrainDef *def, Error *error);

/* Triangles keep their numbers and surfaces, and fronts stay fronts even in a mirror. */
Mesh *mesh_transformed(const Mesh *source, const Affine *map, Error *error);
