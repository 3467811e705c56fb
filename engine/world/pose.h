/* Where a thing stands, and how it moves through a tick. */
#pragma once

#include "math/rotation.h"

/* Turned about its own origin, and then moved. */
typedef struct {
    Vec3 position;
    Rotation rotation;
    bool turned; /* Without it, `rotation` means nothing. */
} Pose;

/* The pivot follows an arc, and the thing turns steadily about it. Only an actor in the air
 * accelerates, and only a body spins. */
typedef struct {
    Vec3 velocity, acceleration;
    Vec3 spin;  /* Along the axis, in degrees a second. */
    Vec3 pivot; /* In the thing's own coordinates. */
} Movement;

Pose pose_from_degrees(Vec3 position, Vec3 rotation_deg);
Rotation pose_rotation(const Pose *pose);

Pose pose_after(const Pose *pose, const Movement *movement, double seconds);

/* How far the pivot has come by then. */
static inline Vec3 movement_shift(const Movement *movement, double seconds) {
    return vec3_scale(vec3_add_scaled(movement->velocity, movement->acceleration, seconds / 2),
                      seconds);
}

/* The spin in radians a second. */
Vec3 movement_angular_velocity(const Movement *movement);

/* Of the thing's own matter at a point of the world. */
Vec3 velocity_at(const Pose *pose, const Movement *movement, Vec3 point);
Vec3 acceleration_at(const Pose *pose, const Movement *movement, Vec3 point);

/* Holds the box, which is in the world's coordinates, throughout so many seconds. */
Box box_swept(Box box, const Pose *pose, const Movement *movement, double seconds);

static inline bool is_spinning(const Movement *movement) {
    return !vec3_is_zero(movement->spin);
}

static inline bool is_still(const Movement *movement) {
    return vec3_is_zero(movement->velocity) && vec3_is_zero(movement->acceleration) &&
           !is_spinning(movement);
}

static inline bool is_at_origin(const Pose *pose) {
    return !pose->turned && vec3_is_zero(pose->position);
}

static inline Vec3 direction_to_world(const Pose *pose, Vec3 direction) {
    return pose->turned ? rotate(&pose->rotation, direction) : direction;
}

static inline Vec3 direction_to_local(const Pose *pose, Vec3 direction) {
    return pose->turned ? unrotate(&pose->rotation, direction) : direction;
}

static inline Vec3 point_to_world(const Pose *pose, Vec3 point) {
    return vec3_add(direction_to_world(pose, point), pose->position);
}

static inline Vec3 point_to_local(const Pose *pose, Vec3 point) {
    return direction_to_local(pose, vec3_sub(point, pose->position));
}

static inline Box box_to_world(const Pose *pose, Box box) {
    if (pose->turned) box = rotate_box(&pose->rotation, box);
    return box_shifted(box, pose->position);
}
