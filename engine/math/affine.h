/* Maps that keep lines straight: any mix of scaling, mirroring, turning, shearing and shifting. */
#pragma once

#include "math/rotation.h"

typedef struct {
    Vec3 x, y, z; /* Where the three axes end up. */
    Vec3 offset;
} Affine;

/* Scales, then turns, then shifts. */
static inline Affine affine_from_parts(Vec3 scale, Vec3 rotation_deg, Vec3 offset) {
    Rotation turn = rotation_from_degrees(rotation_deg);
    return (Affine){vec3_scale(turn.x, scale.x), vec3_scale(turn.y, scale.y),
                    vec3_scale(turn.z, scale.z), offset};
}

static inline Vec3 affine_direction(const Affine *map, Vec3 v) {
    return vec3_add_scaled(vec3_add_scaled(vec3_scale(map->x, v.x), map->y, v.y), map->z, v.z);
}

static inline Vec3 affine_point(const Affine *map, Vec3 point) {
    return vec3_add(affine_direction(map, point), map->offset);
}

static inline bool affine_mirrors(const Affine *map) {
    return vec3_dot(vec3_cross(map->x, map->y), map->z) < 0;
}
