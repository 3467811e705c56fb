/* One actor's way through one tick, and the moves that it is made of.
 *
 * Every move is a sweep that ends touching what it meets, so an actor that is clear of the map
 * stays clear of it. */
#pragma once

#include "actors/footing.h"

typedef struct {
    Nearby *nearby;
    const Actor *actor;
    Vec3 feet;
    Gait gait;
    Vec3 heading; /* Where it is trying to go. Horizontal. */
} Walker;

/* Goes as far as it can. True if something ended the move. */
static inline bool walker_advance(Walker *walker, Vec3 motion, Bump *bump) {
    bool met = nearby_sweep(walker->nearby, walker->feet, motion, 0, bump);
    walker->feet = vec3_add_scaled(walker->feet, motion, met ? bump->hit.fraction : 1);
    return met;
}

static inline Touch touch_of(const Bump *bump) {
    return (Touch){bump->hit, bump->collider->serial};
}

/* stride.c: covers a horizontal distance, along the ground and over steps or through the air. */
void walker_travel(Walker *walker, Vec3 distance);

/* vertical.c: both are false if the move was cut short. A fall may end grounded. */
bool walker_fall(Walker *walker, double distance);
bool walker_leap(Walker *walker, double distance);

/* How an actor slid off what it came down on. Zeroed means that it did not. */
typedef struct {
    Bump bump;
    double height; /* Of its feet, when it met that. */
    Vec3 aside;    /* How far it went. Horizontal. */
} Slip;

/* vertical.c: grounds it if it can stand within `depth` without sliding more than `leeway` aside,
 * and otherwise leaves it in the air. */
Slip walker_settle(Walker *walker, double depth, double leeway);

/* ride.c: lets what moved in this tick carry it so far, and push it. */
void walker_ride(Walker *walker, Vec3 carry);

/* recover.c: takes it out of the map's geometry, and says whether that moved it. */
bool walker_recover(Walker *walker);

/* recover.c: the horizontal move that would clear the actors that it overlaps. */
Vec3 walker_elbow_room(Walker *walker);
