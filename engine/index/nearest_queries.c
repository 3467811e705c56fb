/* The queries that answer with one hit. */
#include "index/nearest_queries.h"

/* The first hit is written in place, since most stay the best. */
static Hit *place_for_hit(Nearest *nearest, Hit *spare) {
    return nearest->found ? spare : nearest->hit;
}

static void keep(Nearest *nearest, const Hit *hit, uint32_t number, double fraction) {
    if (nearest->found) *nearest->hit = *hit;
    nearest->hit->triangle = number;
    nearest->found = true;
    nearest->search.limit = lesser(fraction * HIT_RANK_SLACK, nearest->search.limit);
}

static void test_ray(Search *search, uint32_t number, const Triangle *triangle) {
    Nearest *nearest = (Nearest *)search;
    if (nearest->found && nearest->hit->triangle == number) return; /* Cells may share it. */
    Hit spare, *hit = place_for_hit(nearest, &spare), *best = nearest->hit;
    if (!segment_hits_triangle(nearest->segment, triangle, hit)) return;
    if (!nearest->found || comes_first(hit->fraction, number, best->fraction, best->triangle))
        keep(nearest, hit, number, hit->fraction);
}

void nearest_begin_ray(Nearest *nearest, const Index *index, const Segment *segment, Tally *tally,
                       Hit *hit) {
    Vec3 reach = vec3_splat(2 * segment->slack);
    search_begin(&nearest->search, index, segment->from, segment->to, reach, tally);
    nearest->search.test = test_ray;
    nearest->segment = segment;
    nearest->hit = hit;
    nearest->found = false;
}

bool nearest_walk_ray(const Index *index, const Segment *segment, Tally *tally, Hit *hit) {
    tally->queries++;
    if (is_clear(index, &segment->from, &segment->to, vec3_splat(2 * segment->slack))) return false;
    Nearest nearest;
    nearest_begin_ray(&nearest, index, segment, tally, hit);
    index->strategy->walk(index, &nearest.search);
    return nearest.found;
}

bool index_raycast(const Index *index, const Segment *segment, Tally *tally, Hit *hit) {
    return index->raycast(index, segment, tally, hit);
}

static void test_any(Search *search, uint32_t number, const Triangle *triangle) {
    Nearest *nearest = (Nearest *)search;
    if (search->limit < 0 || !segment_hits_triangle(nearest->segment, triangle, nearest->hit))
        return;
    nearest->hit->triangle = number;
    search->limit = -1;
}

/* A tree's raycast puts off its exact tests, and so costs no more than stopping early would. */
bool index_blocked(const Index *index, const Segment *segment, Tally *tally, Hit *hit) {
    if (index->raycast != nearest_walk_ray) return index->raycast(index, segment, tally, hit);
    Nearest nearest;
    nearest_begin_ray(&nearest, index, segment, tally, hit);
    nearest.search.test = test_any;
    search_run(&nearest.search, index);
    return nearest.search.limit < 0;
}

static void test_plumb(Search *search, uint32_t number, const Triangle *triangle) {
    Nearest *nearest = (Nearest *)search;
    Hit spare, *hit = place_for_hit(nearest, &spare), *best = nearest->hit;
    if (!plumb_hits_triangle(nearest->plumb, triangle, hit)) return;
    if (!nearest->found || comes_first(hit->distance, number, best->distance, best->triangle))
        keep(nearest, hit, number, hit->distance / (search->from.y - search->to.y));
}

void nearest_begin_plumb(Nearest *nearest, const Index *index, const Plumb *plumb, Tally *tally,
                         Hit *hit) {
    Vec3 bottom = plumb_bottom(index, plumb->from);
    search_begin(&nearest->search, index, plumb->from, bottom, vec3_splat(2 * plumb->slack), tally);
    nearest->search.test = test_plumb;
    nearest->plumb = plumb;
    nearest->hit = hit;
    nearest->found = false;
}

