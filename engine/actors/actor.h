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
    double slope_cosine; /* The least Y that the normal of a slope it walks on may have. */
    Vec3 wanted_velocity;
    Gait gait;
} Actor;

/* The world owns the actor: retain its collider to keep it past its removal. */
Actor *actor_add(World *world, const ActorDef *def, Vec3 feet, const char *name, Error *error);

/* These do nothing to an actor that was removed, and the last two nothing to a kinematic one. */
void actor_move(Actor *actor, Vec3 velocity);
void actor_place(World *world, Actor *actor, Vec3 feet);
void actor_jump(Actor *actor, double speed);
void actor_push(Actor *actor, Vec3 velocity);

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
    double half_height = actor->def.height / 2;
    return (Capsule){vec3_add(feet, vec3(0, half_height, 0)),
                     vec3(0, half_height - actor->def.radius, 0), actor->def.radius};
}
