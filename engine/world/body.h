/* A mesh in a world, which stands or moves as it is told. */
#pragma once

#include "world/collider.h"

enum { BODY_LIMIT = 1000000 };

typedef struct {
    Collider collider;
    Movement movement; /* Holds until it is changed. */
    Vec3 rotation_deg; /* As it was placed. It counts until the body has spun. */
    bool has_spun;
} Body;

/* Takes a definition that is valid. */
Body *body_add(World *world, const CaromBodyDef *def, Error *error);

/* With a NULL rotation it keeps its own. */
void body_place(Body *body, Vec3 position, const Vec3 *rotation_deg);
void body_drive(Body *body, Vec3 velocity, Vec3 spin);

/* `index` is over the same mesh. */
void body_set_index(Body *body, Index *index);

Vec3 body_rotation_deg(const Body *body);
uint64_t hash_body(uint64_t hash, const Body *body);

/* Moves every body that has a velocity or a spin through this tick. */
void bodies_advance(World *world);

/* NULL for anything else. */
static inline Body *as_body(const Collider *collider) {
    return collider->kind == COLLIDER_BODY ? (Body *)collider : NULL;
}