bool index_ground(const Index *index, const Plumb *plumb, Tally *tally, Hit *hit) {
    return index->ground(index, plumb, tally, hit);
}

bool nearest_walk_plumb(const Index *index, const Plumb *plumb, Tally *tally, Hit *hit) {
    Nearest nearest;
    nearest_begin_plumb(&nearest, index, plumb, tally, hit);
    search_run(&nearest.search, index);
    return nearest.found;
}

static bool sweep_comes_first(const Hit *hit, uint32_t number, const Hit *best) {
    if (hit->start_solid != best->start_solid) return hit->start_solid;
    if (hit_rank(hit->depth) != hit_rank(best->depth)) return hit->depth > best->depth;
    return comes_first(hit->fraction, number, best->fraction, best->triangle);
}

static void test_sweep(Search *search, uint32_t number, const Triangle *triangle) {
    Nearest *nearest = (Nearest *)search;
    Hit spare, *hit = place_for_hit(nearest, &spare);
    if (!sweep_hits_triangle(nearest->sweep, triangle, hit)) return;
    if (!nearest->found || sweep_comes_first(hit, number, nearest->hit))
        keep(nearest, hit, number, hit->fraction);
}

bool index_sweep(const Index *index, const Sweep *sweep, Tally *tally, Hit *hit) {
    tally->queries++;
    Vec3 reach = vec3_add(capsule_reach(&sweep->shape), vec3_splat(ARC_SKIN));
    if (is_clear(index, &sweep->shape.center, &sweep->to, reach)) return false;
    Nearest nearest;
    search_begin(&nearest.search, index, sweep->shape.center, sweep->to, reach, tally);
    nearest.search.test = test_sweep;
    nearest.search.radius = sweep->shape.radius;
    nearest.sweep = sweep;
    nearest.hit = hit;
    nearest.found = false;
    index->strategy->walk(index, &nearest.search);
    return nearest.found;
}

typedef struct {
    Search search;
    const Index *index;
    ArcQuery wanted; /* It ends at the best contact so far, which spares the tests later ones. */
    ArcContact *contact;
    bool found;
} ArcSearch;

static bool arc_comes_first(const Index *index, double time, uint32_t number,
                            const ArcContact *best) {
    const Face *faces = index->mesh->faces.items;
    if (index->is_merged && faces[number].surface != faces[best->triangle].surface)
        return comes_first(time, number, best->time, best->triangle);
    return time < best->time || (time == best->time && number < best->triangle);
}

static void test_arc(Search *search, uint32_t number, const Triangle *triangle) {
    ArcSearch *flying = (ArcSearch *)search;
    const ArcQuery *query = search->curve;
    ArcContact contact, *best = flying->contact;
    if (!arc_meets_triangle(&flying->wanted, triangle, &contact)) return;
    if (flying->found && !arc_comes_first(flying->index, contact.time, number, best)) return;
    *best = contact;
    best->triangle = number;
    flying->found = true;
    flying->wanted.end = lesser(contact.time * HIT_RANK_SLACK, query->end);
    double fraction = (contact.time * HIT_RANK_SLACK - query->begin) / (query->end - query->begin);
    search->limit = lesser(fraction, search->limit);
}

bool index_arc(const Index *index, const ArcQuery *query, Tally *tally, ArcContact *contact) {
    ArcSearch flying;
    const Arc *arc = &query->arc;
    Vec3 reach = vec3_add(arc_sag(arc, query->end - query->begin), vec3_splat(arc_reach(query)));
    search_begin(&flying.search, index, arc_position(arc, query->begin),
                 arc_position(arc, query->end), reach, tally);
    flying.search.test = test_arc;
    flying.search.curve = query;
    flying.search.radius = query->radius;
    flying.index = index;
    flying.wanted = *query;
    flying.contact = contact;
    flying.found = false;
    search_run(&flying.search, index);
    return flying.found;
}
