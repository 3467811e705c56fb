/* Which way three points turn, without rounding. */
#pragma once

#include "math/vec3.h"

/* The exact sign of the Y component of (b - a) x (c - a): 1 if they run counter-clockwise as seen
 * from above, -1 if clockwise, and 0 if they lie on one line. */
int orientation_xz(Vec3 a, Vec3 b, Vec3 c);
