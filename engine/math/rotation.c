#include "math/rotation.h"

#include "math/elementary.h"

static Vec3 turn_about_each_axis(Vec3 v, Vec3 angles) {
    for (int axis = 0; axis < 3; axis++) {
        double sine = sin_deg(angles.axis[axis]), cosine = cos_deg(angles.axis[axis]);
        double *first = &v.axis[(axis + 1) % 3], *second = &v.axis[(axis + 2) % 3];
        double turned_first = *first * cosine - *second * sine;
        *second = *first * sine + *second * cosine;
        *first = turned_first;
    }
    return v;
}

Rotation rotation_from_degrees(Vec3 angles) {
    return (Rotation){turn_about_each_axis(vec3(1, 0, 0), angles),
                      turn_about_each_axis(vec3(0, 1, 0), angles),
                      turn_about_each_axis(vec3(0, 0, 1), angles)};
}

Vec3 rotation_to_degrees(const Rotation *rotation) {
    Vec3 x = rotation->x, y = rotation->y, z = rotation->z;
    double level = sqrt(x.x * x.x + x.y * x.y);
    if (level < 1e-9) return vec3(atan2_deg(-z.y, y.y), atan2_deg(-x.z, level), 0);
    double side = x.x + z.z < 0 ? -1 : 1;
    return vec3(atan2_deg(side * y.z, side * z.z), atan2_deg(-x.z, side * level),
                atan2_deg(side * x.y, side * x.x));
}

/* The part along the axis is kept exactly, so a turn about Y leaves level things level. */
static Vec3 turned_about(Vec3 v, Vec3 axis, double sine, double cosine) {
    Vec3 along = vec3_scale(axis, vec3_dot(v, axis));
    Vec3 across = vec3_scale(vec3_sub(v, along), cosine);
    return vec3_add(along, vec3_add_scaled(across, vec3_cross(axis, v), sine));
}

Rotation rotation_turned(const Rotation *rotation, Vec3 axis, double angle_deg) {
    double sine = sin_deg(angle_deg), cosine = cos_deg(angle_deg);
    return (Rotation){turned_about(rotation->x, axis, sine, cosine),
                      turned_about(rotation->y, axis, sine, cosine),
                      turned_about(rotation->z, axis, sine, cosine)};
}

Rotation rotation_squared_up(const Rotation *rotation) {
    Vec3 y = vec3_normalized(rotation->y), x = vec3_normalized(vec3_reject(rotation->x, y));
    return (Rotation){x, y, vec3_cross(x, y)};
}

Rotation rotation_inverse(const Rotation *rotation) {
    return (Rotation){unrotate(rotation, vec3(1, 0, 0)), unrotate(rotation, vec3(0, 1, 0)),
                      unrotate(rotation, vec3(0, 0, 1))};
}

Box rotate_box(const Rotation *rotation, Box box) {
    if (box_is_empty(box)) return box;
    Rotation spread = {vec3_abs(rotation->x), vec3_abs(rotation->y), vec3_abs(rotation->z)};
    Vec3 center = rotate(rotation, box_center(box));
    return box_padded((Box){center, center}, rotate(&spread, vec3_scale(box_size(box), 0.5)));
}
