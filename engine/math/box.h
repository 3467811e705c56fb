/* Axis-aligned boxes, which include their faces. */
#pragma once

#include "math/vec3.h"

typedef struct {
    Vec3 min, max;
} Box;

/* Holds nothing, and vanishes in a union. */
static inline Box box_empty(void) {
    return (Box){vec3_splat(INFINITY), vec3_splat(-INFINITY)};
}

static inline bool box_is_empty(Box box) {
    return box.min.x > box.max.x;
}

static inline Box box_between(Vec3 a, Vec3 b) {
    return (Box){vec3_min(a, b), vec3_max(a, b)};
}

static inline Box box_union(Box a, Box b) {
    return (Box){vec3_min(a.min, b.min), vec3_max(a.max, b.max)};
}

static inline Box box_including(Box box, Vec3 point) {
    return box_union(box, (Box){point, point});
}

static inline Box box_padded(Box box, Vec3 padding) {
    return (Box){vec3_sub(box.min, padding), vec3_add(box.max, padding)};
}

static inline Box box_shifted(Box box, Vec3 offset) {
    return (Box){vec3_add(box.min, offset), vec3_add(box.max, offset)};
}

static inline Vec3 box_center(Box box) {
    return vec3_scale(vec3_add(box.min, box.max), 0.5);
}

static inline Vec3 box_size(Box box) {
    return vec3_sub(box.max, box.min);
}

/* The largest absolute coordinate, which sets the size of rounding errors within the box. */
static inline double box_magnitude(Box box) {
    return greater(vec3_magnitude(box.min), vec3_magnitude(box.max));
}

static inline double box_half_area(Box box) {
    Vec3 size = box_size(box);
    return size.x * size.y + size.y * size.z + size.z * size.x;
}

static inline bool box_touches(Box a, Box b) {
    return a.min.x <= b.max.x && b.min.x <= a.max.x && a.min.y <= b.max.y && b.min.y <= a.max.y &&
           a.min.z <= b.max.z && b.min.z <= a.max.z;
}

static inline bool box_holds(Box outer, Box inner) {
    return outer.min.x <= inner.min.x && inner.max.x <= outer.max.x && outer.min.y <= inner.min.y &&
           inner.max.y <= outer.max.y && outer.min.z <= inner.min.z && inner.max.z <= outer.max.z;
}
