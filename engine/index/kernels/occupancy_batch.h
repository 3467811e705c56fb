/* occupancy_touches for eight boxes at a time. */
#pragma once

#include "base/prefetch.h"
#include "index/batch.h"
#include "index/occupancy.h"
#include "math/wide.h"

/* Where each box's squares are, and which of their heights count. */
typedef struct {
    WideInt first_row, last_row, columns, least;
} Lookups;

WIDE_INLINE WideInt wide_places(const Occupancy *occupancy, Wide points, int axis) {
    Wide places = (points - occupancy->origin[axis]) * occupancy->scale[axis];
    places = wide_min(wide_max(places, wide_splat(0)), wide_splat(occupancy->last[axis]));
    return __builtin_convertvector(places, WideInt);
}

/* Reads a number for each level, of which there may be up to sixteen. */
WIDE_INLINE WideInt by_level(const uint32_t numbers[2 * LANES], WideInt levels) {
    WideInt is_high = levels >= LANES;
    return ((WideInt)wide_pick(wide_load(numbers), levels) & ~is_high) |
           ((WideInt)wide_pick(wide_load(numbers + LANES), levels) & is_high);
}

/* Each box is given by two opposite corners, in the frame. */
WIDE_INLINE void find_lookups(const Occupancy *occupancy, const Wide from[3], const Wide to[3],
                              Lookups *lookups) {
    WideInt low[3], high[3];
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        low[axis] = wide_places(occupancy, wide_min(from[axis], to[axis]), axis);
        high[axis] = wide_places(occupancy, wide_max(from[axis], to[axis]), axis);
    }
    WideInt across = high[0] - low[0], along = high[2] - low[2];
    WideInt span = ((across + (across > 0)) | (along + (along > 0))) * 2 + 1;
    WideInt level = ((WideInt) __builtin_convertvector(span, Wide) >> 23) - 127; /* The exponent. */

    WideInt width = by_level(occupancy->widths, level), column = low[0] >> level;
    WideInt first = by_level(occupancy->firsts, level) + column;
    lookups->first_row = first + (low[2] >> level) * width;
    lookups->last_row = first + (high[2] >> level) * width;
    lookups->columns = FIRST_COLUMN | (SECOND_COLUMN & (high[0] >> level > column));
    lookups->least = LEAST_RANGE(low[1], high[1]);
}

WIDE_INLINE bool lane_touches(const Occupancy *occupancy, const Lookups *lookups, int lane) {
    const Square *squares = occupancy->squares;
    unsigned clear =
        squares_clear(squares + (uint32_t)lookups->first_row[lane],
                      squares + (uint32_t)lookups->last_row[lane], (Range)lookups->least[lane]);
    return ~clear & (unsigned)lookups->columns[lane];
}

/* A bit for each box that may touch a triangle. */
WIDE_INLINE unsigned boxes_touching(const Occupancy *occupancy, const Wide from[3],
                                    const Wide to[3]) {
    Lookups lookups;
    find_lookups(occupancy, from, to, &lookups);
    unsigned boxes = 0;
#pragma GCC unroll 8
    for (int lane = 0; lane < LANES; lane++)
        boxes |= (unsigned)lane_touches(occupancy, &lookups, lane) << lane;
    return boxes;
}

WIDE_INLINE void look_up_segments(const Occupancy *occupancy, const Ends ends[LANES],
                                  Lookups *lookups) {
    Wide from[3], to[3];
    wide_from_points(&ends->from, 2, &occupancy->frame.center, occupancy->frame.scale, from);
    wide_from_points(&ends->to, 2, &occupancy->frame.center, occupancy->frame.scale, to);
    find_lookups(occupancy, from, to, lookups);
}

/* Long segments nearly all pass, so it stops asking once it sees that. */
static size_t sift(const Occupancy *occupancy, const BatchPart *part, uint32_t kept[]) {
    enum { BLOCK = 8 };
    const Ends *ends = part->ends;
    uint32_t slot = 0, end = (uint32_t)part->count;
    size_t count = 0;
    while (end - slot >= LANES && 8 * count <= 7 * slot) {
        Lookups block[BLOCK];
        uint32_t filled = (end - slot) / LANES < BLOCK ? (end - slot) / LANES : BLOCK;
        for (uint32_t i = 0; i < filled; i++) {
            prefetch(ends + slot + (i + BLOCK) * LANES, LANES * sizeof *ends);
            look_up_segments(occupancy, ends + slot + i * LANES, &block[i]);
        }
        for (const Lookups *lookups = block; lookups < block + filled; lookups++)
#pragma GCC unroll 8
            for (int lane = 0; lane < LANES; lane++) {
                kept[count] = slot++;
                count += lane_touches(occupancy, lookups, lane);
            }
    }
    while (slot < end) kept[count++] = slot++;
    return count;
}
