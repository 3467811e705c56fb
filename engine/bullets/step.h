/* The bullets' part of a tick, and what a host can do to bullets. Between ticks, every living
 * bullet has an alarm set. Within one it may instead wait in the queue, or be held by a callback.
 */
#pragma once

#include "bullets/context.h"

/* Every event of the tick; and then, once the tick is counted as done, its close. */
void bullets_fly(Bullets *bullets);
void bullets_close_tick(Bullets *bullets);

/* Flies one bullet through the rest of the context's tick. Where the context keeps order, that goes
 * only as far as queueing its next event. False if it has ended or been queued. */
bool bullet_fly(StepContext *step, Bullet *bullet, int earlier_events);

/* The rest are safe from any callback. */

/* Fires every pellet of a valid shot, and returns the first. Those before a failure stay fired. */
CaromBulletId bullets_fire(StepContext *step, Rules *rules, const CaromShot *shot, Error *error);

void bullet_destroy(Bullets *bullets, Bullet *bullet);

/* In mid-tick this reaches a bullet that no callback holds only as the tick ends. False when memory
 * runs out. */
bool bullet_write(Bullets *bullets, Bullet *bullet, const Write *write);

/* How many of the coming ticks are certainly free. */
int64_t bullet_countdown(Bullets *bullets, Bullet *bullet);
