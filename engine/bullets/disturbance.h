/* What a countdown cannot know: things that move, edits to the map, and new rules or wind. */
#pragma once

#include "bullets/context.h"

/* What is new as a tick begins. */
typedef struct {
    bool has_edits;
    size_t obstacle_count; /* Colliders that have come to stand somewhere, */
    Box obstacle_bounds;   /* and a box around them all. */
} Disturbance;

/* Has the bullets take up new rules and a new wind, gives the context its map of movers, and works
 * out the rest. For one thread. */
Disturbance disturbance_of(StepContext *step);

/* False only if the bullet is near nothing that moves during this tick. */
bool may_meet_mover(const StepContext *step, Bullet *bullet);

/* Launches the bullet afresh or voids its countdown, where the disturbance calls for that. True if
 * the bullet must be looked at in this tick. */
bool disturb(const StepContext *step, const Disturbance *disturbance, Bullet *bullet);
