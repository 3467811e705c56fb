/* What a shot would do if nothing moved: a rehearsal of the same loop that a step runs. It changes
 * nothing, so several threads may predict in one world at once, after box_tree_refresh. */
#pragma once

#include "bullets/context.h"

/* A bullet that is still on its way after so many ticks is followed no further. */
enum { PREDICTION_TICK_LIMIT = 100000 };

/* The flight from one launch until the next. */
typedef struct {
    Flight flight;
    Forces forces;
    double damage_share; /* What pierces have left. */
} FlightLeg;

typedef struct {
    /* Set by the caller. Without points, a prediction skips the ticks in which nothing happens. */
    bool wants_points, wants_legs;

    ARRAY(Vec3) points; /* The start, the end of each tick, each contact, and the end. */
    ARRAY(FlightLeg) legs;
    ARRAY(CaromImpact *) hits;
    FlightState end;
    double rest_time;      /* A world time, or INFINITY. */
    CaromEndReason reason; /* NOT_YET at the limit. */
} Prediction;

/* The shot is valid. Overwrites a prediction that is new or was made before, and reuses its memory.
 */
bool bullets_predict(Bullets *bullets, Rules *rules, const CaromShot *shot, Prediction *prediction,
                     Error *error);

void prediction_free(Prediction *prediction);

/* As aim_at, under the world's gravity and wind. */
bool bullets_aim(Bullets *bullets, Rules *rules, Vec3 from, Vec3 target, Vec3 target_velocity,
                 CaromAim *aim);
