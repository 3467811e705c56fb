/* What it means to be on a triangle, for points that have no radius to hide rounding behind. */
#pragma once

#include "geometry/precise.h"

/* Each is a share of the largest coordinate involved. Within BAND a point is on the surface, and a
 * hit's point stands STAND_OFF away so that it is plainly on its own side. */
#define SURFACE_BAND 0x1p-46
#define SURFACE_STAND_OFF 0x1p-42

/* Within so many bands of an edge, a neighbour may report the same crossing. */
#define SURFACE_EDGE_BANDS 0x1p11

/* A smaller cross product counts as none: its square would underflow. */
#define SURFACE_LEAST_CROSS 1e-120

static inline double triangle_magnitude(const Triangle *triangle) {
    Vec3 largest = vec3_max(vec3_abs(triangle->a), vec3_abs(triangle->b));
    return vec3_magnitude(vec3_max(largest, vec3_abs(triangle->c)));
}

/* As triangle_cross, but good to a few ulps even for a sliver. It is zero for a triangle that is no
 * wider than the rounding of its corners: the bands of its neighbours cover that one. */
static inline Vec3 surface_cross(const Triangle *triangle) {
    Vec3 ab = vec3_sub(triangle->b, triangle->a), ac = vec3_sub(triangle->c, triangle->a);
    Vec3 cross = vec3_cross(ab, ac);
    Vec3 terms = vec3(ab.y * ac.z, ab.z * ac.x, ab.x * ac.y);
    if (4 * vec3_magnitude(cross) > vec3_magnitude(terms) + SURFACE_LEAST_CROSS) return cross;

    cross = precise_cross(triangle);
    double length = greater(vec3_magnitude(ab), vec3_magnitude(ac));
    double least = SURFACE_BAND / 32 * triangle_magnitude(triangle) * length + SURFACE_LEAST_CROSS;
    return vec3_magnitude(cross) > least ? cross : vec3_splat(0);
}
