#include "math/elementary.h"

#define LOG_OF_TWO 0.69314718055994530942

/* The Taylor series of cos (first = 1) or of sin(x)/x (first = 2), for |x| up to pi/4. */
static double circular_series(double x, int first) {
    double sum = 1;
    for (int n = first + 16; n >= first; n -= 2) sum = 1 - sum * x * x / (n * (n + 1));
    return sum;
}

/* Reducing in degrees is exact, which reducing in radians is not. */
static double sin_turned(double angle, int quarter_turns) {
    double within_turn = fmod(angle, 360);
    double quarters = floor(within_turn / 90 + 0.5);
    double x = (within_turn - 90 * quarters) * (PI / 180);
    int quadrant = ((int)quarters + quarter_turns + 4) % 4;
    double value = quadrant % 2 ? circular_series(x, 1) : x * circular_series(x, 2);
    return quadrant < 2 ? value + 0.0 : 0.0 - value;
}

double sin_deg(double angle) {
    return sin_turned(angle, 0);
}

double cos_deg(double angle) {
    return sin_turned(angle, 1);
}

/* x + s x^3/3 + x^5/5 + s x^7/7 ...: atan for s = -1 and atanh for s = 1, for |x| up to 0.2. */
static double odd_series(double x, double sign) {
    double sum = 0;
#pragma GCC unroll 12
    for (int n = 23; n >= 1; n -= 2) sum = 1.0 / n + sign * x * x * sum;
    return x * sum;
}

static double half_angle_tangent(double tangent) {
    return tangent / (1 + sqrt(1 + tangent * tangent));
}

double atan2_deg(double y, double x) {
    if (x == 0 && y == 0) return 0;
    double tangent = lesser(fabs(x), fabs(y)) / greater(fabs(x), fabs(y));
    double angle = odd_series(half_angle_tangent(half_angle_tangent(tangent)), -1) * (720 / PI);
    if (fabs(y) > fabs(x)) angle = 90 - angle;
    if (x < 0) angle = 180 - angle;
    return y < 0 ? -angle : angle;
}

double natural_log(double value) {
    int exponent;
    double mantissa = frexp(value, &exponent);
    if (mantissa < sqrt(0.5)) {
        mantissa *= 2;
        exponent--;
    }
    return exponent * LOG_OF_TWO + 2 * odd_series((mantissa - 1) / (mantissa + 1), 1);
}

static double natural_exp(double value) {
    double halvings = floor(value / LOG_OF_TWO + 0.5), rest = value - halvings * LOG_OF_TWO;
    double sum = 1;
    for (int n = 14; n >= 1; n--) sum = 1 + sum * rest / n;
    return ldexp(sum, (int)halvings);
}

double power(double base, double exponent) {
    if (base == 1 || exponent == 0) return 1;
    return base == 0 ? 0 : natural_exp(clamp(exponent * natural_log(base), -800, 800));
}

Vec3 direction_from_angles(double yaw_deg, double pitch_deg) {
    double level = cos_deg(pitch_deg);
    return vec3(0.0 - sin_deg(yaw_deg) * level, sin_deg(pitch_deg), 0.0 - cos_deg(yaw_deg) * level);
}
