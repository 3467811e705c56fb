/* The part of wide.h that is written in AVX2. wide_plain.h says what each function does. */
#pragma once

#include "math/wide_types.h"

#include <immintrin.h>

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

WIDE_INLINE WideInt wide_at_most(Wide a, Wide b) {
    return a <= b;
}

WIDE_INLINE WideInt wide_below(Wide a, Wide b) {
    return a < b;
}

WIDE_INLINE WideInt wide_exceeds(Wide a, Wide b) {
    return (WideInt)_mm256_cmp_ps(a, b, _CMP_NLE_UQ);
}

WIDE_INLINE unsigned wide_bits(WideInt mask) {
    return (unsigned)_mm256_movemask_ps((Wide)mask);
}

WIDE_INLINE Wide wide_pick(Wide wide, WideInt sources) {
    return _mm256_permutevar8x32_ps(wide, (__m256i)sources);
}

WIDE_INLINE Wide wide_abs(Wide wide) {
    return _mm256_andnot_ps(wide_splat(-0.0F), wide);
}

WIDE_INLINE Wide wide_times_sign(Wide wide, Wide sign) {
    return _mm256_xor_ps(wide, _mm256_and_ps(wide_splat(-0.0F), sign));
}

WIDE_INLINE unsigned wide_least_lane(WideInt lanes) {
    __m256i upper = _mm256_srai_epi32((__m256i)lanes, 16);
    __m128i shorts =
        _mm_packs_epi32(_mm256_castsi256_si128(upper), _mm256_extracti128_si256(upper, 1));
    return (unsigned)_mm_cvtsi128_si32(_mm_minpos_epu16(shorts)) >> 16;
}
