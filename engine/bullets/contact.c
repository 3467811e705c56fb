#include "bullets/contact.h"

#include "bullets/piercing.h"
#include "world/query.h"
#include "world/spin.h"

/* The search as one collider sees it: in its coordinates, with it standing still. */
typedef struct {
    ContactSearch *search;
    Collider *collider;
    const Stance *stance;
    Stance room;
    ArcQuery query;
    double delay; /* From the start of the bullet's arc to the start of this one. */
} View;

/* The query is left in the world's coordinates. */
static void view_begin(View *view, ContactSearch *search, Collider *collider) {
    view->search = search;
    view->collider = collider;
    view->query = search->query;
    view->delay = 0;
    /* A mover's movement holds for this tick only, so its arc cannot reach back any further. */
    if (step_sees_moving(search->step, collider)) {
        view->delay = view->query.begin;
        view->query.arc = arc_from(&view->query.arc, view->delay);
        view->query.begin = 0;
        view->query.end -= view->delay;
    }
    view->stance = step_sight(search->step, collider, search->start + view->delay, &view->room);
}

static inline bool sees_as_the_world(const View *view) {
    return is_at_origin(&view->stance->pose) && is_still(&view->stance->movement);
}

static void view_localize(View *view) {
    const Contact *first = &view->search->first;
    if (first->collider)
        view->query.end = lesser(view->query.end, first->at.time * HIT_RANK_SLACK - view->delay);
    if (sees_as_the_world(view)) return;
    const Pose *pose = &view->stance->pose;
    const Movement *movement = &view->stance->movement;
    Arc *arc = &view->query.arc;
    *arc = (Arc){point_to_local(pose, arc->origin),
                 direction_to_local(pose, vec3_sub(arc->velocity, movement->velocity)),
                 direction_to_local(pose, vec3_sub(arc->acceleration, movement->acceleration))};
}

static bool beats(const Contact *first, const Collider *collider, double time) {
    if (!first->collider) return true;
    uint64_t rank = hit_rank(time), first_rank = hit_rank(first->at.time);
    return rank != first_rank ? rank < first_rank : collider->serial < first->collider->serial;
}

/* `at` is in the world's coordinates, and on the view's clock. */
static void offer(const View *view, ArcContact at, bool is_fuse) {
    at.time += view->delay;
    if (!beats(&view->search->first, view->collider, at.time)) return;
    view->search->first = (Contact){view->collider, at};
    view->search->is_fuse = is_fuse;
}

static void offer_local(const View *view, ArcContact at, bool is_fuse) {
    if (!sees_as_the_world(view)) {
        const Stance *stance = view->stance;
        at.point = vec3_add(point_to_world(&stance->pose, at.point),
                            movement_shift(&stance->movement, at.time));
        at.normal = direction_to_world(&stance->pose, at.normal);
    }
    offer(view, at, is_fuse);
}

static void search_mesh(View *view) {
    const Stance *stance = view->stance;
    Index *index = stance->shape->index;
    Tally work = {0};
    ArcContact at;
    if (is_spinning(&stance->movement)) {
        if (arc_meets_spinning(index, &stance->pose, &stance->movement, &view->query, &work, &at))
            offer(view, at, false);
    } else {
        view_localize(view);
        if (index_arc(index, &view->query, &work, &at)) offer_local(view, at, false);
    }
    step_count_work(view->search->step, index, work);
}

/* A bullet that is on its way out of an actor meets no part from within another. Nor does it meet
 * its owner's shield or arm before it has flown as far as the owner is large. */
static bool is_on_its_way_out(const View *view, uint32_t part, double time) {
    const Shape *shape = view->stance->shape;
    const ContactSearch *search = view->search;
    if (shape->part_count == 1 && !shape->parts[0].name) return false;
    if (view->collider == search->bullet->owner && search->bullet->bounces == 0 &&
        search->distance + arc_length(&search->query.arc, view->delay + time) <
            vec3_length(box_size(shape->bounds)))
        return true;
    Vec3 center = arc_position(&view->query.arc, time);
    for (uint32_t other = 0; other < shape->part_count; other++)
        if (other != part &&
            primitive_clearance(&shape->parts[other].solid, center, view->query.radius) < 0)
            return true;
    return false;
}

