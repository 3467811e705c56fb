/* Three ways to ask whether a point lies in a triangle. Each tries the edges in the order AB, BC,
 * CA. An edge, and whatever is within rounding of it, is inside. Either winding will do, and a
 * triangle with no area holds nothing. */
#pragma once

#include "geometry/triangle.h"

typedef struct {
    bool inside;
    int edges_tested;
} PointVerdict;

/* Both project the point onto the triangle's plane. The second stops at an edge that refuses it. */
PointVerdict point_in_triangle_full(const Triangle *triangle, Vec3 point);
PointVerdict point_in_triangle_early(const Triangle *triangle, Vec3 point);

/* As seen from above, which takes one component of each cross product. It stops early too. */
PointVerdict point_in_triangle_xz(const Triangle *triangle, Vec3 point);

typedef struct {
    const char *name;
    PointVerdict (*test)(const Triangle *triangle, Vec3 point);
} PointTest;

enum { POINT_TEST_FULL, POINT_TEST_EARLY, POINT_TEST_XZ, POINT_TEST_COUNT };

extern const PointTest POINT_TESTS[POINT_TEST_COUNT];
