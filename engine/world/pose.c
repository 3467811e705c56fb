#include "world/pose.h"

#include "math/elementary.h"

Pose pose_from_degrees(Vec3 position, Vec3 rotation_deg) {
    if (vec3_is_zero(rotation_deg)) return (Pose){.position = position};
    return (Pose){position, rotation_from_degrees(rotation_deg), true};
}

Rotation pose_rotation(const Pose *pose) {
    return pose->turned ? pose->rotation : (Rotation){vec3(1, 0, 0), vec3(0, 1, 0), vec3(0, 0, 1)};
}

Pose pose_after(const Pose *pose, const Movement *movement, double seconds) {
    Pose after = *pose;
    after.position = vec3_add(pose->position, movement_shift(movement, seconds));
    if (!is_spinning(movement) || seconds == 0) return after;
    Rotation before = pose_rotation(pose);
    after.turned = true;
    after.rotation = rotation_turned(&before, vec3_normalized(movement->spin),
                                     vec3_length(movement->spin) * seconds);
    Vec3 swing =
        vec3_sub(rotate(&before, movement->pivot), rotate(&after.rotation, movement->pivot));
    after.position = vec3_add(after.position, swing);
    return after;
}

Vec3 movement_angular_velocity(const Movement *movement) {
    return vec3_scale(movement->spin, PI / 180);
}

static Vec3 turning_velocity(const Pose *pose, const Movement *movement, Vec3 point) {
    Vec3 arm = vec3_sub(point, point_to_world(pose, movement->pivot));
    return vec3_cross(movement_angular_velocity(movement), arm);
}

Vec3 velocity_at(const Pose *pose, const Movement *movement, Vec3 point) {
    if (!is_spinning(movement)) return movement->velocity;
    return vec3_add(movement->velocity, turning_velocity(pose, movement, point));
}

Vec3 acceleration_at(const Pose *pose, const Movement *movement, Vec3 point) {
    if (!is_spinning(movement)) return movement->acceleration;
    return vec3_cross(movement_angular_velocity(movement), turning_velocity(pose, movement, point));
}

/* No point gets further from where it began than its arc is long, or than its circle is wide. */
static Vec3 reach_of_turn(Box box, Vec3 pivot, const Movement *movement, double seconds) {
    Vec3 farthest =
        vec3_max(vec3_abs(vec3_sub(box.min, pivot)), vec3_abs(vec3_sub(box.max, pivot)));
    double angle = vec3_length(movement_angular_velocity(movement)) * seconds;
    Vec3 axis = vec3_normalized(movement->spin), reach;
    for (int i = 0; i < 3; i++) {
        double next = axis.axis[(i + 1) % 3], last = axis.axis[(i + 2) % 3];
        reach.axis[i] = sqrt(next * next + last * last);
    }
    return vec3_scale(reach, vec3_length(farthest) * lesser(angle, 2));
}

Box box_swept(Box box, const Pose *pose, const Movement *movement, double seconds) {
    if (is_spinning(movement) && !box_is_empty(box)) {
        Vec3 pivot = point_to_world(pose, movement->pivot);
        box = box_padded(box, reach_of_turn(box, pivot, movement, seconds));
    }
    Vec3 sag = vec3_scale(vec3_abs(movement->acceleration), seconds * seconds / 8);
    return box_padded(box_union(box, box_shifted(box, movement_shift(movement, seconds))), sag);
}
