/* Elementary functions built from IEEE operations alone. Unlike libm's, they give the same bits
 * on every machine, so the simulation uses no others. Angles are in degrees. */
#pragma once

#include "math/vec3.h"

#define PI 3.14159265358979323846

/* Exact at multiples of 90. */
double sin_deg(double angle);
double cos_deg(double angle);

/* From -180 to 180. */
double atan2_deg(double y, double x);

/* `value` is positive and finite. */
double natural_log(double value);

/* `base` is not negative. 0 to the power 0 is 1. */
double power(double base, double exponent);

/* Yaw 0 looks along -Z, yaw 90 along -X, and pitch 90 up. */
Vec3 direction_from_angles(double yaw_deg, double pitch_deg);
