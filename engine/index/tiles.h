/* The mesh as seen from above, for batches of plumb lines. Each XZ square lists the triangles over
 * it, highest first, with their edges as lines across the square. It takes as much memory as an
 * index does or more, so it is made only when it is wanted. */
#pragma once

#include "base/prefetch.h"
#include "geometry/mesh.h"

enum { TILE_SIZE = 8, TILE_HEIGHTS = 255 };

/* A square with more triangles than this is left to the index's strategy. */
enum { TILE_CROWD = 8 * TILE_SIZE };

/* Eight of a square's triangles. With x and z running from -1 to 1 over the square, a point can be
 * inside an edge only if x * edge[0] + z * edge[1] + edge[2] > 0. So zeros are an empty lane. */
typedef struct {
    _Alignas(CACHE_LINE) int8_t edges[3][3][TILE_SIZE];
    uint8_t tops[TILE_SIZE], bottoms[TILE_SIZE];
    uint32_t triangles[TILE_SIZE];
    uint32_t next;    /* The square's next tile, or 0. */
    uint8_t next_top; /* The first top in that one. */
    uint8_t count;    /* In a square's first tile: of all its triangles, up to TILE_CROWD + 1. */
} Tile;

typedef struct {
    Vec3 origin;
    double per_side, per_height; /* Squares and heights in a metre. */
    uint32_t columns, rows;
    size_t bytes;
    Tile tiles[]; /* The first of each square, row by row, and then the rest. */
} Tiling;

/* NULL when memory runs out. The mesh has triangles. The caller frees it. */
Tiling *tiling_new(const Mesh *mesh);
