/* A coarse picture from above of where things move in this tick, and at what heights. Every bullet
 * is held against it on every tick, so it answers in a few instructions: it repeats itself in both
 * directions, which spares every test of bounds. */
#pragma once

#include "math/quadratic.h"
#include "world/collider.h"

enum { MOVER_MAP_CELLS = 64 };

typedef struct {
    Box bounds;
    double cells_per_metre;
    uint64_t rows[MOVER_MAP_CELLS];                 /* One for each Z, with a bit for each X. */
    Span heights[MOVER_MAP_CELLS][MOVER_MAP_CELLS]; /* Of the cells whose bit is set. */

    /* The highest mover in each cell and the three after it, in X, in Z and in both. */
    float ceilings[MOVER_MAP_CELLS][MOVER_MAP_CELLS];
} MoverMap;

void mover_map_draw(MoverMap *map, const World *world);

/* False only if no mover touches the box. */
bool mover_map_touches(const MoverMap *map, Box box);

/* Cells are numbered from far away, so that truncation rounds down. */
#define MOVER_MAP_ORIGIN 0x1p40

/* A first look at a box that is smaller than a cell. True if it is certainly clear, as it nearly
 * always is, which keeps the one branch on the answer predictable. */
static inline bool mover_map_is_clear(const MoverMap *map, Vec3 center, Vec3 reach) {
    double scale = map->cells_per_metre;
    if (!(greater(reach.x, reach.z) * scale < 0.49 &&
          fabs(center.x) + fabs(center.z) < MOVER_MAP_ORIGIN / 2))
        return false;
    uint64_t column =
        (uint64_t)(int64_t)((center.x - reach.x) * scale + MOVER_MAP_ORIGIN) % MOVER_MAP_CELLS;
    uint64_t row =
        (uint64_t)(int64_t)((center.z - reach.z) * scale + MOVER_MAP_ORIGIN) % MOVER_MAP_CELLS;
    return center.y - reach.y > map->ceilings[row][column];
}
