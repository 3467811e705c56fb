/* A coarse picture of where a mesh is, which turns away most short queries in a few nanoseconds.
 *
 * Each XZ square has two ranges of height, such as a floor's and a ceiling's, which between them
 * hold all that is there. Each level has squares twice as wide as the one below, so a box of any
 * size is covered by three by three squares of some level. */
#pragma once

#include <string.h>

#include "index/frame.h"

enum { OCCUPANCY_HEIGHTS = 255, OCCUPANCY_LEVELS = 14 };

/* The low byte is one more than the greatest height, and the high byte OCCUPANCY_HEIGHTS less the
 * least. So each grows as the range does, and 0 is an empty range. */
typedef uint16_t Range;

typedef struct {
    Range ranges[2];
} Square;

typedef struct {
    Frame frame;
    Float4 origin, scale, last; /* A point's place is (point - origin) * scale, from 0 to `last`. */
    uint32_t firsts[16], widths[16]; /* Of each level in `squares`. */
    size_t bytes;
    Square squares[];
} Occupancy;

/* NULL when memory runs out. The mesh has triangles. The caller fills it in, and frees it. */
Occupancy *occupancy_new(const Mesh *mesh);
void occupancy_fill(Occupancy *occupancy, const Mesh *mesh);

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

/* The least that both bytes of a Range must be to meet these heights, twice over as in a Square.
 * A macro, since it serves one box or eight. */
#define LEAST_SQUARE(low, high) (((low) + 1 + ((OCCUPANCY_HEIGHTS - (high)) << 8)) * 0x10001)

/* A level at which the places lie in three squares each way, or fewer. */
static inline int places_level(Places places) {
    Int4 spans = places.high - places.low;
    spans += spans > 0; /* One less. */
    return 31 - __builtin_clz((unsigned)(spans[0] | spans[2] | 1));
}

/* For each of four squares in a row, zero unless one of its ranges meets the heights. */
static inline Int4 row_meets(const Square *first, uint32_t least) {
    typedef uint8_t Bytes __attribute__((vector_size(16)));
    typedef int16_t Pairs __attribute__((vector_size(16)));
    Bytes squares;
    memcpy(&squares, first, sizeof squares);
    return (Int4)((Pairs)(squares >= (Bytes)((Int4){0} + (int32_t)least)) == -1);
}

/* A bit for each of four columns in which one of the three rows meets the heights. */
static inline unsigned columns_meeting(const Square *first, const Square *middle,
                                       const Square *last, uint32_t least) {
    Int4 meets = row_meets(first, least) | row_meets(middle, least) | row_meets(last, least);
    return ~int4_bits(meets == 0);
}

/* False only if nothing in the box, which is in the frame, is within rounding of a triangle. */
__attribute__((always_inline)) static inline bool occupancy_touches(const Occupancy *occupancy,
                                                                    FloatBox box) {
    Places places = occupancy_places(occupancy, box);
    int level = places_level(places);
    uint32_t column = (uint32_t)places.low[0] >> level, row = (uint32_t)places.low[2] >> level;
    uint32_t columns = ((uint32_t)places.high[0] >> level) - column;
    uint32_t rows = ((uint32_t)places.high[2] >> level) - row, width = occupancy->widths[level];
    const Square *first = occupancy->squares + (occupancy->firsts[level] + row * width + column);
    uint32_t least = LEAST_SQUARE((uint32_t)places.low[1], (uint32_t)places.high[1]);
    return columns_meeting(first, first + rows / 2 * width, first + rows * width, least) &
           ((2U << columns) - 1);
}

static inline FloatBox occupancy_line(const Occupancy *occupancy, const Vec3 *from,
                                      const Vec3 *to) {
    return float_box_between(frame_point(&occupancy->frame, from),
                             frame_point(&occupancy->frame, to));
}
