/* Looking ahead along a flight to learn how many ticks are certainly free. It covers what stands
 * still; disturbance.h deals with what moves or is edited. It may err early, but never late. */
#pragma once

#include "bullets/stage.h"

/* Whether the bullet's detection mode and its present motion allow a countdown. */
bool counts_down(const Bullet *bullet);

/* Sets the bullet's `due` from `now` on. Only for one that counts down. */
void countdown_set(const Stage *stage, Bullet *bullet, double now);
