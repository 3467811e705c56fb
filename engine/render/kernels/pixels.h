/* Eight pixels of a row at a time. The last eight may reach into the canvas's margin. */
#pragma once

#include "math/wide.h"

#define LANE_NUMBERS ((Wide){0, 1, 2, 3, 4, 5, 6, 7})

/* All ones where `a` is the greater. Without AVX2, compilers do `>` a lane at a time. */
WIDE_INLINE WideInt where_above(Wide a, Wide b) {
    return (WideInt)(b - a) >> 31;
}

WIDE_INLINE Wide choose(WideInt where, Wide then, Wide otherwise) {
    return (Wide)((where & (WideInt)then) | (~where & (WideInt)otherwise));
}

WIDE_INLINE Wide saturate(Wide value) {
    return wide_min(wide_max(value, wide_splat(0)), wide_splat(1));
}

/* The nearest whole number, of a value under 2^22: the sum has no bits left for a fraction. */
WIDE_INLINE Wide nearest_whole(Wide value) {
    return (value + 0x1.8p23F) - 0x1.8p23F;
}
