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

Vec3 triangle_closest_point(const Triangle *triangle, Vec3 point);

bool triangle_touches_box(const Triangle *triangle, Box box);
