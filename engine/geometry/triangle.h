/* One triangle. Its front is the side from which a, b, c run counter-clockwise. */
#pragma once

#include "math/box.h"

typedef struct {
    Vec3 a, b, c;
} Triangle;

static inline Box triangle_bounds(const Triangle *triangle) {
    return box_including(box_between(triangle->a, triangle->b), triangle->c);
}

/* Points to the front, and is twice the area long. */
static inline Vec3 triangle_cross(const Triangle *triangle) {
    return vec3_cross(vec3_sub(triangle->b, triangle->a), vec3_sub(triangle->c, triangle->a));
}

/* Unit and to the front, or zero if the triangle is no wider than the rounding of its corners. */
Vec3 triangle_normal(const Triangle *triangle);

/* Whether the point, projected along `normal`, falls inside or on an edge, give or take rounding.
 * `normal` points to the front. */
bool triangle_covers(const Triangle *triangle, Vec3 normal, Vec3 point);

enum { EDGE_AB = 1, EDGE_BC = 2, EDGE_CA = 4 };

/* The edges that the point lies beyond, one of which is the nearest. None if it is covered. */
unsigned triangle_edges_facing(const Triangle *triangle, Vec3 normal, Vec3 point);

static inline Vec3 edge_closest_point(Vec3 from, Vec3 to, Vec3 point) {
    Vec3 edge = vec3_sub(to, from);
    double along = vec3_dot(vec3_sub(point, from), edge), length_squared = vec3_dot(edge, edge);
    if (along <= 0) return from;
    return along >= length_squared ? to : vec3_add_scaled(from, edge, along / length_squared);
}

/* A triangle with no area stands for its edges. */
Vec3 triangle_closest_point(const Triangle *triangle, Vec3 point);

bool triangle_touches_box(const Triangle *triangle, Box box);
