/* Queries on a world as it stands. Hits of equal hit_rank go to the earlier collider. */
#pragma once

#include "index/index.h"
#include "world/collider.h"

/* What a query meets, and where its cost is booked. */
typedef struct {
    Layers layers;
    bool skips_actors;
    const CaromId *ignored;
    size_t ignored_count;
    Tally
        *own_tally; /* For a query on another thread. NULL books it to the world and its indexes. */
} Filter;

static inline bool filter_ignores(const Filter *filter, const Collider *collider) {
    for (size_t i = 0; i < filter->ignored_count; i++)
        if (filter->ignored[i] == collider->id) return true;
    return false;
}

typedef struct {
    Hit hit;
    Collider *collider;
} WorldHit;

typedef struct {
    Collider *collider;
    uint32_t triangle; /* Or the number of a part. */
} Overlap;

typedef ARRAY(WorldHit) WorldHitList;
typedef ARRAY(Overlap) OverlapList;

bool world_raycast(World *world, const Filter *filter, const Segment *segment, WorldHit *first);
bool world_blocked(World *world, const Filter *filter, const Segment *segment);
bool world_sweep(World *world, const Filter *filter, const Sweep *sweep, WorldHit *first);
bool world_ground(World *world, const Filter *filter, Vec3 point, bool front_only, WorldHit *first);

/* The rest fill an empty list, and are false when memory runs out. */

/* Nearest first. A crossing on an edge that two bodies share counts once. */
bool world_raycast_all(World *world, const Filter *filter, const Segment *segment,
                       WorldHitList *hits);

/* By collider, oldest first, and then by triangle. */
bool world_overlap_box(World *world, const Filter *filter, Box box, OverlapList *found);
bool world_overlap_capsule(World *world, const Filter *filter, const Capsule *capsule,
                           OverlapList *found);

/* Every collider whose box may touch that box, oldest first. This is not counted as a query. */
bool world_colliders_near(World *world, const Filter *filter, Box box, ColliderList *found);

/* Adds the work of one query on a body's index to the world's tally and to the index's. */
void book_work(Tally *world_tally, Index *index, Tally work);
