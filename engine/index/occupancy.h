/* A coarse picture of where a mesh is, which turns away most short queries in a few nanoseconds.
 *
 * Each XZ square has a bit for each of 32 heights. Each level has squares twice as wide as the one
 * below, so a box of any size is covered by four squares of some level. */
#pragma once

#include "geometry/mesh.h"

enum { OCCUPANCY_HEIGHTS = 32, OCCUPANCY_LEVELS = 14 };

typedef struct {
    Vec3 origin, scale, last; /* A point's place is (point - origin) * scale, from 0 to `last`. */
    struct {
        uint32_t first, width;
    } levels[OCCUPANCY_LEVELS];
    size_t bytes;
    uint32_t squares[];
} Occupancy;

/* NULL when memory runs out. The mesh has triangles. The caller frees it. */
Occupancy *occupancy_new(const Mesh *mesh, int threads);

/* Both corners are inclusive. */
typedef struct {
    uint32_t low[3], high[3];
} Places;

static inline uint32_t occupancy_place(const Occupancy *occupancy, Vec3 point, int axis) {
    double place = (point.axis[axis] - occupancy->origin.axis[axis]) * occupancy->scale.axis[axis];
    return (uint32_t)(int)clamp(place, 0, occupancy->last.axis[axis]);
}

static inline Places occupancy_places(const Occupancy *occupancy, Box box) {
    return (Places){{occupancy_place(occupancy, box.min, 0), occupancy_place(occupancy, box.min, 1),
                     occupancy_place(occupancy, box.min, 2)},
                    {occupancy_place(occupancy, box.max, 0), occupancy_place(occupancy, box.max, 1),
                     occupancy_place(occupancy, box.max, 2)}};
}

static inline uint32_t places_heights(Places places) {
    return (2U << places.high[1]) - (1U << places.low[1]);
}

/* The first level at which the places lie in two squares each way, or fewer. */
static inline int places_level(Places places) {
    uint32_t across = places.high[0] - places.low[0], along = places.high[2] - places.low[2];
    uint32_t span = across > along ? across : along;
    return 31 - __builtin_clz((2 * span - (span > 0)) | 1);
}

static inline bool occupancy_holds(const Occupancy *occupancy, Places places) {
    int level = places_level(places);
    const uint32_t *squares = occupancy->squares + occupancy->levels[level].first;
    uint32_t width = occupancy->levels[level].width;
    const uint32_t *near = squares + (places.low[2] >> level) * width;
    const uint32_t *far = squares + (places.high[2] >> level) * width;
    uint32_t left = places.low[0] >> level, right = places.high[0] >> level;
    return (near[left] | near[right] | far[left] | far[right]) & places_heights(places);
}

/* False only if nothing in the box is within rounding of a triangle. */
static inline bool occupancy_touches(const Occupancy *occupancy, Box box) {
    return occupancy_holds(occupancy, occupancy_places(occupancy, box));
}
