#include "bullets/contact_search.h"

#include "actors/actor.h"
#include "bullets/passage.h"
#include "world/body.h"
#include "world/world.h"

/* The search as one collider sees it: in its coordinates, with it standing still. */
typedef struct {
    ArcQuery query;
    Sighting sighting;
    double delay; /* From the start of the bullet's arc to the start of this one. */
} View;

static View view_from(const ContactSearch *search, const Collider *collider) {
    View view = {.query = search->query};
    ArcQuery *query = &view.query;
    if (search->first.collider)
        query->end = lesser(query->end, search->first.at.time * HIT_RANK_SLACK);

    /* A mover's velocity holds for this tick only, so its arc cannot reach back any further. */
    if (collider->moving && !search->stage->frozen) {
        view.delay = query->begin;
        query->arc = arc_from(&query->arc, view.delay);
        query->begin = 0;
        query->end -= view.delay;
    }
    view.sighting = stage_sight(search->stage, collider, search->start + view.delay);
    const Placement *placement = &view.sighting.placement;
    query->arc = (Arc){
        point_to_local(placement, query->arc.origin),
        direction_to_local(placement, vec3_sub(query->arc.velocity, view.sighting.velocity)),
        direction_to_local(placement, query->arc.acceleration),
    };
    return view;
}

static bool beats(const Contact *first, const Collider *collider, double time) {
    if (!first->collider) return true;
    uint64_t rank = hit_rank(time), first_rank = hit_rank(first->at.time);
    return rank != first_rank ? rank < first_rank : collider->serial < first->collider->serial;
}

static void offer(ContactSearch *search, Collider *collider, const View *view, ArcContact at) {
    if (!beats(&search->first, collider, at.time + view->delay)) return;
    const Placement *placement = &view->sighting.placement;
    at.point =
        vec3_add_scaled(point_to_world(placement, at.point), view->sighting.velocity, at.time);
    at.normal = direction_to_world(placement, at.normal);
    at.time += view->delay;
    search->first = (Contact){collider, at};
}

static bool meets_triangle(const Body *body, uint32_t number, const ArcQuery *query, Tally *work,
                           ArcContact *at) {
    Triangle triangle = mesh_triangle(index_mesh(body->index), number);
    work->triangle_tests++;
    if (!arc_meets_triangle(query, &triangle, at)) return false;
    at->triangle = number;
    return true;
}

static bool meets_body(const ContactSearch *search, const Body *body, const ArcQuery *query,
                       ArcContact *at) {
    Tally work = {0};
    bool met = search->only_foreseen
                   ? meets_triangle(body, search->bullet->foreseen_triangle, query, &work, at)
                   : index_arc(body->index, query, &work, at);
    stage_count_work(search->stage, body->index, work);
    return met;
}

/* Most maps stand still at the origin, and see the arc just as the world does. */
static bool search_in_place(ContactSearch *search, Collider *collider) {
    if (search->first.collider || collider->moving || !as_body(collider) ||
        !is_at_origin(&collider->placement) || !is_at_origin(&collider->stance.placement))
        return false;
    if (meets_body(search, as_body(collider), &search->query, &search->first.at))
        search->first.collider = collider;
    return true;
}

static void search_shape(ContactSearch *search, Collider *collider, bool from_outside_only) {
    if (search_in_place(search, collider)) return;
    View view = view_from(search, collider);
    ArcContact at;
    bool met;
    if (collider->kind == COLLIDER_BODY) {
        met = meets_body(search, as_body(collider), &view.query, &at);
    } else {
        Capsule capsule = actor_capsule(as_actor(collider), vec3_splat(0));
        met = from_outside_only ? arc_enters_capsule(&view.query, &capsule, &at)
                                : arc_meets_capsule(&view.query, &capsule, &at);
    }
    if (met) offer(search, collider, &view, at);
}

void search_collider(ContactSearch *search, Collider *collider) {
    search_shape(search, collider, false);
}

/* An actor that the bullet started in, or chose to ignore, can be hit again from outside. */
static void search_unless_passing(ContactSearch *search, Collider *collider) {
    const Passage *passage = passage_through(search->bullet, collider);
    if (passage && (passage->pierced || collider->kind == COLLIDER_BODY)) return;
    bool lenient = passage || collider == search->bullet->owner;
    search_shape(search, collider, lenient && !search->query.any_touch);
}

