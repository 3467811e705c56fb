/* Eight floats at a time, in AVX2 if WIDE_AVX2 is defined and otherwise in plain C. The operators
 * work on each lane, and a comparison gives lanes of all ones or all zeros.
 *
 * The two builds may round differently, so these only ever cull: no answer is made of them. */
#pragma once

#include <stdint.h>
#include <string.h>

enum { LANES = 8 };

typedef float Wide __attribute__((vector_size(32)));
typedef int32_t WideInt __attribute__((vector_size(32)));

/* No vector is passed in a real call, which is why the Makefile may say -Wno-psabi. */
#define WIDE_INLINE static inline __attribute__((always_inline))

WIDE_INLINE Wide wide_splat(float value) {
    return (Wide){value, value, value, value, value, value, value, value};
}

WIDE_INLINE Wide wide_load(const void *lanes) {
    Wide wide;
    memcpy(&wide, lanes, sizeof wide);
    return wide;
}

WIDE_INLINE void wide_store(void *lanes, Wide wide) {
    memcpy(lanes, &wide, sizeof wide);
}

WIDE_INLINE Wide wide_abs(Wide wide) {
    return (Wide)((WideInt)wide & INT32_MAX);
}

/* Lane n gets the nth group of four bits, and above it the later ones. */
WIDE_INLINE WideInt wide_from_nibbles(uint32_t nibbles) {
    return ((WideInt){0} + (int32_t)nibbles) >> (WideInt){0, 4, 8, 12, 16, 20, 24, 28};
}

#ifdef WIDE_AVX2
#include <immintrin.h>

/* In both, a NaN yields `b`. */
WIDE_INLINE Wide wide_min(Wide a, Wide b) {
    return _mm256_min_ps(a, b);
}

WIDE_INLINE Wide wide_max(Wide a, Wide b) {
    return _mm256_max_ps(a, b);
}

WIDE_INLINE Wide wide_mul_add(Wide a, Wide b, Wide c) {
    return _mm256_fmadd_ps(a, b, c);
}

WIDE_INLINE Wide wide_from_bytes(const uint8_t bytes[LANES]) {
    return _mm256_cvtepi32_ps(_mm256_cvtepu8_epi32(_mm_loadl_epi64((const __m128i *)bytes)));
}

/* Bit n is the sign of lane n. */
WIDE_INLINE unsigned wide_bits(WideInt mask) {
    return (unsigned)_mm256_movemask_ps((Wide)mask);
}

/* Lane n is the lane that the low three bits of `sources[n]` name. */
WIDE_INLINE Wide wide_pick(Wide wide, WideInt sources) {
    return _mm256_permutevar8x32_ps(wide, (__m256i)sources);
}

#else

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

WIDE_INLINE Wide wide_from_bytes(const uint8_t bytes[LANES]) {
    return (Wide){bytes[0], bytes[1], bytes[2], bytes[3], bytes[4], bytes[5], bytes[6], bytes[7]};
}

WIDE_INLINE unsigned wide_bits(WideInt mask) {
    unsigned bits = 0;
    for (int lane = 0; lane < LANES; lane++) bits |= (unsigned)(mask[lane] < 0) << lane;
    return bits;
}

WIDE_INLINE Wide wide_pick(Wide wide, WideInt sources) {
    Wide picked = wide;
    for (int lane = 0; lane < LANES; lane++) picked[lane] = wide[sources[lane] & 7];
    return picked;
}

#endif

/* For wide_pick: moves the lanes whose bits are set to the front, in their order. */
extern const uint32_t WIDE_KEPT_LANES[256];

WIDE_INLINE WideInt wide_keeping(unsigned bits) {
    return wide_from_nibbles(WIDE_KEPT_LANES[bits]);
}