static bool meets_part(const View *view, uint32_t part, bool from_outside_only, ArcContact *at) {
    const Primitive *solid = &view->stance->shape->parts[part].solid;
    if (!from_outside_only) return arc_meets_primitive(&view->query, solid, at);
    ArcQuery query = view->query;
    for (; arc_enters_primitive(&query, solid, at); query.begin = nextafter(at->time, INFINITY))
        if (!is_on_its_way_out(view, part, at->time)) return true;
    return false;
}

static void search_parts(View *view, bool from_outside_only, double proximity) {
    const Shape *shape = view->stance->shape;
    view->query.radius += proximity;
    view_localize(view);
    const ArcQuery *query = &view->query;
    Vec3 reach = vec3_splat(arc_reach(query) + ARC_SKIN);
    double begin = query->begin, end = query->end;
    if (!arc_clip(&query->arc, box_padded(shape->bounds, reach), &begin, &end)) return;
    Box swept = box_padded(arc_bounds(&query->arc, begin, end), reach);
    ArcContact first = {.time = INFINITY}, at;
    for (uint32_t part = 0; part < shape->part_count; part++) {
        if (!box_touches(swept, shape->parts[part].solid.bounds) ||
            !meets_part(view, part, from_outside_only, &at) || at.time >= first.time)
            continue;
        first = at;
        first.triangle = part;
    }
    if (first.time < INFINITY) offer_local(view, first, proximity > 0);
}

void search_collider(ContactSearch *search, Collider *collider) {
    View view;
    view_begin(&view, search, collider);
    if (view.stance->shape->index)
        search_mesh(&view);
    else
        search_parts(&view, false, 0);
}

/* An actor that the bullet started in, or chose to ignore, can be hit again from outside. */
static void search_unless_passing(ContactSearch *search, Collider *collider) {
    const Passage *passage = passage_through(search->bullet, collider);
    if (collider->shape->index) {
        if (!passage) search_collider(search, collider);
        return;
    }
    if (passage && passage->pierced) return;
    bool is_lenient = passage || collider == search->bullet->owner;
    View view;
    view_begin(&view, search, collider);
    search_parts(&view, is_lenient && !search->query.any_touch, is_lenient ? 0 : search->proximity);
}

void search_foreseen(ContactSearch *search, Collider *foreseen) {
    if (!foreseen->shape->index) {
        search_unless_passing(search, foreseen);
        return;
    }
    View view;
    view_begin(&view, search, foreseen);
    view_localize(&view);
    Index *index = foreseen->shape->index;
    Triangle triangle = mesh_triangle(index_mesh(index), search->bullet->foreseen_triangle);
    step_count_work(search->step, index, (Tally){.triangle_tests = 1});
    ArcContact at;
    if (!arc_meets_triangle(&view.query, &triangle, &at)) return;
    at.triangle = search->bullet->foreseen_triangle;
    offer_local(&view, at, false);
}

static bool is_wanted(const ContactSearch *search, const Collider *collider) {
    const Bullet *bullet = search->bullet;
    if (search->spares_owner && collider == bullet->owner) return false;
    for (size_t i = 0; bullet->extras && i < bullet->extras->ignored.count; i++)
        if (bullet->extras->ignored.items[i] == collider->id) return false;
    return search->step->is_rehearsal || collider->stance.present;
}

/* A group cannot leave out one of its members, so such a bullet asks each body for itself. */
static bool avoids_a_grouped_body(const ContactSearch *search) {
    const Extras *extras = search->bullet->extras;
    if (!extras) return false;
    const World *world = search->step->world;
    for (size_t i = 0; i < extras->passages.count; i++) {
        const Collider *collider = collider_by_id(world, extras->passages.items[i].collider);
        if (collider && collider->entry.grouped) return true;
    }
    return filter_ignores_grouped(
        world, &(Filter){.ignored = extras->ignored.items, .ignored_count = extras->ignored.count});
}

static void search_group(ContactSearch *search, const BodyGroup *group) {
    View view;
    view.search = search;
    view.stance = &group->stance;
    view.query = search->query;
    view.delay = 0;
    view_localize(&view);
    Index *index = group->stance.shape->index;
    Tally work = {0};
    ArcContact at;
    if (index_arc(index, &view.query, &work, &at)) {
        view.collider = group_owner(group, &at.triangle);
        offer_local(&view, at, false);
    }
    step_count_work(search->step, index, work);
}

