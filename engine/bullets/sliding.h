/* Sliding, resting and sticking: how the surfaces that a bullet lies on shape its path. */
#pragma once

#include "bullets/context.h"

/* The `rest_speed` in force, but never so low that bouncing would not end. */
double rest_speed_on(const StepContext *step, const Bullet *bullet, const CaromMaterial *material);

/* Whether the surface turns, so that no arc can follow it. A deck that spins flat does not. */
bool surface_tilts(const Stance *surface, Vec3 normal);

/* The bullet now lies on this contact's surface. It has its Extras. */
void supports_add(const StepContext *step, Bullet *bullet, const Contact *contact);
void supports_stick(const StepContext *step, Bullet *bullet, const Contact *contact);
void supports_stop(const StepContext *step, Bullet *bullet, const Contact *contact);

/* After a bounce or a host's write. The bullet wakes, and lets go of the surfaces that it now
 * runs hard into, so that those make contacts of their own. */
void supports_shake(Bullet *bullet, Vec3 velocity);

/* Whether something that the bullet lies on moves in this tick, or was edited. */
bool supports_are_disturbed(const StepContext *step, const Bullet *bullet);

/* Drops the supports that are gone or being left, sets the bullet's motion, and changes the state
 * and the forces to what the rest allow. */
void supports_constrain(const StepContext *step, Bullet *bullet, FlightState *state,
                        Forces *forces);
