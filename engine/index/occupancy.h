/* A coarse picture of where a mesh is, which turns away most short queries in a few nanoseconds.
 *
 * Each XZ square has two ranges of height, such as a floor's and a ceiling's, which between them
 * hold all that is there. Each level has squares twice as wide as the one below, so a box of any
 * size is covered by two by two squares of some level. */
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
    IndexFrame frame;
    Float4 origin, scale, last; /* A point's place is (point - origin) * scale, from 0 to `last`. */
    uint32_t firsts[16], widths[16]; /* Of each level in `squares`. */
    size_t bytes;
    Square squares[];
} Occupancy;

/* NULL when memory runs out. The mesh has triangles. The caller fills it in, and frees it. */
Occupancy *occupancy_new(const Mesh *mesh);

/* Takes the triangles in order, from `begin` up to `end`. It is ready once it has had the last. */
void occupancy_fill(Occupancy *occupancy, const Mesh *mesh, size_t begin, size_t end);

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

/* The least that both bytes of a Range must be to meet these heights. A macro, since it serves one
 * box or eight. */
#define LEAST_RANGE(low, high) ((low) + 1 + ((OCCUPANCY_HEIGHTS - (high)) << 8))

/* A level at which the places lie in two squares each way, or one. */
static inline int places_level(Places places) {
    Int4 spans = places.high - places.low;
    spans += spans > 0; /* One less. */
    return 31 - __builtin_clz((unsigned)(spans[0] | spans[2]) * 2 + 1);
}

enum { FIRST_COLUMN = 0x5, SECOND_COLUMN = 0xa };

/* For two squares in each of two rows, a bit that is set unless it meets the heights. */
static inline unsigned squares_clear(const Square *first_row, const Square *last_row, Range least) {
    typedef uint8_t Bytes __attribute__((vector_size(16)));
    typedef Range Ranges __attribute__((vector_size(16)));
    typedef uint64_t Rows __attribute__((vector_size(16)));
    uint64_t first, last;
    memcpy(&first, first_row, sizeof first);
    memcpy(&last, last_row, sizeof last);
    Ranges meet = (Ranges)((Ranges)((Bytes)(Rows){first, last} >= (Bytes)((Ranges){0} + least)) ==
                           UINT16_MAX);
    return int4_bits((Int4)meet == 0);
}

/* False only if nothing in the box, which is in the frame, is within rounding of a triangle. */
__attribute__((always_inline)) static inline bool occupancy_touches(const Occupancy *occupancy,
                                                                    FloatBox box) {
    Places places = occupancy_places(occupancy, box);
    int level = places_level(places);
    Int4 low = places.low >> level, high = places.high >> level;
    uint32_t width = occupancy->widths[level], first = occupancy->firsts[level] + (uint32_t)low[0];
    unsigned clear = squares_clear(&occupancy->squares[first + (uint32_t)low[2] * width],
                                   &occupancy->squares[first + (uint32_t)high[2] * width],
                                   (Range)LEAST_RANGE(places.low, places.high)[1]);
    return ~clear & (FIRST_COLUMN + SECOND_COLUMN * (unsigned)(high - low)[0]);
}

static inline FloatBox occupancy_line(const Occupancy *occupancy, const Vec3 *from,
                                      const Vec3 *to) {
    return float_box_between(frame_point(&occupancy->frame, from),
                             frame_point(&occupancy->frame, to));
}
