/* Eight vectors at a time. */
#pragma once

#include "math/wide.h"

typedef struct {
    Wide x, y, z;
} Wide3;

WIDE_INLINE Wide3 wide3_splat(Float4 v) {
    return (Wide3){wide_splat(v[0]), wide_splat(v[1]), wide_splat(v[2])};
}

WIDE_INLINE Wide3 wide3_from_shorts(const int16_t shorts[3][LANES]) {
    return (Wide3){wide_from_shorts(shorts[0]), wide_from_shorts(shorts[1]),
                   wide_from_shorts(shorts[2])};
}

WIDE_INLINE Wide3 wide3_add(Wide3 a, Wide3 b) {
    return (Wide3){a.x + b.x, a.y + b.y, a.z + b.z};
}

WIDE_INLINE Wide3 wide3_sub(Wide3 a, Wide3 b) {
    return (Wide3){a.x - b.x, a.y - b.y, a.z - b.z};
}

WIDE_INLINE Wide3 wide3_cross(Wide3 a, Wide3 b) {
    return (Wide3){wide_mul_add(a.y, b.z, -(a.z * b.y)), wide_mul_add(a.z, b.x, -(a.x * b.z)),
                   wide_mul_add(a.x, b.y, -(a.y * b.x))};
}

WIDE_INLINE Wide wide3_dot(Wide3 a, Wide3 b) {
    return wide_mul_add(a.x, b.x, wide_mul_add(a.y, b.y, a.z * b.z));
}
