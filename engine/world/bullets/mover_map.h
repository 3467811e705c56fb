/* A coarse picture from above of where things move in this tick. Every bullet is held against it
 * on every tick, so it answers in a few instructions. */
#pragma once

#include "world/collider.h"

enum { MOVER_MAP_CELLS = 64 };

typedef struct {
    Box bounds;
    double cells_per_metre_x, cells_per_metre_z;
    uint64_t rows[MOVER_MAP_CELLS]; /* A row for each Z, and in it a bit for each X. */
} MoverMap;

void mover_map_draw(MoverMap *map, const World *world);

typedef struct {
    uint64_t columns;
    int first_row, last_row;
} MoverCells;

static inline int mover_map_cell(double offset, double cells_per_metre) {
    return (int)clamp(offset * cells_per_metre, 0, MOVER_MAP_CELLS - 1);
}

static inline MoverCells mover_map_cells(const MoverMap *map, Box box) {
    box = box_shifted(box, vec3_negate(map->bounds.min));
    int first = mover_map_cell(box.min.x, map->cells_per_metre_x);
    int last = mover_map_cell(box.max.x, map->cells_per_metre_x);
    return (MoverCells){((uint64_t)2 << last) - ((uint64_t)1 << first),
                        mover_map_cell(box.min.z, map->cells_per_metre_z),
                        mover_map_cell(box.max.z, map->cells_per_metre_z)};
}

/* False only if no mover touches the box. */
static inline bool mover_map_touches(const MoverMap *map, Box box) {
    if (!box_touches(map->bounds, box)) return false;
    MoverCells cells = mover_map_cells(map, box);
    uint64_t occupied = 0;
    for (int row = cells.first_row; row <= cells.last_row; row++) occupied |= map->rows[row];
    return occupied & cells.columns;
}