void search_foreseen(ContactSearch *search) {
    Bullet *bullet = search->bullet;
    bool is_trusted =
        bullet->rules->detection == DETECTION_ONCE && vec3_is_zero(search->query.arc.acceleration);
    if (!is_trusted) stage_count_query(search->stage, bullet);
    if (!bullet->foreseen) return;
    search->only_foreseen = true;
    if (bullet->foreseen->kind == COLLIDER_ACTOR)
        search_unless_passing(search, bullet->foreseen);
    else
        search_collider(search, bullet->foreseen);
}

/* A chord of the arc, on its way through a tree of colliders. */
typedef struct {
    BoxProbe probe;
    ContactSearch *search;
} Chord;

static bool is_wanted(const ContactSearch *search, const Collider *collider) {
    if (search->spares_owner && collider == search->bullet->owner) return false;
    const Filter *ignoring = search->stage->ignoring;
    if (ignoring && filter_ignores(ignoring, collider)) return false;
    return search->stage->frozen || collider->stance.present;
}

static void visit(BoxProbe *probe, BoxEntry *entry) {
    ContactSearch *search = ((Chord *)probe)->search;
    Collider *collider = collider_of(entry);
    if (is_wanted(search, collider)) search_unless_passing(search, collider);
    const ArcQuery *query = &search->query;
    if (search->first.collider && query->end > query->begin)
        probe->limit =
            lesser(1, 1e-6 + (search->first.at.time - query->begin) / (query->end - query->begin));
}

static void walk_chord(ContactSearch *search) {
    const ArcQuery *query = &search->query;
    Layers layers = search->bullet->rules->layers;
    bool wants_movers = search->stage->frozen ? search->still : search->moving;
    Chord chord = {
        .probe = {.from = arc_position(&query->arc, query->begin),
                  .to = arc_position(&query->arc, query->end),
                  .reach = vec3_add(arc_sag(&query->arc, query->end - query->begin),
                                    vec3_splat(arc_reach(query))),
                  .layers = {search->still ? layers : 0, wants_movers ? layers : 0},
                  .limit = 1,
                  .visit = visit},
        .search = search,
    };
    for (int kind = 0; kind < COLLIDER_KINDS; kind++)
        box_tree_walk(&search->stage->world->colliders.trees[kind], &chord.probe);
}

/* One chord of a long lob sags over much of the map. That is cheaper than several chords only
 * while there are few colliders to visit in vain. */
static int chords_for(const ContactSearch *search) {
    enum { FEW_COLLIDERS = 8, MOST_CHORDS = 16 };
    const ColliderList *living = search->stage->world->colliders.living;
    if (living[COLLIDER_BODY].count <= FEW_COLLIDERS) return 1;
    const ArcQuery *query = &search->query;
    double sag = vec3_magnitude(arc_sag(&query->arc, query->end - query->begin));
    return 1 + (int)lesser(sqrt(sag / 2), MOST_CHORDS - 1);
}

/* Where one still body is all there is to meet, no tree is needed to find it. */
static bool search_lone_body(ContactSearch *search) {
    const Colliders *all = &search->stage->world->colliders;
    const ColliderList *bodies = &all->living[COLLIDER_BODY];
    size_t left_out = search->moving || search->stage->frozen ? 0 : all->moving.count;
    if (bodies->count != 1 || bodies->items[0]->moving || !search->still ||
        all->living[COLLIDER_ACTOR].count != left_out)
        return false;
    Collider *body = bodies->items[0];
    if (body->entry.layers & search->bullet->rules->layers && is_wanted(search, body))
        search_unless_passing(search, body);
    return true;
}

void search_world(ContactSearch *search) {
    if (!search->still && !search->moving) return;
    if (search->still) stage_count_query(search->stage, search->bullet);
    if (search_lone_body(search)) return;
    ArcQuery *query = &search->query;
    Span whole = {query->begin, query->end};
    int chords = chords_for(search);
    for (int i = 1; i <= chords; i++) {
        query->end = i == chords ? whole.end : whole.begin + (whole.end - whole.begin) * i / chords;
        walk_chord(search);
        if (search->first.collider && search->first.at.time * HIT_RANK_SLACK < query->end) break;
        query->begin = query->end;
    }
    query->begin = whole.begin;
    query->end = whole.end;
}
