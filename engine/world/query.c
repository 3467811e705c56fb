#include "world/query.h"

#include "world/world.h"

void book_work(Tally *world_tally, Index *index, Tally work) {
    world_tally->cells_visited += work.cells_visited;
    world_tally->triangle_tests += work.triangle_tests;
    if (index) tally_add(index_tally(index), work);
}

/* One query on its way through the world. */
typedef struct Walk Walk;
struct Walk {
    BoxProbe probe;
    World *world;
    const Filter *filter;
    void (*meet)(Walk *walk, Collider *collider, Tally *work);
    const void *question;
    void *answer;
    bool found, out_of_memory;
};

static Tally *tally_of(const Walk *walk) {
    return walk->filter->own_tally ? walk->filter->own_tally : &walk->world->tally;
}

static void visit(BoxProbe *probe, BoxEntry *entry) {
    Walk *walk = (Walk *)probe;
    Collider *collider = collider_of(entry);
    const Filter *filter = walk->filter;
    if (filter_ignores(filter, collider)) return;
    Tally work = {0};
    walk->meet(walk, collider, &work);
    book_work(tally_of(walk), filter->own_tally ? NULL : collider->shape->index, work);
}

/* A lone body's own index turns a query away sooner than the tree would. */
static inline void walk_bodies(Walk *walk) {
    Colliders *all = &walk->world->colliders;
    const ColliderList *bodies = &all->living[COLLIDER_BODY];
    if (bodies->count != 1)
        box_tree_walk(&all->trees[COLLIDER_BODY], &walk->probe);
    else if (bodies->items[0]->entry.layers & walk->filter->layers)
        visit(&walk->probe, &bodies->items[0]->entry);
}

static inline void walk_along(Walk *walk, Vec3 from, Vec3 to, Vec3 reach) {
    walk->probe =
        (BoxProbe){from, to, reach, {walk->filter->layers, walk->filter->layers}, 1, visit};
    walk_bodies(walk);
    if (!walk->filter->skips_actors)
        box_tree_walk(&walk->world->colliders.trees[COLLIDER_ACTOR], &walk->probe);
}

static inline bool ask_along(Walk *walk, Vec3 from, Vec3 to, Vec3 reach) {
    tally_of(walk)->queries++;
    walk_along(walk, from, to, reach);
    return walk->found && !walk->out_of_memory;
}

static bool comes_before(const WorldHit *a, const WorldHit *b) {
    if (hit_comes_before(&a->hit, &b->hit)) return true;
    if (hit_comes_before(&b->hit, &a->hit)) return false;
    if (a->collider != b->collider) return a->collider->serial < b->collider->serial;
    return a->hit.triangle < b->hit.triangle;
}

static void keep_first(Walk *walk, const WorldHit *hit) {
    WorldHit *first = walk->answer;
    if (walk->found && !comes_before(hit, first)) return;
    *first = *hit;
    walk->found = true;
    walk->probe.limit = hit->hit.fraction * HIT_RANK_SLACK;
}

static void meet_ray(Walk *walk, Collider *collider, Tally *work) {
    WorldHit hit;
    hit.collider = collider;
    if (shape_raycast(collider_shape(collider), walk->question, work, &hit.hit))
        keep_first(walk, &hit);
}

bool world_raycast(World *world, const Filter *filter, const Segment *segment, WorldHit *first) {
    Walk walk = {
        .world = world, .filter = filter, .meet = meet_ray, .question = segment, .answer = first};
    return ask_along(&walk, segment->from, segment->to, vec3_splat(0));
}

static void meet_any(Walk *walk, Collider *collider, Tally *work) {
    if (!shape_blocks(collider_shape(collider), walk->question, work)) return;
    walk->found = true;
    walk->probe.limit = -1;
}

bool world_blocked(World *world, const Filter *filter, const Segment *segment) {
    Walk walk = {.world = world, .filter = filter, .meet = meet_any, .question = segment};
    return ask_along(&walk, segment->from, segment->to, vec3_splat(0));
}

static void meet_sweep(Walk *walk, Collider *collider, Tally *work) {
    WorldHit hit;
    hit.collider = collider;
    if (shape_sweep(collider_shape(collider), walk->question, work, &hit.hit))
        keep_first(walk, &hit);
}

bool world_sweep(World *world, const Filter *filter, const Sweep *sweep, WorldHit *first) {
    Walk walk = {
        .world = world, .filter = filter, .meet = meet_sweep, .question = sweep, .answer = first};
    return ask_along(&walk, sweep->shape.center, sweep->to, capsule_reach(&sweep->shape));
}

