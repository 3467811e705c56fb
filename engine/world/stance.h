/* A collider as bullets see it. While a tick's events are handled it stays as it is, which is how
 * a hook's edits reach other bullets only on the next tick. */
#pragma once

#include "world/layers.h"
#include "world/shape_query.h"

typedef struct {
    Pose pose;         /* At the start of the tick. */
    Movement movement; /* Throughout the tick. */
    Shape *shape;      /* Retained. */
    bool present;
} Stance;
