/* Queries on a world as it stands. Hits of equal hit_rank go to the earlier collider. */
#pragma once

#include "base/order.h"
#include "index/index.h"
#include "world/collider.h"

/* What a query meets, and where its cost is booked. */
typedef struct {
    Layers layers;
    bool skips_actors;
    const CaromId *ignored;
    size_t ignored_count;

    /* For a query on another thread. NULL books it to the world and its indexes. */
    Tally *own_tally;
    bool is_sorted; /* The ignored ids rise, so that a long list is searched quickly. */
} Filter;

static inline bool filter_ignores(const Filter *filter, const Collider *collider) {
    if (filter->is_sorted && filter->ignored_count > 0)
        return bsearch(&collider->id, filter->ignored, filter->ignored_count, sizeof(CaromId),
                       compare_uint64);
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
static inline void book_work(Tally *world_tally, Index *index, Tally work) {
    world_tally->cells_visited += work.cells_visited;
    world_tally->triangle_tests += work.triangle_tests;
    if (index) tally_add(index_tally(index), work);
}

/* The rest is shared with batch.c. */

/* The order of hits. It is that of an index within its own mesh, so that merging bodies changes no
 * answer. A plumb line's hits have no fraction, except on a tilted shape. */
static inline bool comes_before(const Hit *a, const Collider *a_owner, const Hit *b,
                                const Collider *b_owner, bool ground) {
    bool by_distance = ground && (a->fraction == 0 || b->fraction == 0);
    uint64_t a_rank = hit_rank(by_distance ? a->distance : a->fraction);
    uint64_t b_rank = hit_rank(by_distance ? b->distance : b->fraction);
    if (a_rank != b_rank) return a_rank < b_rank;
    if (a->start_solid != b->start_solid) return a->start_solid;
    if (hit_rank(a->depth) != hit_rank(b->depth)) return a->depth > b->depth;
    return a_owner != b_owner ? a_owner->serial < b_owner->serial : a->triangle < b->triangle;
}

/* Whether the boxes touch, give or take far more than any test forgives. */
static inline bool nearly_touches(Box a, Box b) {
    return box_touches(
        box_padded(a, vec3_splat(1e-6 + 0x1p-32 * (box_magnitude(a) + box_magnitude(b)))), b);
}

/* A group cannot leave out one of its members for one query, which must then do without groups. */
bool filter_ignores_grouped(const World *world, const Filter *filter);

/* Walks the trees of the bodies and the actors that the filter meets. It sets the probe's layers.
 */
void walk_solids(World *world, const Filter *filter, BoxProbe *probe, bool skips_grouped);

/* From the point to below everything. */
Segment world_plumb_line(const World *world, Vec3 point, bool front_only);

/* Improves on `first`, whose collider is NULL for no hit, by what the trees hold. */
void world_ask_trees(World *world, const Filter *filter, const Segment *segment, bool ground,
                     bool skips_grouped, WorldHit *first);
