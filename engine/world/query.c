#include "world/query.h"

#include "world/world.h"

static inline Tally *tally_of(World *world, const Filter *filter) {
    return filter->own_tally ? filter->own_tally : &world->tally;
}

static inline void book(World *world, const Filter *filter, const Shape *shape, Tally work) {
    book_work(tally_of(world, filter), filter->own_tally ? NULL : shape->index, work);
}

bool filter_ignores_grouped(const World *world, const Filter *filter) {
    for (size_t i = 0; i < filter->ignored_count; i++) {
        const Collider *collider = collider_by_id(world, filter->ignored[i]);
        if (collider && collider->entry.grouped) return true;
    }
    return false;
}

void walk_solids(World *world, const Filter *filter, BoxProbe *probe, bool skips_grouped) {
    probe->layers[0] = probe->layers[1] = filter->layers;
    box_tree_walk_some(&world->colliders.trees[COLLIDER_BODY], probe, skips_grouped);
    if (!filter->skips_actors) box_tree_walk(&world->colliders.trees[COLLIDER_ACTOR], probe);
}

/* ---- Queries that answer with one hit ---- */

#define QUERY_INLINE static inline __attribute__((always_inline))

typedef enum { ASK_RAY, ASK_BLOCKED, ASK_SWEEP, ASK_GROUND } QueryKind;

/* A plumb line has no end, so it is asked as a segment that reaches below everything. */
typedef struct {
    QueryKind kind;
    const Segment *segment;
    const Sweep *sweep; /* In place of the segment. */
} Question;

QUERY_INLINE bool ask_shape(Question question, PosedShape posed, Tally *work, Hit *hit) {
    switch (question.kind) {
    case ASK_RAY:
        return shape_raycast(posed, question.segment, work, hit);
    case ASK_BLOCKED:
        return shape_blocks(posed, question.segment, work, hit);
    case ASK_SWEEP:
        return shape_sweep(posed, question.sweep, work, hit);
    case ASK_GROUND:
        return shape_ground(posed, question.segment, work, hit);
    }
    return false;
}

/* The fraction of the way beyond which nothing matters, given the first hit so far. */
QUERY_INLINE double limit_of(Question question, const WorldHit *first) {
    if (!first->collider) return 1;
    if (question.kind == ASK_BLOCKED) return -1;
    if (question.kind != ASK_GROUND) return first->hit.fraction * HIT_RANK_SLACK;
    return first->hit.distance / (question.segment->from.y - question.segment->to.y) *
           HIT_RANK_SLACK;
}

QUERY_INLINE BoxProbe probe_for(Question question) {
    const Sweep *sweep = question.sweep;
    if (question.kind != ASK_SWEEP)
        return (BoxProbe){.from = question.segment->from, .to = question.segment->to};
    return (BoxProbe){
        .from = sweep->shape.center, .to = sweep->to, .reach = capsule_reach(&sweep->shape)};
}

QUERY_INLINE void keep_first(Question question, const WorldHit *hit, WorldHit *first) {
    if (!first->collider || comes_before(&hit->hit, hit->collider, &first->hit, first->collider,
                                         question.kind == ASK_GROUND))
        *first = *hit;
}

QUERY_INLINE bool may_reach(Question question, const WorldHit *first, Box box) {
    BoxProbe way = probe_for(question);
    double limit = limit_of(question, first);
    return limit >= 0 &&
           nearly_touches(
               box_padded(box_between(way.from, vec3_lerp(way.from, way.to, limit)), way.reach),
               box);
}

QUERY_INLINE bool ask_group(World *world, const Filter *filter, const BodyGroup *group,
                            Question question, WorldHit *hit) {
    Tally work = {0};
    bool is_plain_ray =
        question.kind == ASK_RAY && group->key.slack == 0; /* It is at the origin. */
    bool found = is_plain_ray
                     ? index_raycast(group->stance.shape->index, question.segment, &work, &hit->hit)
                     : ask_shape(question, group_shape(group), &work, &hit->hit);
    if (found) hit->collider = group_owner(group, &hit->hit.triangle);
    book(world, filter, group->stance.shape, work);
    return found;
}

