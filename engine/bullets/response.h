/* What a bullet does at an event, and who hears of it. A step and a prediction both go through
 * here. */
#pragma once

#include "bullets/context.h"

/* Stands the bullet at the event and responds. False if the bullet has ended; otherwise it has been
 * launched again. */
bool handle_event(StepContext *step, Bullet *bullet, const BulletEvent *event);

/* For a bullet that stands where it ends. `struck` is what it ends on, or 0. Where the context does
 * not keep order, this only marks the bullet, and bullet_finish is due. */
void bullet_end(StepContext *step, Bullet *bullet, CaromEndReason reason, CaromId struck);

/* Explodes a bullet that has ended, takes it out of the pool, and tells of it. */
void bullet_finish(StepContext *step, Bullet *bullet);

/* After this many events in one tick a bullet waits out the rest of it, so that one which is wedged
 * or crushed cannot hang the tick. */
enum { EVENTS_PER_TICK = 1000 };

void bullet_stall(const StepContext *step, Bullet *bullet);
