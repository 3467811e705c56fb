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
