/* An upright capsule that walks. Its placement is its feet. */
#pragma once

#include "actors/gait.h"
#include "geometry/sweep.h"
#include "world/collider.h"

enum { ACTOR_LIMIT = 100000 };

typedef struct {
    double radius, height, step_height, max_slope_deg;
    double speed, jump_speed, yaw_deg, gravity_scale;
    bool kinematic;
    Layers layers;
} ActorDef;

typedef struct {
    Collider collider;
    ActorDef def;
    Physique physique;
    Vec3 wanted_velocity;
    Gait gait;
} Actor;

/* The world owns the actor: retain its collider to keep it past its removal. */
Actor *actor_add(World *world, const ActorDef *def, Vec3 feet, const char *name, Error *error);

/* These do nothing to an actor that was removed, and the last three nothing to a kinematic one. */
void actor_move(Actor *actor, Vec3 velocity);
void actor_place(World *world, Actor *actor, Vec3 feet);
void actor_jump(Actor *actor, double speed);
void actor_push(Actor *actor, Vec3 velocity);
void actor_launch(Actor *actor, Vec3 velocity);

/* NULL if none has that serial. */
Collider *living_collider(const World *world, uint64_t serial);

/* Adds what decides the actor's next moves. */
uint64_t hash_actor(uint64_t hash, const Actor *actor);

/* Moves every actor through this tick. Bodies have moved already. */
void actors_advance(World *world);

/* NULL for a body. */
static inline Actor *as_actor(const Collider *collider) {
    return collider->kind == COLLIDER_ACTOR ? (Actor *)collider : NULL;
}

static inline Capsule actor_capsule(const Actor *actor, Vec3 feet) {
    return physique_capsule(&actor->physique, feet);
}
