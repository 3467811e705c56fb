/* A coarse picture from above of where things move in this tick, and at what heights. Every bullet
 * is held against it on every tick, so it must answer in a few instructions. */
#pragma once

#include "bullets/context.h"

typedef struct {
    float low, high;
} Heights;

struct MoverMap {
    size_t capacity; /* In cells. */
    Box bounds;
    double cells_per_metre;
    int columns, rows;
    /* Each cell holds the movers in it and in the three after it, in X, in Z and in both. So a box
     * that is no wider than a cell needs only the cell of its least corner. */
    Heights cells[];
};

/* Reuses or replaces the memory at `*kept`. NULL if there is too little. */
const MoverMap *mover_map_draw(MoverMap **kept, const ColliderList *moving);

static inline int mover_map_cell(const MoverMap *map, double offset, int count) {
    return (int)clamp(offset * map->cells_per_metre, 0, count - 1);
}

/* False only if no mover touches the box that reaches so far from its centre. */
static inline bool mover_map_touches(const MoverMap *map, Vec3 center, Vec3 reach) {
    Vec3 low = vec3_sub(center, reach), high = vec3_add(center, reach);
    int first_column = mover_map_cell(map, low.x - map->bounds.min.x, map->columns);
    int row = mover_map_cell(map, low.z - map->bounds.min.z, map->rows);
    if (greater(reach.x, reach.z) * map->cells_per_metre < 0.49) {
        Heights cell = map->cells[row * map->columns + first_column];
        return (cell.low <= high.y) & (low.y <= cell.high) &&
               box_touches(map->bounds, (Box){low, high});
    }
    if (!box_touches(map->bounds, (Box){low, high})) return false;
    int last_column = mover_map_cell(map, high.x - map->bounds.min.x, map->columns);
    int last_row = mover_map_cell(map, high.z - map->bounds.min.z, map->rows);
    if ((last_row - row) * (last_column - first_column) > 256) return true;
    for (; row <= last_row; row += 2)
        for (int column = first_column; column <= last_column; column += 2) {
            Heights cell = map->cells[row * map->columns + column];
            if (cell.low <= high.y && low.y <= cell.high) return true;
        }
    return false;
}
