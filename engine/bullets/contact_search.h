/* The first collider that a bullet meets along one arc. */
#pragma once

#include "bullets/stage.h"

typedef struct {
    const Stage *stage;
    Bullet *bullet;
    ArcQuery query;     /* In world coordinates. */
    double start;       /* The world time at which the arc begins. */
    bool still, moving; /* Which colliders to look at. On a frozen stage all are still. */
    bool spares_owner;
    bool only_foreseen; /* Of a body, only the triangle that the bullet foresaw is tested. */

    Contact first; /* Its collider is NULL until something is found. */
} ContactSearch;

/* Looks through the world, less what the bullet is passing through. */
void search_world(ContactSearch *search);

/* Looks only at what the bullet foresaw, which while nothing is edited is all that it can meet of
 * what stands still. It counts as a query, except for a "once" bullet that flies straight. */
void search_foreseen(ContactSearch *search);

void search_collider(ContactSearch *search, Collider *collider);
