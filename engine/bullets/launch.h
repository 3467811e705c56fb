/* Setting a bullet on a new path: at its birth, and whenever anything changes its course. */
#pragma once

#include "bullets/stage.h"

/* Works out how the bullet moves from this state on, and voids its countdown. */
void bullet_launch(const Stage *stage, Bullet *bullet, FlightState state);

/* Whether its path depends on its surroundings, so that it cannot count down. */
bool bullet_is_restless(const Bullet *bullet);

/* Launches it afresh if its path is one that is worked out tick by tick. */
void bullet_begin_tick(const Stage *stage, Bullet *bullet);

/* Launches it from where it is as the stage's tick begins. */
void bullet_relaunch(const Stage *stage, Bullet *bullet);

/* Stands the bullet at an incident, for hooks to read and for a response to start from. */
void bullet_arrive(Bullet *bullet, FlightState state);

/* The state that it was last launched or stood at. */
static inline FlightState bullet_origin(const Bullet *bullet) {
    const Flight *flight = &bullet->flight;
    return (FlightState){flight->arc.origin, flight->arc.velocity, flight->distance, flight->start};
}
