/* The first collider that a bullet meets along one arc. */
#pragma once

#include "bullets/context.h"

typedef struct {
    const StepContext *step;
    Bullet *bullet;
    ArcQuery query;     /* In the world's coordinates. */
    double start;       /* The world time at which the arc begins, */
    double distance;    /* and how far the bullet has flown by then. */
    bool still, moving; /* Which colliders to look at. In a rehearsal all are still. */
    bool spares_owner;
    double proximity; /* Actors other than the owner are met so much further out. */

    Contact first;
    bool is_fuse; /* The first is an actor that was met by `proximity`. */
} ContactSearch;

/* Looks through the world, less what the bullet ignores or is passing through. */
void search_world(ContactSearch *search);

/* Looks only at what the bullet's countdown foresaw: one triangle, or one actor. */
void search_foreseen(ContactSearch *search, Collider *foreseen);

void search_collider(ContactSearch *search, Collider *collider);
