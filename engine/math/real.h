/* A double, or under WIDE_AVX2 four of them, or under WIDE_NEON two. Code written with these serves
 * one query or several, and rounds each exactly alike. A comparison gives a Truth, which combines
 * with & and |. */
#pragma once

#include "math/vec3.h"

#define REAL_INLINE static inline __attribute__((always_inline))

#if defined(WIDE_AVX2)
#include <immintrin.h>

enum { REAL_LANES = 4 };
typedef double Real __attribute__((vector_size(32)));
typedef __typeof__((Real){0} < (Real){0}) Truth;

REAL_INLINE Real real_splat(double value) {
    return _mm256_set1_pd(value);
}

REAL_INLINE Real real_abs(Real x) {
    return _mm256_andnot_pd(real_splat(-0.0), x);
}

REAL_INLINE Real real_min(Real a, Real b) {
    return _mm256_min_pd(a, b);
}

REAL_INLINE Real real_max(Real a, Real b) {
    return _mm256_max_pd(a, b);
}

REAL_INLINE Real real_sqrt(Real x) {
    return _mm256_sqrt_pd(x);
}

REAL_INLINE Real real_choose(Truth truth, Real yes, Real no) {
    return _mm256_blendv_pd(no, yes, (Real)truth);
}

REAL_INLINE double real_lane(const Real *x, int lane) {
    return (*x)[lane];
}

REAL_INLINE bool truth_lane(const Truth *truth, int lane) {
    return (*truth)[lane] < 0;
}

/* A bit for each lane. */
REAL_INLINE unsigned truth_bits(Truth truth) {
    return (unsigned)_mm256_movemask_pd((Real)truth);
}

REAL_INLINE Real real_gather(const Vec3 *const points[], int axis) {
    return (Real){points[0]->axis[axis], points[1]->axis[axis], points[2]->axis[axis],
                  points[3]->axis[axis]};
}

#elif defined(WIDE_NEON)
#include <arm_neon.h>

enum { REAL_LANES = 2 };
typedef float64x2_t Real;
typedef __typeof__((Real){0} < (Real){0}) Truth;

REAL_INLINE Real real_choose(Truth truth, Real yes, Real no) {
    return vbslq_f64((uint64x2_t)truth, yes, no);
}

/* NEON's own minimum and maximum treat zeros and NaNs otherwise than `lesser` and `greater` do. */
REAL_INLINE Real real_min(Real a, Real b) {
    return real_choose(a < b, a, b);
}

REAL_INLINE Real real_max(Real a, Real b) {
    return real_choose(a > b, a, b);
}

REAL_INLINE unsigned truth_bits(Truth truth) {
    return (unsigned)((truth[0] & 1) | (truth[1] & 2));
}

#define real_splat vdupq_n_f64
#define real_abs vabsq_f64
#define real_sqrt vsqrtq_f64
#define real_lane(x, lane) ((*(x))[lane])
#define truth_lane(truth, lane) ((*(truth))[lane] < 0)
#define real_gather(points, number) ((Real){(points)[0]->axis[number], (points)[1]->axis[number]})

#else

enum { REAL_LANES = 1 };
typedef double Real;
typedef int Truth;

#define real_splat(value) (value)
#define real_abs fabs
#define real_min lesser
#define real_max greater
#define real_sqrt sqrt
#define real_choose(truth, yes, no) ((truth) ? (yes) : (no))
#define real_lane(x, lane) ((x)[lane])
#define truth_lane(truth, lane) ((truth)[lane])
#define truth_bits(truth) ((unsigned)(truth))
#define real_gather(points, number) ((points)[0]->axis[number])

#endif

REAL_INLINE bool truth_all(Truth truth) {
    return truth_bits(truth) == (1U << REAL_LANES) - 1;
}

typedef struct {
    Real x, y, z;
} Real3;

/* Takes REAL_LANES points. */
REAL_INLINE Real3 real3_gather(const Vec3 *const points[]) {
    return (Real3){real_gather(points, 0), real_gather(points, 1), real_gather(points, 2)};
}

REAL_INLINE Real3 real3_splat(Vec3 v) {
    return (Real3){real_splat(v.x), real_splat(v.y), real_splat(v.z)};
}

REAL_INLINE Vec3 real3_lane(const Real3 *v, int lane) {
    return vec3(real_lane(&v->x, lane), real_lane(&v->y, lane), real_lane(&v->z, lane));
}

REAL_INLINE Real3 real3_sub(Real3 a, Real3 b) {
    return (Real3){a.x - b.x, a.y - b.y, a.z - b.z};
}

/* Adding zero turns -0 into 0. */
REAL_INLINE Real3 real3_divide(Real3 v, Real divisor) {
    return (Real3){v.x / divisor + 0.0, v.y / divisor + 0.0, v.z / divisor + 0.0};
}

REAL_INLINE Real real3_dot(Real3 a, Real3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

REAL_INLINE Real3 real3_cross(Real3 a, Real3 b) {
    return (Real3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

REAL_INLINE Real real3_magnitude(Real3 v) {
    return real_max(real_max(real_abs(v.x), real_abs(v.y)), real_abs(v.z));
}
