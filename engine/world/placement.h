/* Where a thing stands: turned about its own origin, then moved. */
#pragma once

#include "math/rotation.h"

typedef struct {
    Vec3 position;
    Rotation rotation;
    bool turned; /* Without it, `rotation` means nothing. */
} Placement;

static inline bool is_at_origin(const Placement *placement) {
    return !placement->turned && vec3_is_zero(placement->position);
}

static inline Vec3 direction_to_world(const Placement *placement, Vec3 direction) {
    return placement->turned ? rotate(&placement->rotation, direction) : direction;
}

static inline Vec3 direction_to_local(const Placement *placement, Vec3 direction) {
    return placement->turned ? unrotate(&placement->rotation, direction) : direction;
}

static inline Vec3 point_to_world(const Placement *placement, Vec3 point) {
    return vec3_add(direction_to_world(placement, point), placement->position);
}

static inline Vec3 point_to_local(const Placement *placement, Vec3 point) {
    return direction_to_local(placement, vec3_sub(point, placement->position));
}

static inline Box box_to_world(const Placement *placement, Box box) {
    if (placement->turned) box = rotate_box(&placement->rotation, box);
    return box_shifted(box, placement->position);
}
