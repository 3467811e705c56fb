#include "math/elementary.h"
#include "math/random.h"
#include "math/rotation.h"
#include "tests/check.h"

static const long double RADIANS_PER_DEGREE = 3.14159265358979323846264338L / 180;

static void functions_match_libm_in_extended_precision(void) {
    Random random = random_seeded(1);
    for (int i = 0; i < 20000; i++) {
        double x = random_between(&random, -1000, 1000), y = random_between(&random, -1000, 1000);
        CHECK_NEAR((double)sinl(x * RADIANS_PER_DEGREE), sin_deg(x), 4e-16);
        CHECK_NEAR((double)cosl(x * RADIANS_PER_DEGREE), cos_deg(x), 4e-16);
        CHECK_NEAR((double)(atan2l(y, x) / RADIANS_PER_DEGREE), atan2_deg(y, x), 1e-13);
        CHECK_NEAR((double)logl(fabs(x)), natural_log(fabs(x)), 2e-15);
    }
}

static void quarter_turns_are_exact_and_go_x_then_y_then_z(void) {
    Rotation rotation = rotation_from_degrees(vec3(90, 90, 0));
    CHECK(vec3_equal(vec3(1, 0, 0), rotate(&rotation, vec3(0, 1, 0))));
    CHECK(vec3_equal(vec3(0, 1, 0), unrotate(&rotation, vec3(1, 0, 0))));
    CHECK(vec3_equal(vec3(-1, 0, 0), direction_from_angles(90, 0)));
}

int main(void) {
    RUN(functions_match_libm_in_extended_precision);
    RUN(quarter_turns_are_exact_and_go_x_then_y_then_z);
    return report();
}
