/* Eight floats at a time, in plain C unless WIDE_AVX2 or WIDE_NEON is defined. The operators
 * work on each lane, and a comparison gives lanes of all ones or all zeros.
 *
 * The builds may round differently, so these only ever cull: no answer is made of them. */
#pragma once

#include "math/wide_types.h"

/* Lane n gets the nth group of four bits, and above it the later ones. */
WIDE_INLINE WideInt wide_from_nibbles(uint32_t nibbles) {
    return ((WideInt){0} + (int32_t)nibbles) >> (WideInt){0, 4, 8, 12, 16, 20, 24, 28};
}

#if defined(WIDE_AVX2)
#include "math/wide_avx2.h"
#elif defined(WIDE_NEON)
#include "math/wide_neon.h"
#else
#include "math/wide_plain.h"
#endif

WIDE_INLINE Wide least_of(Wide a, Wide b, Wide c) {
    return wide_min(wide_min(a, b), c);
}

WIDE_INLINE Wide greatest_of(Wide a, Wide b, Wide c) {
    return wide_max(wide_max(a, b), c);
}

/* For wide_pick: moves the lanes whose bits are set to the front, in their order. */
extern __attribute__((visibility("hidden"))) const uint32_t WIDE_KEPT_LANES[256];

WIDE_INLINE WideInt wide_keeping(unsigned bits) {
    return wide_from_nibbles(WIDE_KEPT_LANES[bits]);
}
