/* Setting a bullet on a new path: at its birth, and whenever anything changes its course. */
#pragma once

#include "bullets/context.h"

/* Fills in all of a bullet but its id and its references, and launches it. The shot is
 * valid. `random` is NULL for no spread. After a failure too, its extras are the caller's to free.
 */
bool bullet_begin(const StepContext *step, Bullet *bullet, uint64_t number, Rules *rules,
                  const CaromShot *shot, Random *random);

/* Works out how the bullet moves from this state on, and voids its countdown. */
void bullet_launch(const StepContext *step, Bullet *bullet, FlightState state);

/* Launches it from where it is as the context's tick begins. */
void bullet_relaunch(const StepContext *step, Bullet *bullet);

/* Stands the bullet at an event, for callbacks to read and for a response to start from. */
void bullet_arrive(Bullet *bullet, FlightState state);

/* Launches it afresh if its path is one that is worked out tick by tick. */
void bullet_begin_tick(const StepContext *step, Bullet *bullet);

/* Whether its path depends on its surroundings, so that it cannot count down. */
bool bullet_is_restless(const StepContext *step, const Bullet *bullet);

static inline bool bullet_is_homing(const Bullet *bullet) {
    return bullet->extras && bullet->extras->homing.has_target &&
           bullet->rules->values.homing > 0 && bullet->decayed && !bullet_is_at_rest(bullet);
}
