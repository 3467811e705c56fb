/* Sliding, resting and sticking: how the surfaces that a bullet lies on shape its path. */
#pragma once

#include "bullets/stage.h"

/* The rules' `rest_speed`, but never so low that bouncing would not end. */
double rest_speed_of(const Stage *stage, const Bullet *bullet, const ContactRules *rules);

/* The bullet now lies on this contact's surface. It has its Extras. */
void supports_add(const Stage *stage, Bullet *bullet, const Contact *contact);
void supports_stick(const Stage *stage, Bullet *bullet, const Contact *contact);

/* After a bounce or a script's write. The bullet wakes, and lets go of the surfaces that it now
 * runs hard into, so that those make contacts of their own. */
void supports_shake(Bullet *bullet, Vec3 velocity);

/* Whether something that the bullet rests on moves in this tick, or was edited. */
bool supports_are_disturbed(const Bullet *bullet);

/* Drops the supports that are gone or being left, sets the bullet's motion, and changes the state
 * and the forces to what the rest allow. */
void supports_constrain(const Stage *stage, Bullet *bullet, FlightState *state, Forces *forces);
