/* What bodies and actors share: a shape on some layers, at some place.
 *
 * A collider is counted by reference, so a bullet or a script may keep one that was removed: it
 * is merely no longer `alive`. */
#pragma once

#include "world/box_tree.h"
#include "world/placement.h"

typedef struct World World;
typedef struct Collider Collider;

typedef enum { COLLIDER_BODY, COLLIDER_ACTOR, COLLIDER_KINDS } ColliderKind;

/* A collider as bullets see it. While a tick's contacts are handled it stays as it is, which is
 * how a hook's edits reach other bullets only on the next tick. */
typedef struct {
    Placement placement; /* At the start of the tick. */
    Vec3 velocity;       /* Throughout the tick. */
    bool present;
} Stance;

struct Collider {
    size_t references;
    uint64_t serial; /* From 1, in order of creation. Ties go to the lower. */
    ColliderKind kind;
    bool alive;
    bool watches_hits; /* It has an on_hit hook. */
    char *name;        /* May be NULL. */
    Box bounds;        /* In its own coordinates. */
    Placement placement;
    BoxEntry entry; /* Its layers, and a box around both its placement and its stance. */
    void (*free_parts)(Collider *collider); /* May be NULL. */

    Stance stance;
    bool moving;                    /* Now, or until lately. Countdowns leave it out. */
    bool edited;                    /* It is on the world's list of edits. */
    uint64_t first_informed_bullet; /* Bullets from this id on were fired after its last edit. */
};

typedef ARRAY(Collider *) ColliderList;

/* A world's colliders. The lists have room for all of them, so that no edit can fail. */
typedef struct {
    ColliderList living[COLLIDER_KINDS]; /* Oldest first. */
    BoxTree trees[COLLIDER_KINDS];
    ColliderList moving;
    ColliderList
        edited; /* Added, placed, stopped or removed since bullets last looked. Retained. */
    uint32_t edit_count;
    double lowest; /* No collider has ever reached below this height. */
} Colliders;

/* Enters a collider that malloc made, whose kind, bounds, placement and layers are set. The world
 * takes it over, and on failure frees it. */
bool collider_add(World *world, Collider *collider, const char *name, Error *error);

/* These two do nothing to a collider that is already removed. */
void collider_remove(World *world, Collider *collider);
void collider_place(World *world, Collider *collider, Placement placement);

/* Moves it over the course of this tick. For the step alone, at most once a tick. */
void collider_glide(World *world, Collider *collider, Vec3 position, Vec3 velocity);

/* Both accept NULL. */
Collider *collider_retain(Collider *collider);
void collider_release(Collider *collider);

static inline Collider *collider_of(BoxEntry *entry) {
    return (Collider *)((char *)entry - offsetof(Collider, entry));
}

static inline Box collider_box(const Collider *collider) {
    return box_to_world(&collider->placement, collider->bounds);
}

/* Everywhere that bullets see it during this tick. */
Box collider_stance_box(const World *world, const Collider *collider);

/* The step calls these four in this order: before colliders glide, after that, once bullets have
 * looked at the edits, and after the last contact. */
void colliders_begin_moves(World *world);
void colliders_end_moves(World *world);
void colliders_forget_edits(World *world);
void colliders_show_edits(World *world);

void colliders_free(Colliders *colliders);
