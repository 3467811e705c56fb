/* The walking controller. A walker is a copy of an actor's state, and walking changes nothing but
 * that copy, so a search can try moves with it.
 *
 * Every move is a sweep that ends touching what it meets, so a walker that is clear of the map
 * stays clear of it. */
#pragma once

#include "actors/footing.h"

typedef struct {
    Nearby *nearby;
    const Physique *physique;
    uint64_t serial;
    Vec3 feet;
    Gait gait;
    Vec3 heading; /* Where it is trying to go in this tick. Horizontal. */
} Walker;

typedef struct {
    double tick_rate;
    double gravity; /* Along Y, so it is negative. */
    Vec3 wanted;    /* The velocity that it was told to move at. */
} WalkerInput;

/* Takes it through one tick. Whatever pushes it has moved already. The result is worthless if
 * `nearby->failed` is set afterwards. */
void walker_tick(Walker *walker, const WalkerInput *input);

/* Moves it out of the way of another walker that was pushed into it, as far as the map allows. */
void walker_give_way(Walker *walker, const Capsule *other, double tick_rate);

/* The rest are the moves that a tick is made of. */

/* Goes as far as it can. True if something ended the move. */
static inline bool walker_advance(Walker *walker, Vec3 motion, Bump *bump) {
    bool met = nearby_sweep(walker->nearby, &walker->gait, walker->feet, motion, 0, bump);
    walker->feet = vec3_add_scaled(walker->feet, motion, met ? bump->hit.fraction : 1);
    return met;
}

static inline GaitHit gait_hit(const Bump *bump) {
    return (GaitHit){bump->hit, bump->serial};
}

/* Covers a horizontal distance, along the ground and over steps or through the air. */
void walker_travel(Walker *walker, Vec3 distance);

/* Lifts it onto what it has met, if that is a step. */
bool walker_step_up(Walker *walker, const Bump *bump);

/* Both are false if the move was cut short. A fall may end grounded. */
bool walker_fall(Walker *walker, double distance);
bool walker_leap(Walker *walker, double distance);

/* Grounds it if it can stand within `depth`, and otherwise leaves it in the air. */
void walker_settle(Walker *walker, double depth);

/* Also notes in its gait whether it swims. */
Ambience walker_feel_ambience(Walker *walker);

/* Its own move of a tick in a liquid. */
void walker_swim(Walker *walker, const WalkerInput *input);

/* Lets a collider pass into it. */
void walker_add_crusher(Walker *walker, const Bump *bump);

/* Forgets the crushers that it is clear of. */
void walker_update_crushers(Walker *walker);

/* Takes it out of the map's geometry, and says whether that moved it. */
bool walker_recover(Walker *walker);
