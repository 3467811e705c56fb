/* Products that cancellation would ruin in doubles, worked out in twice the precision and rounded
 * once. What error remains is some 2^-50 of the band that counts as on a surface. */
#pragma once

#include "geometry/triangle.h"

/* As triangle_cross. */
Vec3 precise_cross(const Triangle *triangle);

/* The triangle's cross product, dotted with the way from the triangle to the point. */
double precise_height(const Triangle *triangle, Vec3 point);

/* Where the line through two points crosses the triangle's plane, as weights of the corners a, b
 * and c. Their sum is the triangle's cross product dotted with to - from. */
Vec3 precise_weights(const Triangle *triangle, Vec3 from, Vec3 to);
