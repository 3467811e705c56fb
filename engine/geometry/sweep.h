/* A sphere or capsule moving in a straight line. */
#pragma once

#include "geometry/hit.h"
#include "geometry/triangle.h"

/* Every point within `radius` of the line from center - half_axis to center + half_axis. */
typedef struct {
    Vec3 center, half_axis;
    double radius;
} Capsule;

typedef struct {
    Capsule shape; /* Where it starts. A zero half_axis makes it a sphere. */
    Vec3 to;       /* Where its centre ends. */
    bool front_only;
} Sweep;

/* How far the shape reaches from its centre along each axis. */
static inline Vec3 capsule_reach(const Capsule *capsule) {
    return vec3_add(vec3_abs(capsule->half_axis), vec3_splat(capsule->radius));
}

static inline Box capsule_bounds(const Capsule *capsule) {
    return box_padded((Box){capsule->center, capsule->center}, capsule_reach(capsule));
}

static inline Vec3 axis_closest_point(const Capsule *capsule, Vec3 point) {
    Vec3 half = capsule->half_axis;
    double along = vec3_dot(vec3_sub(point, capsule->center), half), limit = vec3_dot(half, half);
    return limit > 0 ? vec3_add_scaled(capsule->center, half, clamp(along / limit, -1, 1))
                     : capsule->center;
}

/* Both fill all of `hit` but its triangle number. A shape that merely touches is free to slide or
 * leave; one that begins overlapping hits at fraction 0, with `start_solid` and `depth`. */
bool sweep_hits_triangle(const Sweep *sweep, const Triangle *triangle, Hit *hit);
bool sweep_hits_capsule(const Sweep *sweep, const Capsule *capsule, Hit *hit);

bool capsule_touches_triangle(const Capsule *capsule, const Triangle *triangle);
bool capsule_touches_capsule(const Capsule *a, const Capsule *b);
bool capsule_touches_box(const Capsule *capsule, Box box);
