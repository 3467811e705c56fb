/* The one light: a warm sun and a cool sky, placed so that no two faces of a box look alike. */
#pragma once

#include "math/vec3.h"
#include "render/color.h"

/* `normal` is a unit vector. The result is opaque. */
static inline Color light_surface(Color color, Vec3 normal) {
    static const float shadow[3] = {0.40F, 0.43F, 0.52F}, sunlit[3] = {1.0F, 0.98F, 0.94F};
    double facing = 0.5 + 0.5 * vec3_dot(normal, vec3(0.70, 0.58, 0.41));
    float share = (float)clamp(facing * (0.45 + 0.5 * facing) + 0.17 * normal.y + 0.06, 0, 1);
    float lit[3];
    for (int i = 0; i < 3; i++)
        lit[i] = color_channel(color, i) * (shadow[i] + (sunlit[i] - shadow[i]) * share);
    return color_from_rgba(lit[0], lit[1], lit[2], 1);
}