/* The largest is seldom out of reach. */
static void search_groups(ContactSearch *search) {
    const BodyGroups *all = &search->step->world->colliders.groups;
    const ArcQuery *query = &search->query;
    for (size_t i = 0; i < all->count; i++) {
        const BodyGroup *group = all->groups[i];
        if (group_is_on(group, search->bullet->rules->values.layers) &&
            (i == 0 || nearly_touches(box_padded(arc_bounds(&query->arc, query->begin, query->end),
                                                 vec3_splat(arc_reach(query))),
                                      group->box)))
            search_group(search, group);
    }
}

/* A chord of the arc, on its way through a tree of colliders. */
typedef struct {
    BoxProbe probe;
    ContactSearch *search;
} Chord;

/* The fraction of the search beyond which nothing matters any more. */
static double limit_of(const ContactSearch *search) {
    const ArcQuery *query = &search->query;
    if (!search->first.collider || query->end <= query->begin) return 1;
    return lesser(1, 1e-6 + (search->first.at.time - query->begin) / (query->end - query->begin));
}

static void visit(BoxProbe *probe, BoxEntry *entry) {
    ContactSearch *search = ((Chord *)probe)->search;
    Collider *collider = collider_of(entry);
    if (is_wanted(search, collider)) search_unless_passing(search, collider);
    probe->limit = limit_of(search);
}

/* `layers` are those wanted of what stands still, and of what moves. */
static void walk_chord(ContactSearch *search, const Layers layers[2], bool skips_grouped) {
    const ArcQuery *query = &search->query;
    Chord chord = {
        .probe = {.from = arc_position(&query->arc, query->begin),
                  .to = arc_position(&query->arc, query->end),
                  .reach = vec3_add(arc_sag(&query->arc, query->end - query->begin),
                                    vec3_splat(arc_reach(query))),
                  .layers = {layers[0], layers[1]},
                  .limit = limit_of(search),
                  .visit = visit},
        .search = search,
    };
    BoxTree *trees = search->step->world->colliders.trees;
    box_tree_walk_some(&trees[COLLIDER_BODY], &chord.probe, skips_grouped);
    chord.probe.reach = vec3_add(chord.probe.reach, vec3_splat(search->proximity));
    box_tree_walk(&trees[COLLIDER_ACTOR], &chord.probe);
}

/* One chord of a long lob sags over much of the map. That is cheaper than several chords only
 * while there are few colliders to visit in vain. A search among movers is never cut, since their
 * answers depend on where it begins and ends. */
static int chords_for(const ContactSearch *search, bool skips_grouped) {
    enum { FEW_COLLIDERS = 8, MOST_CHORDS = 16 };
    const Colliders *all = &search->step->world->colliders;
    size_t bodies =
        all->living[COLLIDER_BODY].count - (skips_grouped ? all->groups.shown_members : 0);
    if (search->moving || bodies <= FEW_COLLIDERS) return 1;
    const ArcQuery *query = &search->query;
    double sag = vec3_magnitude(arc_sag(&query->arc, query->end - query->begin));
    return 1 + (int)lesser(sqrt(sag / 2), MOST_CHORDS - 1);
}

static void search_trees(ContactSearch *search, bool skips_grouped) {
    const BoxTree *trees = search->step->world->colliders.trees;
    Layers wanted = search->bullet->rules->values.layers;
    bool wants_movers = search->step->is_rehearsal ? search->still : search->moving;
    const Layers layers[2] = {search->still ? wanted : 0, wants_movers ? wanted : 0};
    if (!box_tree_may_hold(&trees[COLLIDER_BODY], layers[0], layers[1], skips_grouped) &&
        !box_tree_may_hold(&trees[COLLIDER_ACTOR], layers[0], layers[1], false))
        return;
    ArcQuery *query = &search->query;
    Span whole = {query->begin, query->end};
    int chords = chords_for(search, skips_grouped);
    for (int i = 1; i <= chords; i++) {
        query->end = i == chords ? whole.end : whole.begin + (whole.end - whole.begin) * i / chords;
        walk_chord(search, layers, skips_grouped);
        if (search->first.collider && search->first.at.time * HIT_RANK_SLACK < query->end) break;
        query->begin = query->end;
    }
    query->begin = whole.begin;
    query->end = whole.end;
}

void search_world(ContactSearch *search) {
    if (search->still) step_count_query(search->step, search->bullet);
    bool uses_groups = search->still && !avoids_a_grouped_body(search);
    if (uses_groups) search_groups(search);
    search_trees(search, uses_groups);
}