static void ask_smaller_groups(World *world, const Filter *filter, const Question *question,
                               WorldHit *first) {
    const BodyGroups *all = &world->colliders.groups;
    for (size_t i = 1; i < all->count; i++) {
        WorldHit hit;
        if (group_is_on(all->groups[i], filter->layers) &&
            may_reach(*question, first, all->groups[i]->box) &&
            ask_group(world, filter, all->groups[i], *question, &hit))
            keep_first(*question, &hit, first);
    }
}

/* The largest group is seldom out of reach, and its hit is written in place. */
QUERY_INLINE void ask_groups(World *world, const Filter *filter, Question question,
                             WorldHit *first) {
    const BodyGroups *all = &world->colliders.groups;
    if (all->count > 0 && group_is_on(all->groups[0], filter->layers))
        ask_group(world, filter, all->groups[0], question, first);
    if (all->count > 1)
        ask_smaller_groups(world, filter,
                           &(Question){question.kind, question.segment, question.sweep}, first);
}

typedef struct {
    BoxProbe probe;
    World *world;
    const Filter *filter;
    Question question;
    WorldHit *first;
} FirstHitWalk;

static void visit_for_first(BoxProbe *probe, BoxEntry *entry) {
    FirstHitWalk *walk = (FirstHitWalk *)probe;
    WorldHit hit;
    hit.collider = collider_of(entry);
    if (filter_ignores(walk->filter, hit.collider)) return;
    Tally work = {0};
    if (ask_shape(walk->question, collider_shape(hit.collider), &work, &hit.hit)) {
        keep_first(walk->question, &hit, walk->first);
        probe->limit = limit_of(walk->question, walk->first);
    }
    book(walk->world, walk->filter, hit.collider->shape, work);
}

static void ask_trees(World *world, const Filter *filter, const Question *question,
                      bool skips_grouped, WorldHit *first) {
    FirstHitWalk walk = {probe_for(*question), world, filter, *question, first};
    walk.probe.limit = limit_of(*question, first);
    walk.probe.visit = visit_for_first;
    walk_solids(world, filter, &walk.probe, skips_grouped);
}

QUERY_INLINE bool ask_world(World *world, const Filter *filter, Question question,
                            WorldHit *first) {
    const Colliders *all = &world->colliders;
    if (all->groups.is_due && !filter->own_tally) groups_advance(world, 0);
    tally_of(world, filter)->queries++;
    first->collider = NULL;
    bool uses_groups = !filter->ignored_count || !filter_ignores_grouped(world, filter);
    if (uses_groups) ask_groups(world, filter, question, first);
    Layers layers = filter->layers;
    if (box_tree_may_hold(&all->trees[COLLIDER_BODY], layers, layers, uses_groups) ||
        box_tree_may_hold(&all->trees[COLLIDER_ACTOR], layers, layers, false))
        ask_trees(world, filter, &(Question){question.kind, question.segment, question.sweep},
                  uses_groups, first);
    return first->collider;
}

bool world_raycast(World *world, const Filter *filter, const Segment *segment, WorldHit *first) {
    return ask_world(world, filter, (Question){ASK_RAY, segment, NULL}, first);
}

bool world_blocked(World *world, const Filter *filter, const Segment *segment) {
    WorldHit any;
    return ask_world(world, filter, (Question){ASK_BLOCKED, segment, NULL}, &any);
}

bool world_sweep(World *world, const Filter *filter, const Sweep *sweep, WorldHit *first) {
    return ask_world(world, filter, (Question){ASK_SWEEP, NULL, sweep}, first);
}

Segment world_plumb_line(const World *world, Vec3 point, bool front_only) {
    return (Segment){point, vec3(point.x, lesser(point.y, world->colliders.lowest) - 1, point.z),
                     front_only, 0};
}

bool world_ground(World *world, const Filter *filter, Vec3 point, bool front_only,
                  WorldHit *first) {
    Segment down = world_plumb_line(world, point, front_only);
    bool found = ask_world(world, filter, (Question){ASK_GROUND, &down, NULL}, first);
    first->hit.fraction = 0;
    return found;
}

