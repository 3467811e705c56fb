/* What every query answers with. */
#pragma once

#include <stdint.h>
#include <string.h>

#include "math/vec3.h"

typedef struct {
    Vec3 point;
    Vec3 normal; /* Unit, facing whoever arrived. */
    double distance, fraction;
    uint32_t triangle; /* From 0. */
    bool front;
    bool on_edge; /* Segments only: a neighbouring triangle may report the same crossing. */

    /* Sweeps only. */
    bool start_solid;
    double depth;
    Vec3 center;
} Hit;

/* Orders fractions and times, which are not negative. It rounds away the last bits, so that two
 * surfaces met at one place tie even though their arithmetic differs. A search therefore keeps
 * looking as far as HIT_RANK_SLACK times its best so far. */
static inline uint64_t hit_rank(double fraction) {
    return (bits_of(fraction) + 0x800) >> 12;
}

#define HIT_RANK_SLACK (1 + 0x1p-38)

/* The nearer hit comes first, and of a sweep's overlaps at its start the deeper. */
static inline bool hit_comes_before(const Hit *a, const Hit *b) {
    uint64_t a_rank = hit_rank(a->fraction), b_rank = hit_rank(b->fraction);
    if (a_rank != b_rank) return a_rank < b_rank;
    if (a->start_solid != b->start_solid) return a->start_solid;
    return a->start_solid && a->depth > b->depth;
}
