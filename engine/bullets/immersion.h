/* Bullets in volumes.
 *
 * Which volumes a bullet is in follows from where its centre is, and is asked at every launch.
 * Crossing a volume's face only makes the bullet launch afresh, a hair past that face. So faces
 * inside a volume, grazed edges and a host's writes all come out right by one test. */
#pragma once

#include "bullets/context.h"

static inline bool has_volumes(const StepContext *step) {
    return step->world->colliders.living[COLLIDER_VOLUME].count > 0;
}

/* When the arc next crosses a face of a volume, on the query's clock. INFINITY if it does not. */
double next_crossing(const StepContext *step, const ArcQuery *query);

/* A world time in the span that is no later than any crossing by a bullet that stays within `slack`
 * of the arc. The arc starts at the span's beginning. INFINITY if there can be none. */
double first_near_volume(const StepContext *step, Arc arc, Span span, double slack);

/* Whether the bullet, at that position, is not in just the volumes that it takes itself to be in.
 */
bool is_misplaced(const StepContext *step, const Bullet *bullet, Vec3 position);

/* Whether a volume that the bullet is in has been placed or removed. */
bool volumes_are_disturbed(const StepContext *step, const Bullet *bullet);

/* Takes a bullet out of one volume that it has left, or else into one that it has entered. Returns
 * that volume if it is alive. */
Collider *change_volume(const StepContext *step, Bullet *bullet, bool *enters);
