/* The one light: a warm sun and a cool sky, placed so that no two faces of a box look alike. */
#pragma once

#include "math/vec3.h"
#include "render/color.h"

/* `normal` is a unit vector. The result is opaque. */
static inline Color light_surface(Color color, Vec3 normal) {
    static const float shadow[3] = {0.49F, 0.53F, 0.64F}, sunlit[3] = {1.12F, 1.10F, 1.05F};
    /* The sun counts for more on slopes, which would otherwise look much like the flat. */
    double sunward = 0.88 * normal.x + 0.47 * normal.z;
    float share =
        (float)clamp(0.42 + sunward * (0.27 + 0.6 * greater(normal.y, 0)) + 0.34 * normal.y, 0, 1);
    float lit[3];
    for (int i = 0; i < 3; i++)
        lit[i] = (float)lesser(
            color_channel(color, i) * (shadow[i] + (sunlit[i] - shadow[i]) * share), 1);
    return color_from_rgba(lit[0], lit[1], lit[2], 1);
}
