/* The part of wide.h that depends on the processor, in plain C. */
#pragma once

#include "math/wide_types.h"

/* In both, a NaN yields `b`. */
WIDE_INLINE Wide wide_min(Wide a, Wide b) {
    for (int lane = 0; lane < LANES; lane++) a[lane] = a[lane] < b[lane] ? a[lane] : b[lane];
    return a;
}

WIDE_INLINE Wide wide_max(Wide a, Wide b) {
    for (int lane = 0; lane < LANES; lane++) a[lane] = a[lane] > b[lane] ? a[lane] : b[lane];
    return a;
}

WIDE_INLINE Wide wide_mul_add(Wide a, Wide b, Wide c) {
    return a * b + c;
}

WIDE_INLINE Wide wide_sqrt(Wide wide) {
    for (int lane = 0; lane < LANES; lane++) wide[lane] = sqrtf(wide[lane]);
    return wide;
}

#define WIDE_FROM(lanes)                                                                           \
    ((Wide){(lanes)[0], (lanes)[1], (lanes)[2], (lanes)[3], (lanes)[4], (lanes)[5], (lanes)[6],    \
            (lanes)[7]})
#define wide_from_shorts WIDE_FROM
#define wide_from_unsigned_shorts WIDE_FROM
#define wide_from_bytes WIDE_FROM
#define wide_from_signed_bytes WIDE_FROM

/* As float4_scaled, for eight points that lie `stride` apart. A double past the last may be read.
 */
WIDE_INLINE void wide_from_points(const Vec3 *points, size_t stride, const Vec3 *origin,
                                  double scale, Wide axes[3]) {
    float lanes[3][LANES];
    for (size_t lane = 0; lane < LANES; lane++) {
        Float4 point = float4_scaled(&points[lane * stride], origin, scale);
        for (int axis = 0; axis < 3; axis++) lanes[axis][lane] = point[axis];
    }
    memcpy(axes, lanes, sizeof lanes);
}

/* These two serve the busiest loops: where a Wide takes two registers, GCC makes the operators
 * compare one lane at a time. */
WIDE_INLINE WideInt wide_at_most(Wide a, Wide b) {
    return a <= b;
}

WIDE_INLINE WideInt wide_below(Wide a, Wide b) {
    return a < b;
}

/* Lanes of all ones unless a <= b, so also where either is NaN. */
WIDE_INLINE WideInt wide_exceeds(Wide a, Wide b) {
    return ~(a <= b);
}

/* Bit n is the sign of lane n. */
WIDE_INLINE unsigned wide_bits(WideInt mask) {
    unsigned bits = 0;
    for (int lane = 0; lane < LANES; lane++) bits |= (unsigned)(mask[lane] < 0) << lane;
    return bits;
}

/* Lane n is the lane that the low three bits of `sources[n]` name. */
WIDE_INLINE Wide wide_pick(Wide wide, WideInt sources) {
    Wide picked = wide;
    for (int lane = 0; lane < LANES; lane++) picked[lane] = wide[sources[lane] & 7];
    return picked;
}

WIDE_INLINE Wide wide_abs(Wide wide) {
    return (Wide)((WideInt)wide & INT32_MAX);
}

/* Negates the lanes in which `sign` is negative. */
WIDE_INLINE Wide wide_times_sign(Wide wide, Wide sign) {
    return (Wide)((WideInt)wide ^ ((WideInt)sign & INT32_MIN));
}

/* The lane that is least as an unsigned number, judging by its upper half alone. */
WIDE_INLINE unsigned wide_least_lane(WideInt lanes) {
    uint32_t least = UINT32_MAX;
    for (uint32_t lane = 0; lane < LANES; lane++) {
        uint32_t key = ((uint32_t)lanes[lane] & 0xffff0000) | lane;
        least = key < least ? key : least;
    }
    return least % LANES;
}
