/* The mesh as seen from above, for batches of plumb lines. Each XZ square lists the triangles over
 * it, highest first, with their edges as lines across the square. A crowded square is divided into
 * smaller ones. It takes as much memory as an index does or more, so it is made only when wanted.
 */
#pragma once

#include "base/prefetch.h"
#include "geometry/mesh.h"

enum { TILE_SIZE = 8, TILE_HEIGHTS = 255 * 255 };

/* Eight of a square's triangles. With x and z running from -1 to 1 over the square, a point can be
 * inside an edge only if x * edge[0] + z * edge[1] + edge[2] > 0. So zeros are an empty lane. */
typedef struct {
    _Alignas(CACHE_LINE) int8_t edges[3][3][TILE_SIZE];
    uint8_t
        depths[TILE_SIZE]; /* Within the square, it reaches at most depth squared below its top. */
    uint16_t tops[TILE_SIZE];
    uint32_t triangles[TILE_SIZE]; /* The highest bit is set in one that faces down. */
} Tile;

/* The low bits are a count, and those above them a place. If the square is divided, it is into
 * count by count squares from that place on, row by row. Otherwise it has so many tiles from there
 * on. One that is too crowded for that is left to the index's strategy. */
typedef uint32_t TileSquare;
enum { SQUARE_COUNT_BITS = 4, SQUARE_COUNT_LIMIT = 15, SQUARE_PLACE_LIMIT = 1 << 27 };
enum { SQUARE_IS_EMPTY = 0, SQUARE_IS_CROWDED = 1 << SQUARE_COUNT_BITS };
#define SQUARE_IS_DIVIDED 0x80000000U

typedef struct {
    Vec3 origin;
    double per_side, per_height; /* The largest squares, and heights, in a metre. */
    uint32_t columns, rows;
    float certain; /* A point that is inside all edges by more than this is over the triangle. */
    TileSquare *squares; /* The largest come first, row by row. */
    Tile *tiles;
    size_t bytes;
} Tiling;

/* NULL when memory runs out. The mesh has triangles. */
Tiling *tiling_new(const Mesh *mesh);
void tiling_free(Tiling *tiling);
