/* A coarse picture of where things move in this tick. Every bullet that is among them is held
 * against it on every tick, so it must answer in a few instructions. */
#pragma once

#include "world/collider.h"

/* A bit for each slice of height. They wrap round, so that any height has one. */
typedef uint64_t Slices;

#define SLICES_PER_METRE 2

typedef struct {
    size_t capacity; /* In cells. */
    Box bounds;
    double cells_per_metre;
    int columns, rows;
    Slices cells[]; /* Squares, as seen from above. */
} MoverMap;

/* Reuses or replaces the memory at `*kept`. NULL if there is too little. */
const MoverMap *mover_map_draw(MoverMap **kept, const ColliderList *moving);

static inline int mover_map_cell(const MoverMap *map, double offset, int count) {
    return (int)clamp(offset * map->cells_per_metre, 0, count - 1);
}

/* For heights within the map's bounds. */
static inline Slices mover_map_slices(const MoverMap *map, double low, double high) {
    int64_t first = (int64_t)((low - map->bounds.min.y) * SLICES_PER_METRE);
    int64_t more = (int64_t)((high - map->bounds.min.y) * SLICES_PER_METRE) - first;
    Slices slices = UINT64_MAX >> (more < 63 ? 63 - more : 0);
    return slices << (first & 63) | slices >> (-first & 63);
}

/* Whether a box that reaches so far from its centre lies in two cells each way, or one. */
static inline bool mover_map_can_tell(const MoverMap *map, Vec3 reach) {
    return greater(reach.x, reach.z) * map->cells_per_metre < 0.499;
}

/* False only if no mover touches such a box. */
static inline bool mover_map_touches(const MoverMap *map, Box box) {
    if (!box_touches(map->bounds, box)) return false;
    Vec3 low = vec3_sub(box.min, map->bounds.min), high = vec3_sub(box.max, map->bounds.min);
    int left = mover_map_cell(map, low.x, map->columns);
    int right = mover_map_cell(map, high.x, map->columns);
    const Slices *near = &map->cells[mover_map_cell(map, low.z, map->rows) * map->columns];
    const Slices *far = &map->cells[mover_map_cell(map, high.z, map->rows) * map->columns];
    return (near[left] | near[right] | far[left] | far[right]) &
           mover_map_slices(map, greater(box.min.y, map->bounds.min.y),
                            lesser(box.max.y, map->bounds.max.y));
}
