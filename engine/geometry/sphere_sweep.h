/* The everyday cases of a sphere swept at a triangle, in closed form: those in which it starts well
 * clear, and either stays so or plainly runs in. */
#pragma once

#include "geometry/sweep.h"

typedef enum { SPHERE_MISSES, SPHERE_HITS, SPHERE_IN_DOUBT } SphereVerdict;

/* For a sweep with no `half_axis`. It writes `hit` only if the sphere hits. */
SphereVerdict sweep_sphere_plainly(const Sweep *sweep, const Triangle *triangle, Hit *hit);