void world_ask_trees(World *world, const Filter *filter, const Segment *segment, bool ground,
                     bool skips_grouped, WorldHit *first) {
    ask_trees(world, filter, &(Question){ground ? ASK_GROUND : ASK_RAY, segment, NULL},
              skips_grouped, first);
}

/* ---- Queries that answer with a list. They ask each body's own index. ---- */

typedef struct {
    BoxProbe probe;
    World *world;
    const Filter *filter;
    const Segment *segment;
    void *list;
    bool out_of_memory;
} ListWalk;

static void list_crossings(BoxProbe *probe, BoxEntry *entry) {
    ListWalk *walk = (ListWalk *)probe;
    Collider *collider = collider_of(entry);
    if (filter_ignores(walk->filter, collider)) return;
    HitList own = {0};
    Tally work = {0};
    walk->out_of_memory |= !shape_raycast_all(collider_shape(collider), walk->segment, &work, &own);
    book(walk->world, walk->filter, collider->shape, work);
    for (size_t i = 0; i < own.count; i++)
        walk->out_of_memory |=
            !ARRAY_PUSH((WorldHitList *)walk->list, (WorldHit){own.items[i], collider});
    ARRAY_FREE(&own);
}

static int compare_hits(const void *left, const void *right) {
    const WorldHit *a = left, *b = right;
    return comes_before(&b->hit, b->collider, &a->hit, a->collider, false) -
           comes_before(&a->hit, a->collider, &b->hit, b->collider, false);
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
    ListWalk walk = {
        {.from = segment->from, .to = segment->to, .limit = 1, .visit = list_crossings},
        world,
        filter,
        segment,
        hits,
        false};
    tally_of(world, filter)->queries++;
    walk_solids(world, filter, &walk.probe, false);
    if (walk.out_of_memory) return false;
    size_t count = hits->count;
    if (count > 1) qsort(hits->items, count, sizeof *hits->items, compare_hits);
    hits->count = 0;
    for (size_t i = 0; i < count; i++)
        if (!is_seam_again(hits, &hits->items[i])) hits->items[hits->count++] = hits->items[i];
    return true;
}

static void list_collider(BoxProbe *probe, BoxEntry *entry) {
    ListWalk *walk = (ListWalk *)probe;
    if (filter_ignores(walk->filter, collider_of(entry))) return;
    walk->out_of_memory |= !ARRAY_PUSH((ColliderList *)walk->list, collider_of(entry));
}

static int compare_serials(const void *left, const void *right) {
    const Collider *const *a = left, *const *b = right;
    return ((*a)->serial > (*b)->serial) - ((*a)->serial < (*b)->serial);
}

bool world_colliders_near(World *world, const Filter *filter, Box box, ColliderList *found) {
    Vec3 center = box_center(box), reach = vec3_scale(box_size(box), 0.5);
    ListWalk walk = {
        {.from = center, .to = center, .reach = reach, .limit = 1, .visit = list_collider},
        world,
        filter,
        NULL,
        found,
        false};
    walk_solids(world, filter, &walk.probe, false);
    if (found->count > 1) qsort(found->items, found->count, sizeof *found->items, compare_serials);
    return !walk.out_of_memory;
}

/* The shape is the capsule if there is one, and otherwise the box. */
static bool overlap(World *world, const Filter *filter, Box box, const Capsule *capsule,
                    OverlapList *found) {
    tally_of(world, filter)->queries++;
    ColliderList near = {0};
    TriangleList touched = {0};
    bool fits = world_colliders_near(world, filter, box, &near);
    for (size_t i = 0; fits && i < near.count; i++) {
        Collider *collider = near.items[i];
        Tally work = {0};
        touched.count = 0;
        fits = capsule ? shape_overlap_capsule(collider_shape(collider), capsule, &work, &touched)
                       : shape_overlap_box(collider_shape(collider), box, &work, &touched);
        book(world, filter, collider->shape, work);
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
