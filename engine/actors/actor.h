/* An upright capsule that walks. Its pose is its feet and its facing. Bullets and queries meet its
 * shape, which is that capsule unless it has been given parts. */
#pragma once

#include "actors/route.h"
#include "world/collider.h"

enum { ACTOR_LIMIT = 100000 };

typedef struct {
    Collider collider;
    CaromActorDef def; /* With its present yaw, height and count of parts, and no pointers. */
    Physique physique;
    Vec3 wanted_velocity;
    Gait gait;
    RouteCursor cursor; /* On the route that is its collider's attachment, if there is one. */
    bool arrived;
} Actor;

/* These take arguments that are valid. */
Actor *actor_add(World *world, const CaromActorDef *def, Error *error);
bool actor_pose(Actor *actor, const CaromPart *parts, size_t count, Error *error);

/* False, with `error` left alone, if there is no room. */
bool actor_resize(Actor *actor, double height, Error *error);

/* The last three do nothing to a kinematic actor. */
void actor_move(Actor *actor, Vec3 velocity);
void actor_place(Actor *actor, Vec3 feet);
void actor_turn(Actor *actor, double yaw_deg);
void actor_jump(Actor *actor, double speed);
void actor_push(Actor *actor, Vec3 velocity);
void actor_launch(Actor *actor, Vec3 velocity);

/* Takes over the reference. It follows the route until it has arrived, or is moved or placed. */
void actor_follow(Actor *actor, Route *route);

/* The step calls these before and after a walker's move. */
void actor_steer(Actor *actor);
void actor_check_progress(Actor *actor);

/* Adds what decides the actor's next moves. */
uint64_t hash_actor(uint64_t hash, const Actor *actor);

/* Moves every actor through this tick. Bodies have moved already. */
void actors_advance(World *world);

/* NULL for anything else. */
static inline Actor *as_actor(const Collider *collider) {
    return collider->kind == COLLIDER_ACTOR ? (Actor *)collider : NULL;
}

static inline Capsule actor_capsule(const Actor *actor, Vec3 feet) {
    return physique_capsule(&actor->physique, feet);
}