/* A plumb line has no end, so its hits are ranked on a segment that reaches below everything. */
static void meet_ground(Walk *walk, Collider *collider, Tally *work) {
    const Segment *down = walk->question;
    WorldHit hit;
    hit.collider = collider;
    if (!shape_ground(collider_shape(collider), down, work, &hit.hit)) return;
    hit.hit.fraction = hit.hit.distance / (down->from.y - down->to.y);
    keep_first(walk, &hit);
}

bool world_ground(World *world, const Filter *filter, Vec3 point, bool front_only,
                  WorldHit *first) {
    Segment down = {.from = point, .to = point, .front_only = front_only};
    down.to.y = lesser(point.y, world->colliders.lowest) - 1;
    Walk walk = {
        .world = world, .filter = filter, .meet = meet_ground, .question = &down, .answer = first};
    bool found = ask_along(&walk, down.from, down.to, vec3_splat(0));
    first->hit.fraction = 0;
    return found;
}

static void meet_every_crossing(Walk *walk, Collider *collider, Tally *work) {
    WorldHitList *all = walk->answer;
    HitList own = {0};
    walk->out_of_memory |= !shape_raycast_all(collider_shape(collider), walk->question, work, &own);
    for (size_t i = 0; i < own.count; i++)
        walk->out_of_memory |= !ARRAY_PUSH(all, (WorldHit){own.items[i], collider});
    ARRAY_FREE(&own);
}

static int compare_hits(const void *a, const void *b) {
    return comes_before(b, a) - comes_before(a, b);
}

/* Whether one of the hits that are kept so far is this crossing too, through a seam. */
static bool is_seam_again(const WorldHitList *kept, const WorldHit *hit) {
    double tolerance = 0x1p-42 * (vec3_magnitude(hit->hit.point) + hit->hit.distance);
    for (size_t i = kept->count; i-- > 0;) {
        const WorldHit *other = &kept->items[i];
        if (hit->hit.distance - other->hit.distance > tolerance) break;
        if (other->collider != hit->collider && other->hit.front == hit->hit.front &&
            other->hit.on_edge && hit->hit.on_edge)
            return true;
    }
    return false;
}

bool world_raycast_all(World *world, const Filter *filter, const Segment *segment,
                       WorldHitList *hits) {
    Walk walk = {.world = world,
                 .filter = filter,
                 .meet = meet_every_crossing,
                 .question = segment,
                 .answer = hits,
                 .found = true};
    if (!ask_along(&walk, segment->from, segment->to, vec3_splat(0))) return false;
    size_t count = hits->count;
    if (count > 1) qsort(hits->items, count, sizeof *hits->items, compare_hits);
    hits->count = 0;
    for (size_t i = 0; i < count; i++)
        if (!is_seam_again(hits, &hits->items[i])) hits->items[hits->count++] = hits->items[i];
    return true;
}

static void meet_by_box(Walk *walk, Collider *collider, Tally *work) {
    (void)work;
    walk->out_of_memory |= !ARRAY_PUSH((ColliderList *)walk->answer, collider);
}

static int compare_serials(const void *left, const void *right) {
    const Collider *const *a = left, *const *b = right;
    return ((*a)->serial > (*b)->serial) - ((*a)->serial < (*b)->serial);
}

bool world_colliders_near(World *world, const Filter *filter, Box box, ColliderList *found) {
    Walk walk = {.world = world, .filter = filter, .meet = meet_by_box, .answer = found};
    walk_along(&walk, box_center(box), box_center(box), vec3_scale(box_size(box), 0.5));
    if (found->count > 1) qsort(found->items, found->count, sizeof *found->items, compare_serials);
    return !walk.out_of_memory;
}

/* The shape is the capsule if there is one, and otherwise the box. */
static bool overlap(World *world, const Filter *filter, Box box, const Capsule *capsule,
                    OverlapList *found) {
    world->tally.queries++;
    ColliderList near = {0};
    TriangleList touched = {0};
    bool fits = world_colliders_near(world, filter, box, &near);
    for (size_t i = 0; fits && i < near.count; i++) {
        Collider *collider = near.items[i];
        Tally work = {0};
        touched.count = 0;
        fits = capsule ? shape_overlap_capsule(collider_shape(collider), capsule, &work, &touched)
                       : shape_overlap_box(collider_shape(collider), box, &work, &touched);
        book_work(&world->tally, collider->shape->index, work);
        for (size_t j = 0; fits && j < touched.count; j++)
            fits = ARRAY_PUSH(found, (Overlap){collider, touched.items[j]});
    }
    ARRAY_FREE(&touched);
    ARRAY_FREE(&near);
    return fits;
}

bool world_overlap_box(World *world, const Filter *filter, Box box, OverlapList *found) {
    return overlap(world, filter, box, NULL, found);
}

bool world_overlap_capsule(World *world, const Filter *filter, const Capsule *capsule,
                           OverlapList *found) {
    return overlap(world, filter, capsule_bounds(capsule), capsule, found);
}
