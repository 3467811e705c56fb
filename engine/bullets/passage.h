/* Going through things, after a pierce or an "ignore".
 *
 * While a bullet passes through a body it makes no contacts with it. It counts the surfaces that
 * its centre crosses instead, and the passage ends once it is outside and no longer touching. */
#pragma once

#include "bullets/stage.h"

/* NULL if the bullet has none through that collider. */
const Passage *passage_through(const Bullet *bullet, const Collider *collider);

bool is_inside_a_body(const Bullet *bullet, bool moving_only);

/* From where the bullet stands. False when memory runs out. */
bool passage_begin(const Stage *stage, Bullet *bullet, Collider *collider, bool pierced);

/* Ends the passages that are over, and sets when the others need their next look. */
void passages_review(const Stage *stage, Bullet *bullet, const FlightState *state,
                     const Forces *forces);
