/* A coarse picture of where a mesh is, which turns away most short queries in a few nanoseconds.
 *
 * Each XZ square has a bit for each of 32 heights. Each level has squares twice as wide as the one
 * below, so a box of any size is covered by three by three squares of some level. */
#pragma once

#include <string.h>

#include "index/frame.h"

enum { OCCUPANCY_HEIGHTS = 32, OCCUPANCY_LEVELS = 14 };

typedef struct {
    Frame frame;
    Float4 origin, scale, last; /* A point's place is (point - origin) * scale, from 0 to `last`. */
    uint32_t firsts[16], widths[16]; /* Of each level in `squares`. */
    size_t bytes;
    uint32_t squares[];
} Occupancy;

/* NULL when memory runs out. The mesh has triangles. The caller frees it. */
Occupancy *occupancy_new(const Mesh *mesh, int threads);

/* Both corners are inclusive. */
typedef struct {
    Int4 low, high;
} Places;

static inline Int4 occupancy_place(const Occupancy *occupancy, Float4 point) {
    Float4 place = (point - occupancy->origin) * occupancy->scale;
    return float4_truncated(float4_min(float4_max(place, float4_splat(0)), occupancy->last));
}

static inline Places occupancy_places(const Occupancy *occupancy, FloatBox box) {
    return (Places){occupancy_place(occupancy, box.min), occupancy_place(occupancy, box.max)};
}

static inline uint32_t places_heights(Places places) {
    return (2U << places.high[1]) - (1U << places.low[1]);
}

/* A level at which the places lie in three squares each way, or fewer. */
static inline int places_level(Places places) {
    Int4 spans = places.high - places.low;
    spans += spans > 0; /* One less. */
    return 31 - __builtin_clz((unsigned)(spans[0] | spans[2] | 1));
}

static inline Int4 four_squares(const uint32_t *first) {
    Int4 squares;
    memcpy(&squares, first, sizeof squares);
    return squares;
}

/* False only if nothing in the box, which is in the frame, is within rounding of a triangle. */
static inline bool occupancy_touches(const Occupancy *occupancy, FloatBox box) {
    Places places = occupancy_places(occupancy, box);
    int level = places_level(places);
    Int4 low = places.low >> level, spans = (places.high >> level) - low;
    size_t width = occupancy->widths[level], rows = (uint32_t)spans[2];
    const uint32_t *first =
        occupancy->squares + occupancy->firsts[level] + (uint32_t)low[2] * width + (uint32_t)low[0];
    Int4 marks = four_squares(first) | four_squares(first + rows / 2 * width) |
                 four_squares(first + rows * width);
    Int4 misses =
        ((marks & (int32_t)places_heights(places)) == 0) | ((Int4){0, 1, 2, 3} > spans[0]);
    return int4_bits(misses) != 0xf;
}

static inline FloatBox occupancy_line(const Occupancy *occupancy, const Vec3 *from,
                                      const Vec3 *to) {
    return float_box_between(frame_point(&occupancy->frame, from),
                             frame_point(&occupancy->frame, to));
}
