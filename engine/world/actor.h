/* An upright capsule that walks. Its placement is its feet. */
#pragma once

#include "geometry/sweep.h"
#include "world/collider.h"

enum { ACTOR_LIMIT = 100000 };

typedef struct {
    double radius, height, step_height, max_slope_deg;
    bool kinematic;
    Layers layers;
} ActorDef;

typedef struct {
    Collider collider;
    ActorDef def;
    Vec3 wanted_velocity;
} Actor;

/* The world owns the actor: retain its collider to keep it past its removal. */
Actor *actor_add(World *world, const ActorDef *def, Vec3 feet, const char *name, Error *error);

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
