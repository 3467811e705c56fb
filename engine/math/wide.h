/* Eight floats at a time, in AVX2 if WIDE_AVX2 is defined and otherwise in plain C. The operators
 * work on each lane, and a comparison gives lanes of all ones or all zeros.
 *
 * The two builds may round differently, so these only ever cull: no answer is made of them. */
#pragma once

#include <stdint.h>
#include <string.h>

#include "math/float4.h"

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

WIDE_INLINE Wide wide_sqrt(Wide wide) {
    return _mm256_sqrt_ps(wide);
}

WIDE_INLINE Wide wide_from_shorts(const int16_t shorts[LANES]) {
    return _mm256_cvtepi32_ps(_mm256_cvtepi16_epi32(_mm_loadu_si128((const __m128i *)shorts)));
}

WIDE_INLINE Wide wide_from_unsigned_shorts(const uint16_t shorts[LANES]) {
    return _mm256_cvtepi32_ps(_mm256_cvtepu16_epi32(_mm_loadu_si128((const __m128i *)shorts)));
}

WIDE_INLINE Wide wide_from_bytes(const uint8_t bytes[LANES]) {
    return _mm256_cvtepi32_ps(_mm256_cvtepu8_epi32(_mm_loadl_epi64((const __m128i *)bytes)));
}

WIDE_INLINE Wide wide_from_signed_bytes(const int8_t bytes[LANES]) {
    return _mm256_cvtepi32_ps(_mm256_cvtepi8_epi32(_mm_loadl_epi64((const __m128i *)bytes)));
}

/* As float4_scaled, for eight points that lie `stride` apart. It reads a double past the last. */
WIDE_INLINE void wide_from_points(const Vec3 *points, size_t stride, const Vec3 *origin,
                                  double scale, Wide axes[3]) {
    __m256d shift = {origin->x, origin->y, origin->z, 0};
    Wide pairs[4];
#pragma GCC unroll 4
    for (size_t i = 0; i < 4; i++) {
        __m256d first = _mm256_loadu_pd(points[i * stride].axis) - shift;
        __m256d second = _mm256_loadu_pd(points[(i + 4) * stride].axis) - shift;
        pairs[i] = _mm256_set_m128(_mm256_cvtpd_ps(second), _mm256_cvtpd_ps(first));
    }
    Wide xy_01 = _mm256_unpacklo_ps(pairs[0], pairs[1]),
         xy_23 = _mm256_unpacklo_ps(pairs[2], pairs[3]);
    Wide z_01 = _mm256_unpackhi_ps(pairs[0], pairs[1]),
         z_23 = _mm256_unpackhi_ps(pairs[2], pairs[3]);
    axes[0] = _mm256_shuffle_ps(xy_01, xy_23, 0x44) * (float)scale;
    axes[1] = _mm256_shuffle_ps(xy_01, xy_23, 0xee) * (float)scale;
    axes[2] = _mm256_shuffle_ps(z_01, z_23, 0x44) * (float)scale;
}

/* Lanes of all ones unless a <= b, so also where either is NaN. */
WIDE_INLINE WideInt wide_exceeds(Wide a, Wide b) {
    return (WideInt)_mm256_cmp_ps(a, b, _CMP_NLE_UQ);
}

/* Bit n is the sign of lane n. */
WIDE_INLINE unsigned wide_bits(WideInt mask) {
    return (unsigned)_mm256_movemask_ps((Wide)mask);
}

/* Lane n is the lane that the low three bits of `sources[n]` name. */
WIDE_INLINE Wide wide_pick(Wide wide, WideInt sources) {
    return _mm256_permutevar8x32_ps(wide, (__m256i)sources);
}

WIDE_INLINE Wide wide_abs(Wide wide) {
    return _mm256_andnot_ps(wide_splat(-0.0F), wide);
}

/* Negates the lanes in which `sign` is negative. */
WIDE_INLINE Wide wide_times_sign(Wide wide, Wide sign) {
    return _mm256_xor_ps(wide, _mm256_and_ps(wide_splat(-0.0F), sign));
}

/* The lane that is least as an unsigned number, judging by its upper half alone. */
WIDE_INLINE unsigned wide_least_lane(WideInt lanes) {
    __m256i upper = _mm256_srai_epi32((__m256i)lanes, 16);
    __m128i shorts =
        _mm_packs_epi32(_mm256_castsi256_si128(upper), _mm256_extracti128_si256(upper, 1));
    return (unsigned)_mm_cvtsi128_si32(_mm_minpos_epu16(shorts)) >> 16;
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

WIDE_INLINE void wide_from_points(const Vec3 *points, size_t stride, const Vec3 *origin,
                                  double scale, Wide axes[3]) {
    float lanes[3][LANES];
    for (size_t lane = 0; lane < LANES; lane++) {
        Float4 point = float4_scaled(&points[lane * stride], origin, scale);
        for (int axis = 0; axis < 3; axis++) lanes[axis][lane] = point[axis];
    }
    memcpy(axes, lanes, sizeof lanes);
}

WIDE_INLINE WideInt wide_exceeds(Wide a, Wide b) {
    return ~(a <= b);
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

WIDE_INLINE Wide wide_abs(Wide wide) {
    return (Wide)((WideInt)wide & INT32_MAX);
}

/* Negates the lanes in which `sign` is negative. */
WIDE_INLINE Wide wide_times_sign(Wide wide, Wide sign) {
    return (Wide)((WideInt)wide ^ ((WideInt)sign & INT32_MIN));
}

WIDE_INLINE unsigned wide_least_lane(WideInt lanes) {
    uint32_t least = UINT32_MAX;
    for (uint32_t lane = 0; lane < LANES; lane++) {
        uint32_t key = ((uint32_t)lanes[lane] & 0xffff0000) | lane;
        least = key < least ? key : least;
    }
    return least % LANES;
}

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
