#include "actors/reason.h"

#include <stdio.h>

/* So many decimals, or one more where that is needed to tell the measure from its limit. */
static int decimals(double measure, double limit, int usual) {
    return fabs(measure - limit) < (usual == 1 ? 0.0999 : 0.00999) ? usual + 1 : usual;
}

static void word_measure(const Refusal *refusal, const ActorDef *def, char reason[REASON_SIZE]) {
    double measure = refusal->measure;
    if (refusal->kind == REFUSED_SLOPE) {
        int places = decimals(measure, def->max_slope_deg, 1);
        snprintf(reason, REASON_SIZE, "slope %.*f deg is over max_slope_deg %.*f", places, measure,
                 places, def->max_slope_deg);
    } else if (refusal->kind == REFUSED_STEP) {
        int places = decimals(measure, def->step_height, 2);
        snprintf(reason, REASON_SIZE, "step %.*f m is over step_height %.*f m", places, measure,
                 places, def->step_height);
    } else {
        int places = decimals(measure, def->height, 2);
        snprintf(reason, REASON_SIZE, "headroom %.*f m over the step is under height %.*f m",
                 places, measure, places, def->height);
    }
}

void word_refusal(const Actor *actor, const Collider *blocker, char reason[REASON_SIZE]) {
    static const char *const plain[] = {[REFUSED_WALL] = "wall",
                                        [REFUSED_ACTOR] = "actor",
                                        [REFUSED_CEILING] = "ceiling",
                                        [REFUSED_CRUSHED] = "crushed",
                                        [REFUSED_LAYER] = "not on the ground layer"};
    const Refusal *refusal = &actor->gait.refusal;
    if (refusal->kind == REFUSED_ACTOR && blocker->name)
        snprintf(reason, REASON_SIZE, "actor '%.100s'", blocker->name);
    else if (refusal->kind < COUNT_OF(plain))
        snprintf(reason, REASON_SIZE, "%s", plain[refusal->kind]);
    else
        word_measure(refusal, &actor->def, reason);
}
