/* When a bullet is next looked at. Every living bullet is on the wheel, in the queue, or held. */
#pragma once

#include "bullets/stage.h"

/* Puts it on the wheel for the first tick from `earliest` on that needs it. */
void schedule_wake(World *world, Bullet *bullet, int64_t earliest);

/* Queues its next incident in the tick under way, or sees it through to the tick's end. */
void schedule_in_tick(const Stage *stage, Bullet *bullet, int earlier_incidents);

/* Whichever of the two suits the moment, for a bullet whose course has just changed. */
void schedule_afresh(World *world, Bullet *bullet);
