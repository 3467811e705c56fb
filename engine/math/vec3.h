/* Vectors of doubles: metres, right-handed, Y up. */
#pragma once

#include <math.h>
#include <stdbool.h>

#include "base/hash.h"
#include "include/carom.h"

/* No coordinate that enters the core is larger, so products of several cannot overflow. */
#define COORDINATE_LIMIT 1e12

typedef union {
    struct {
        double x, y, z;
    };
    double axis[3];
} Vec3;

/* Unlike fmin and fmax, these compile to one instruction. A NaN yields `b`. */
static inline double lesser(double a, double b) {
    return a < b ? a : b;
}

static inline double greater(double a, double b) {
    return a > b ? a : b;
}

static inline double clamp(double value, double low, double high) {
    return lesser(greater(value, low), high);
}

static inline Vec3 vec3(double x, double y, double z) {
    return (Vec3){{x, y, z}};
}

/* The library's header has a plain struct, which C++ and foreign callers can use. */
static inline Vec3 vec3_in(CaromVec3 v) {
    return vec3(v.x, v.y, v.z);
}

static inline CaromVec3 vec3_out(Vec3 v) {
    return (CaromVec3){v.x, v.y, v.z};
}

static inline Vec3 vec3_splat(double value) {
    return vec3(value, value, value);
}

static inline Vec3 vec3_add(Vec3 a, Vec3 b) {
    return vec3(a.x + b.x, a.y + b.y, a.z + b.z);
}

static inline Vec3 vec3_sub(Vec3 a, Vec3 b) {
    return vec3(a.x - b.x, a.y - b.y, a.z - b.z);
}

static inline Vec3 vec3_mul(Vec3 a, Vec3 b) {
    return vec3(a.x * b.x, a.y * b.y, a.z * b.z);
}

static inline Vec3 vec3_scale(Vec3 v, double factor) {
    return vec3(v.x * factor, v.y * factor, v.z * factor);
}

static inline Vec3 vec3_divide(Vec3 v, double divisor) {
    return vec3(v.x / divisor, v.y / divisor, v.z / divisor);
}

/* Subtracts from zero so that a zero component never prints as -0. */
static inline Vec3 vec3_negate(Vec3 v) {
    return vec3_sub(vec3_splat(0), v);
}

static inline Vec3 vec3_add_scaled(Vec3 base, Vec3 step, double factor) {
    return vec3_add(base, vec3_scale(step, factor));
}

static inline Vec3 vec3_lerp(Vec3 a, Vec3 b, double fraction) {
    return vec3_add_scaled(a, vec3_sub(b, a), fraction);
}

static inline Vec3 vec3_min(Vec3 a, Vec3 b) {
    return vec3(lesser(a.x, b.x), lesser(a.y, b.y), lesser(a.z, b.z));
}

static inline Vec3 vec3_max(Vec3 a, Vec3 b) {
    return vec3(greater(a.x, b.x), greater(a.y, b.y), greater(a.z, b.z));
}

static inline Vec3 vec3_abs(Vec3 v) {
    return vec3(fabs(v.x), fabs(v.y), fabs(v.z));
}

/* The largest absolute component. */
static inline double vec3_magnitude(Vec3 v) {
    return greater(greater(fabs(v.x), fabs(v.y)), fabs(v.z));
}

static inline double vec3_dot(Vec3 a, Vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline Vec3 vec3_cross(Vec3 a, Vec3 b) {
    return vec3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

static inline double vec3_length(Vec3 v) {
    return sqrt(vec3_dot(v, v));
}

static inline double vec3_distance(Vec3 a, Vec3 b) {
    return vec3_length(vec3_sub(a, b));
}

/* The zero vector stays zero. */
static inline Vec3 vec3_normalized(Vec3 v) {
    double length = vec3_length(v);
    return length > 0 ? vec3_divide(v, length) : vec3_splat(0);
}

/* What is left of `v` without its part along the unit vector. */
static inline Vec3 vec3_reject(Vec3 v, Vec3 unit) {
    return vec3_add_scaled(v, unit, -vec3_dot(v, unit));
}

/* Some unit vector at right angles to `v`, or zero for zero. */
static inline Vec3 vec3_perpendicular(Vec3 v) {
    bool is_steep = fabs(v.y) > fabs(v.x);
    return vec3_normalized(is_steep ? vec3(0, v.z, -v.y) : vec3(-v.z, 0, v.x));
}

static inline bool vec3_equal(Vec3 a, Vec3 b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

static inline bool vec3_is_zero(Vec3 v) {
    return vec3_equal(v, vec3_splat(0));
}

/* False for NaN too. */
static inline bool vec3_within_limit(Vec3 v) {
    return fabs(v.x) <= COORDINATE_LIMIT && fabs(v.y) <= COORDINATE_LIMIT &&
           fabs(v.z) <= COORDINATE_LIMIT;
}

static inline uint64_t hash_vec3(uint64_t hash, Vec3 v) {
    return hash_double(hash_double(hash_double(hash, v.x), v.y), v.z);
}
