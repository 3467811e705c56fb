/* A path of constant acceleration: the piece that every flight is made of. Its time starts at 0. */
#pragma once

#include "math/box.h"
#include "math/quadratic.h"

typedef struct {
    Vec3 origin, velocity, acceleration;
} Arc;

static inline Vec3 arc_position(const Arc *arc, double time) {
    Vec3 mean_velocity = vec3_add_scaled(arc->velocity, arc->acceleration, time / 2);
    return vec3_add_scaled(arc->origin, mean_velocity, time);
}

static inline Vec3 arc_velocity(const Arc *arc, double time) {
    return vec3_add_scaled(arc->velocity, arc->acceleration, time);
}

/* The same path with its clock started at `time`. */
static inline Arc arc_from(const Arc *arc, double time) {
    return (Arc){arc_position(arc, time), arc_velocity(arc, time), arc->acceleration};
}

/* The path's height along `direction`, measured from `base`. */
static inline Quadratic arc_along(const Arc *arc, Vec3 base, Vec3 direction) {
    return (Quadratic){vec3_dot(vec3_sub(arc->origin, base), direction),
                       vec3_dot(arc->velocity, direction), vec3_dot(arc->acceleration, direction)};
}

/* How far, along each axis, the path strays from a chord that spans so much time. */
static inline Vec3 arc_sag(const Arc *arc, double duration) {
    return vec3_scale(vec3_abs(arc->acceleration), duration * duration / 8);
}

static inline Box arc_bounds(const Arc *arc, double begin, double end) {
    Box chord = box_between(arc_position(arc, begin), arc_position(arc, end));
    return box_padded(chord, arc_sag(arc, end - begin));
}

/* Narrows [*begin, *end] to a span that still holds every moment at which the path is in the
 * box. False if there is no such moment. */
bool arc_clip(const Arc *arc, Box box, double *begin, double *end);

/* The length of the path up to `time`. */
double arc_length(const Arc *arc, double time);

/* When the path is so long. It must be by the time `limit`. */
double arc_time_at_length(const Arc *arc, double length, double limit);
