/* Rotations about the origin. */
#pragma once

#include "math/box.h"

/* Where the three axes end up. */
typedef struct {
    Vec3 x, y, z;
} Rotation;

/* About X, then Y, then Z, each counter-clockwise. */
Rotation rotation_from_degrees(Vec3 angles);

/* Angles that give the rotation. Of the two such sets, it is the one that turns more about Y. */
Vec3 rotation_to_degrees(const Rotation *rotation);

/* The rotation followed by a counter-clockwise turn about a unit axis. */
Rotation rotation_turned(const Rotation *rotation, Vec3 axis, double angle_deg);

/* Undoes the rounding that many turns leave, so that the axes are square and of unit length. */
Rotation rotation_squared_up(const Rotation *rotation);

Rotation rotation_inverse(const Rotation *rotation);

/* The bounds of the turned box. */
Box rotate_box(const Rotation *rotation, Box box);

static inline Vec3 rotate(const Rotation *rotation, Vec3 v) {
    Vec3 turned = vec3_add_scaled(vec3_scale(rotation->x, v.x), rotation->y, v.y);
    return vec3_add_scaled(turned, rotation->z, v.z);
}

static inline Vec3 unrotate(const Rotation *rotation, Vec3 v) {
    return vec3(vec3_dot(rotation->x, v), vec3_dot(rotation->y, v), vec3_dot(rotation->z, v));
}
