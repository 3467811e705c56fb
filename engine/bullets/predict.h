/* What a shot would do if nothing moved. It changes nothing and runs no hook. */
#pragma once

#include "bullets/bullets.h"

/* A bullet that is still on its way after so many ticks is followed no further. */
enum { PREDICTION_TICK_LIMIT = 100000 };

typedef struct {
    Contact contact; /* Its collider is retained. */
    FlightState state;
} PredictedContact;

typedef struct {
    ARRAY(Vec3) points; /* The start, the end of each tick, each contact, and the end. */
    ARRAY(PredictedContact) contacts;
    FlightState end;
    EndReason reason; /* END_NOT_YET at the limit. */
} Prediction;

/* Overwrites a prediction that is zeroed or was made before, and reuses its memory. The shot
 * passes through the colliders that `ignoring` ignores, if that is not NULL. */
bool world_predict(World *world, Rules *rules, const Shot *shot, const Filter *ignoring,
                   Prediction *prediction, Error *error);

void prediction_free(Prediction *prediction);
