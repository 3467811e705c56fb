/* X, Y, Z and a lane that is ignored, as floats in one register. For culling only. */
#pragma once

#include <stdint.h>

#include "math/vec3.h"

#ifdef __SSE2__
#include <emmintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

typedef float Float4 __attribute__((vector_size(16)));
typedef int32_t Int4 __attribute__((vector_size(16)));

static inline Float4 float4_splat(float value) {
    return (Float4){value, value, value, value};
}

/* Rounds (v - origin) * scale. Given as a pair, X and Y convert at once. */
static inline Float4 float4_scaled(const Vec3 *v, const Vec3 *origin, double scale) {
#ifdef __SSE2__
    __m128d xy = (_mm_loadu_pd(v->axis) - _mm_loadu_pd(origin->axis)) * scale;
    return _mm_movelh_ps(_mm_cvtpd_ps(xy), _mm_set_ss((float)((v->z - origin->z) * scale)));
#else
    Vec3 scaled = vec3_scale(vec3_sub(*v, *origin), scale);
    return (Float4){(float)scaled.x, (float)scaled.y, (float)scaled.z};
#endif
}

static inline Float4 float4_abs(Float4 v) {
#ifdef __SSE2__
    return _mm_andnot_ps(float4_splat(-0.0F), v);
#else
    return (Float4)((Int4)v & INT32_MAX);
#endif
}

/* The size is not negative. */
static inline Float4 float4_with_sign(Float4 size, Float4 sign) {
    return (Float4)((Int4)size | ((Int4)sign ^ (Int4)float4_abs(sign)));
}

static inline float float4_sum(Float4 v) {
    return v[0] + v[1] + v[2];
}

/* Y, Z, X. */
static inline Float4 float4_turned(Float4 v) {
    return (Float4){v[1], v[2], v[0], v[3]};
}

/* Gathers the X of four vectors, and their Y and Z. */
static inline void float4_transpose(const Float4 v[4], Float4 *x, Float4 *y, Float4 *z) {
#ifdef __SSE2__
    Float4 xy_01 = _mm_unpacklo_ps(v[0], v[1]), xy_23 = _mm_unpacklo_ps(v[2], v[3]);
    *x = _mm_movelh_ps(xy_01, xy_23);
    *y = _mm_movehl_ps(xy_23, xy_01);
    *z = _mm_movelh_ps(_mm_unpackhi_ps(v[0], v[1]), _mm_unpackhi_ps(v[2], v[3]));
#else
    *x = (Float4){v[0][0], v[1][0], v[2][0], v[3][0]};
    *y = (Float4){v[0][1], v[1][1], v[2][1], v[3][1]};
    *z = (Float4){v[0][2], v[1][2], v[2][2], v[3][2]};
#endif
}

static inline Float4 float4_cross(Float4 a, Float4 b) {
    return float4_turned(a * float4_turned(b) - b * float4_turned(a));
}

/* In both, a NaN yields `b`. */
static inline Float4 float4_min(Float4 a, Float4 b) {
#ifdef __SSE2__
    return _mm_min_ps(a, b);
#else
    return (Float4)(((Int4)a & (a < b)) | ((Int4)b & ~(a < b)));
#endif
}

static inline Float4 float4_max(Float4 a, Float4 b) {
#ifdef __SSE2__
    return _mm_max_ps(a, b);
#else
    return (Float4)(((Int4)a & (a > b)) | ((Int4)b & ~(a > b)));
#endif
}

/* Bit n is the sign of lane n. */
static inline unsigned int4_bits(Int4 mask) {
#ifdef __SSE2__
    return (unsigned)_mm_movemask_ps((Float4)mask);
#elif defined(__aarch64__)
    return (unsigned)vaddvq_s32((mask >> 31) & (Int4){1, 2, 4, 8});
#else
    return (mask[0] < 0) | (mask[1] < 0) << 1 | (mask[2] < 0) << 2 | (mask[3] < 0) << 3;
#endif
}

static inline Int4 float4_truncated(Float4 v) {
    return __builtin_convertvector(v, Int4);
}

static inline float lesser_float(float a, float b) {
    return a < b ? a : b;
}

static inline float greater_float(float a, float b) {
    return a > b ? a : b;
}

typedef struct {
    Float4 min, max;
} FloatBox;

static inline FloatBox float_box_empty(void) {
    return (FloatBox){float4_splat(INFINITY), float4_splat(-INFINITY)};
}

static inline FloatBox float_box_between(Float4 a, Float4 b) {
    return (FloatBox){float4_min(a, b), float4_max(a, b)};
}

static inline FloatBox float_box_union(FloatBox a, FloatBox b) {
    return (FloatBox){float4_min(a.min, b.min), float4_max(a.max, b.max)};
}

static inline FloatBox float_box_padded(FloatBox box, Float4 padding) {
    return (FloatBox){box.min - padding, box.max + padding};
}

static inline float float_box_half_area(FloatBox box) {
    Float4 size = box.max - box.min;
    return size[0] * size[1] + size[1] * size[2] + size[2] * size[0];
}
