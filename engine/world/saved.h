/* Saving and restoring a world's colliders, at a cost that follows what has changed and not the
 * size of the map.
 *
 * A baseline is a copy of every collider, which many snapshots share. The world lists the
 * colliders that have been touched since its baseline, and a snapshot copies only those. */
#pragma once

#include "world/collider.h"

/* Copies of colliders, one after another. Each holds a reference to its original. */
typedef struct {
    ColliderList originals;
    unsigned char *states;
    size_t bytes;
} ColliderCopies;

typedef struct {
    Baseline *baseline;
    ColliderCopies changes;
    uint64_t last_serial;
    uint32_t edit_count;
    double lowest;
} SavedColliders;

/* Whatever changes a collider calls this, except that actors are always taken to have changed. */
void collider_mark_unsaved(Collider *collider);

/* Each is false when memory runs out, and then changes nothing. */
bool colliders_save(World *world, SavedColliders *saved);
bool colliders_restore(World *world, const SavedColliders *saved);

void saved_colliders_free(SavedColliders *saved);

/* The next snapshot makes a new one. */
void colliders_drop_baseline(Colliders *all);
