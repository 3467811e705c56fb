/* The next thing that happens to a bullet, and the countdown to it.
 *
 * next_event is the one test that finds contacts, whatever the detection mode. A countdown only
 * lets it skip what is known to be out of reach. It covers what stands still, and may err early but
 * never late; disturbance.h deals with what moves or is edited. */
#pragma once

#include "bullets/context.h"

/* False if nothing more happens to the bullet in this tick. */
bool next_event(const StepContext *step, Bullet *bullet, BulletEvent *event);

/* Sets the bullet's `due`, if it needs a look and its mode and its motion allow a countdown. */
void look_ahead(const StepContext *step, Bullet *bullet);
