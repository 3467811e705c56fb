/* Seeded points for property tests. */
#pragma once

#include "math/random.h"
#include "math/vec3.h"

/* Within `reach` of the origin along each axis. */
static inline Vec3 scatter(Random *random, double reach) {
    Vec3 point;
    for (int axis = 0; axis < 3; axis++) point.axis[axis] = random_between(random, -reach, reach);
    return point;
}
