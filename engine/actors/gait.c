#include "actors/gait.h"

#include <stdio.h>

#include "base/array.h"
#include "math/elementary.h"

/* A slope of exactly max_slope_deg is walked on even if its corners were saved as floats. */
#define SLOPE_TOLERANCE 1e-5

/* Whatever max_slope_deg says, an upright face is a wall. */
#define LEAST_SLOPE_COSINE 0.01

Physique physique_of(double radius, double height, double step_height, double max_slope_deg) {
    return (Physique){radius, height, step_height, max_slope_deg,
                      greater(cos_deg(max_slope_deg) - SLOPE_TOLERANCE, LEAST_SLOPE_COSINE)};
}

void gait_jump(Gait *gait, double speed) {
    if (gait->grounded && speed <= 0) return;
    gait->velocity.y = gait->rise = speed + (gait->grounded ? gait->drift.y : 0);
    gait->grounded = false;
}

void gait_push(Gait *gait, Vec3 velocity) {
    gait->knock = vec3_add(gait->knock, horizontal(velocity));
    gait->velocity = vec3_add(gait->velocity, horizontal(velocity));
    gait_jump(gait, gait->rise + velocity.y);
}

void gait_launch(Gait *gait, Vec3 velocity) {
    gait->velocity = velocity;
    gait->knock = vec3_splat(0);
    gait->drift = horizontal(velocity);
    gait->rise = velocity.y;
    gait->grounded = false;
    gait->launched = true;
}

uint64_t hash_gait(uint64_t hash, const Gait *gait) {
    hash = hash_vec3(hash_vec3(hash, gait->knock), gait->drift);
    hash = hash_double(hash_double(hash, gait->rise), gait->grounded);
    return hash_double(hash_double(hash, gait->launched), gait->crusher_count);
}

/* So many decimals, or one more where that is needed to tell the measure from its limit. */
static int decimals(double measure, double limit, int usual) {
    return fabs(measure - limit) < (usual == 1 ? 0.0999 : 0.00999) ? usual + 1 : usual;
}

static void describe_measure(Refusal refusal, const Physique *physique, char reason[REASON_SIZE]) {
    double measure = refusal.measure;
    if (refusal.kind == REFUSED_SLOPE) {
        int places = decimals(measure, physique->max_slope_deg, 1);
        snprintf(reason, REASON_SIZE, "slope %.*f deg is over max_slope_deg %.*f", places, measure,
                 places, physique->max_slope_deg);
    } else if (refusal.kind == REFUSED_STEP) {
        int places = decimals(measure, physique->step_height, 2);
        snprintf(reason, REASON_SIZE, "step %.*f m is over step_height %.*f m", places, measure,
                 places, physique->step_height);
    } else {
        int places = decimals(measure, physique->height, 2);
        snprintf(reason, REASON_SIZE, "headroom %.*f m over the step is under height %.*f m",
                 places, measure, places, physique->height);
    }
}

void describe_refusal(Refusal refusal, const Physique *physique, const char *blocker_name,
                      char reason[REASON_SIZE]) {
    static const char *const plain[] = {[REFUSED_WALL] = "wall",
                                        [REFUSED_ACTOR] = "actor",
                                        [REFUSED_CEILING] = "ceiling",
                                        [REFUSED_CRUSHED] = "crushed",
                                        [REFUSED_LAYER] = "not on the ground layer"};
    if (refusal.kind == REFUSED_ACTOR && blocker_name)
        snprintf(reason, REASON_SIZE, "actor '%.100s'", blocker_name);
    else if (refusal.kind < COUNT_OF(plain))
        snprintf(reason, REASON_SIZE, "%s", plain[refusal.kind]);
    else
        describe_measure(refusal, physique, reason);
}
