/* A mesh in a world. */
#pragma once

#include "index/index.h"
#include "world/collider.h"

enum { BODY_LIMIT = 1000000 };

typedef struct {
    Collider collider;
    Index *index;
    char *material; /* Replaces the mesh's own. May be NULL. */
    Vec3 rotation_deg, velocity, pivot;
    bool *closed; /* Which triangles bound a solid. NULL until a bullet first asks. */
} Body;

typedef struct {
    Index *index;
    Layers layers;
    const char *name, *material; /* Either may be NULL. */
    Vec3 position, rotation_deg, pivot;
} BodyDef;

/* The world owns the body: retain its collider to keep it past its removal. */
Body *body_add(World *world, const BodyDef *def, Error *error);

void body_place(World *world, Body *body, Vec3 position, Vec3 rotation_deg);

/* The velocity holds until it is changed. */
void body_move(World *world, Body *body, Vec3 velocity);

/* `index` is over the same mesh. */
void body_set_index(Body *body, Index *index);

/* NULL if the triangle has none. */
const char *body_material(const Body *body, uint32_t triangle);

/* Moves every body that has a velocity through this tick. */
void bodies_advance(World *world);

/* NULL for an actor. */
static inline Body *as_body(const Collider *collider) {
    return collider->kind == COLLIDER_BODY ? (Body *)collider : NULL;
}
