/* What bodies, actors and volumes share: a shape in a pose, on some layers.
 *
 * A collider is counted by reference, so a bullet or a snapshot may keep one that was removed: it
 * is merely no longer `alive`. */
#pragma once

#include "world/box_tree.h"
#include "world/groups.h"

typedef struct World World;

/* Queries and bullets meet the kinds that come before SOLID_KINDS. */
typedef enum {
    COLLIDER_BODY,
    COLLIDER_ACTOR,
    COLLIDER_VOLUME,
    COLLIDER_KINDS,
    SOLID_KINDS = COLLIDER_VOLUME
} ColliderKind;

/* The first member of a Body, an Actor or a Volume. */
typedef struct Collider Collider;
struct Collider {
    Shared shared;
    World *world;
    CaromId id;
    ColliderKind kind;
    uint32_t size; /* Of the whole body, actor or volume. */
    char *name;    /* May be NULL. */
    void *user;
    BoxEntry entry; /* Its layers, and a box around both its pose and its stance. */

    BodyGroup *group; /* May be NULL. It is shown there while `entry.grouped` is set. */
    uint32_t member;

    /* For saved.c. */
    const Collider *saved_copy;
    uint32_t baseline_place;
    bool is_unsaved;

    /* From here to the end of the whole struct is plain data, which a snapshot copies. The only
     * pointers in it are the two shapes and the attachment. */
    uint64_t serial; /* From 1, in order of making. Ties go to the lower. */
    Pose pose;
    Shape *shape;       /* Retained. */
    Shared *attachment; /* Retained: whatever its kind keeps with it. May be NULL. */
    Stance stance;
    uint32_t edit_number; /* The world's count of edits when bullets were last shown one of it. */
    bool alive;
    bool reports; /* Its host wants to hear of its hits, or of what enters it. */
    bool moving;  /* Now, or until lately. Countdowns leave it out. */
    bool stirred; /* It was placed, or told to move, since the last tick's moves. */
    bool edited;  /* It is on the world's list of edits. */
};

typedef ARRAY(Collider *) ColliderList;

typedef struct Baseline Baseline;

/* A world's colliders. The lists have room for all of them, so that no edit can fail. */
typedef struct {
    ColliderList living[COLLIDER_KINDS]; /* Oldest first. */
    BoxTree trees[COLLIDER_KINDS];
    BodyGroups groups;
    ColliderList moving;
    ColliderList edited; /* Since bullets last looked. Retained. */
    uint64_t last_serial;
    uint32_t edit_count;
    double lowest; /* No collider has ever reached below this height. */

    Baseline *baseline;   /* See saved.h. May be NULL. */
    ColliderList unsaved; /* Those that may differ from the baseline. Retained. */
} Colliders;

typedef struct {
    ColliderKind kind;
    size_t size;
    size_t limit;       /* How many of this kind a world holds, */
    const char *plural; /* and what they are called. */
    Shape *shape;       /* Its reference is taken over. NULL if making it has failed. */
    Pose pose;
    Layers layers;
    const char *name;
    void *user;
} ColliderDef;

/* Returns a struct of that size, zeroed but for its collider. The world owns it. */
void *collider_add(World *world, const ColliderDef *def, Error *error);

/* These take a living collider. */
void collider_remove(Collider *collider);
void collider_place(Collider *collider, Pose pose);
void collider_reshape(Collider *collider, Shape *shape); /* Takes over the reference. */

/* Counts it among the movers from the next tick on, for as long as it goes on moving. */
void collider_stir(Collider *collider);

/* Moves it to `end` over the course of this tick. For the step alone, at most once a tick. */
void collider_glide(Collider *collider, Pose end, Movement movement);

/* Each is NULL unless such a collider is alive. */
Collider *collider_by_id(const World *world, CaromId id);
Collider *collider_by_serial(const World *world, uint64_t serial);

/* What stands for a collider in a hash: its place among the living, which unlike its serial does
 * not show what has come and gone. 0 for NULL, or one that was removed. */
uint64_t collider_rank(const Collider *collider);

static inline Collider *collider_of(BoxEntry *entry) {
    return (Collider *)((char *)entry - offsetof(Collider, entry));
}

static inline PosedShape collider_shape(const Collider *collider) {
    return (PosedShape){collider->shape, &collider->pose};
}

static inline Box collider_box(const Collider *collider) {
    return shape_box(collider->shape, &collider->pose);
}

/* Everywhere that bullets see it during this tick. */
Box collider_stance_box(const Collider *collider);

/* The step calls these four in this order: before colliders glide, after that, once bullets have
 * looked at the edits, and after the last event. */
void colliders_begin_moves(World *world);
void colliders_end_moves(World *world);
void colliders_forget_edits(World *world);
void colliders_show_edits(World *world);

/* For saved.c. The first makes room for so many more of a kind. The second takes a collider out
 * and tells no bullet. The third gives it the state of a copy, alive again if that is. */
bool colliders_reserve(Colliders *all, ColliderKind kind, size_t more);
void collider_leave(Collider *collider);
void collider_revert(Collider *collider, const Collider *copy);

/* Does the upkeep that edits have put off. Call it before threads share the world. */
void colliders_refresh(World *world);

uint64_t hash_collider(uint64_t hash, const Collider *collider);
void colliders_free(Colliders *all);
