#include "geometry/arc_contact.h"

#include "geometry/arc_approach.h"
#include "geometry/surface.h"

/* A ball comes to a stop at its radius plus ARC_SKIN, but it is a contact only if the ball would
 * have sunk SINK further. So one that slides at that height passes over seams. */
#define SINK 2e-8

/* Lengths below this may be rounding, even 100 km from the origin. */
#define NOISE 1e-9

/* A ball that would take more seconds than this to sink is not stopped ahead of time: rounding
 * alone makes one that slides sink in the end. */
#define PATIENCE 10

/* Later than any flight lasts. */
#define HORIZON 1e12

/* One ball and one triangle. */
typedef struct {
    const ArcQuery *query;
    const Triangle *triangle;
    Vec3 corners[4]; /* The first again at the end. */
    Vec3 normal;
    Vec3 outwards[3];  /* In the plane, square to each edge, and as long as it. */
    Quadratic height;  /* Of the centre above the plane. */
    double stop, sunk; /* The distances at which the ball stops, and at which that is a contact. */
} Encounter;

static bool is_wanted(const ArcQuery *query, double time) {
    return query->begin <= time && time <= query->end;
}

/* Whether a ball that touches with this normal at time 0 stays that near, rather than leaving. */
static bool presses_at_start(const Arc *arc, Vec3 normal) {
    double rate = vec3_dot(arc->velocity, normal);
    return rate <= 0 || rate * rate < -2 * SINK * vec3_dot(arc->acceleration, normal);
}

/* A ball that starts nearer than usual has a contact only if it gets nearer still. Nearness is to
 * the plane, so that the neighbours of the triangle that the ball lies on let it go too. */
static double sunk_distance(const Encounter *e) {
    const ArcQuery *query = e->query;
    double usual = e->stop - SINK, height = fabs(e->height.value);
    if (query->any_touch || height - NOISE >= usual) return usual;
    if (height >= 0.99999 * query->radius) return height - NOISE;

    /* The plane cuts the ball. Unless it was fired from well inside, the rim still stops it. */
    Vec3 origin = query->arc.origin;
    double distance = vec3_distance(origin, triangle_closest_point(e->triangle, origin));
    return lesser(usual, (distance < 0.999 * query->radius ? height : distance) - NOISE);
}

static bool begin_encounter(Encounter *e, const ArcQuery *query, const Triangle *triangle) {
    e->normal = vec3_normalized(surface_cross(triangle));
    if (vec3_is_zero(e->normal)) return false;
    e->query = query;
    e->triangle = triangle;
    e->corners[0] = e->corners[3] = triangle->a;
    e->corners[1] = triangle->b;
    e->corners[2] = triangle->c;
    e->outwards[0] = vec3_cross(vec3_sub(triangle->b, triangle->a), e->normal);
    e->outwards[1] = vec3_cross(vec3_sub(triangle->c, triangle->b), e->normal);
    e->outwards[2] = vec3_cross(vec3_sub(triangle->a, triangle->c), e->normal);
    e->stop = query->radius + ARC_SKIN;
    e->height = arc_along(&query->arc, triangle->a, e->normal);
    if (fabs(e->height.value) < NOISE / 2) e->height.value = 0; /* On the surface is in front. */
    e->sunk = sunk_distance(e);
    return true;
}

/* Holds the ball's centre at every contact. */
static Box vicinity(const Encounter *e) {
    return box_padded(triangle_bounds(e->triangle), vec3_splat(arc_reach(e->query)));
}

/* How far beyond the edge the point is, times the edge's length. */
static inline double beyond_edge(const Encounter *e, int edge, Vec3 point) {
    return vec3_dot(vec3_sub(point, e->corners[edge]), e->outwards[edge]);
}

static bool is_over_face(const Encounter *e, double time) {
    Vec3 center = arc_position(&e->query->arc, time);
    for (int edge = 0; edge < 3; edge++)
        if (beyond_edge(e, edge, center) > NOISE * vec3_magnitude(e->outwards[edge])) return false;
    return box_holds(vicinity(e), (Box){center, center});
}

/* Whether the ball, which is on the face's plane at `time`, is over the face at that time and at
 * every time within `spell` of it. False may only mean that this is not plain. */
static inline bool is_well_over_face(const Encounter *e, double time, double spell) {
    const Arc *arc = &e->query->arc;
    Vec3 center = arc_position(arc, time);
    double speed =
        vec3_magnitude(arc->velocity) + vec3_magnitude(arc->acceleration) * (time + spell);
    double margin = 2 * speed * spell + 1e3 * NOISE;
    double most = greater(greater(beyond_edge(e, 0, center), beyond_edge(e, 1, center)),
                          beyond_edge(e, 2, center));
    double squared_edges =
        vec3_dot(e->outwards[0], e->outwards[0]) + vec3_dot(e->outwards[1], e->outwards[1]);

    /* No edge's square is more than twice that sum. */
    return most < 0 && most * most > margin * margin * squared_edges * 2;
}

/* When the ball comes down on the front or the back of the face during `pass`, or INFINITY. */
static double face_time(const Encounter *e, bool front, Span pass) {
    Quadratic height = front ? e->height : quadratic_negated(e->height);
    bool starts_on_this_side = front == (e->height.value >= 0);
    double sunk = starts_on_this_side ? e->sunk : greater(e->sunk, NOISE);
    double sinks = quadratic_falls_through(height, sunk);
    if (!span_holds(pass, sinks)) return INFINITY;
    double stops = quadratic_falls_through(height, e->stop);
    bool may_stop = stops >= greater(sinks - PATIENCE, 0);
    if (may_stop && is_well_over_face(e, sinks, sinks - stops)) return stops;
    if (!is_over_face(e, sinks)) return INFINITY;
    return may_stop && is_over_face(e, stops) ? stops : sinks;
}

static bool may_touch_at_start(const Encounter *e) {
    return e->query->begin <= 0 && fabs(e->height.value) <= e->stop + NOISE;
}

/* A contact that comes too late only matters to a ball that may be pressing from the start. */
static bool is_worth_solving(const Encounter *e, Span span) {
    return span.begin <= span.end && span.end >= e->query->begin &&
           (span.begin <= e->query->end || may_touch_at_start(e));
}

/* Narrows the pass to where the ball is near the triangle, and gives the part of it in which it may
 * touch each edge. False if nothing is left. A ball that lies on the plane, or leaves it, has not
 * sunk far enough for any edge, and is done with at the first test. */
static bool clip_to_outline(const Encounter *e, Span pass, Span near_edge[3]) {
    double depth = e->sunk + 0.75 * NOISE, reach = arc_reach(e->query);
    if (!quadratic_clip(e->height, -depth, depth, &pass) || !is_worth_solving(e, pass))
        return false;
    Quadratic outside[3];
    double reaches[3]; /* Like `outside`, times the edge's length. */
    for (int edge = 0; edge < 3; edge++) {
        outside[edge] = arc_along(&e->query->arc, e->corners[edge], e->outwards[edge]);
        reaches[edge] = reach * vec3_length(e->outwards[edge]);
    }
    for (int edge = 0; edge < 3; edge++)
        if (!quadratic_clip_above(outside[edge], reaches[edge], &pass)) return false;
    if (!is_worth_solving(e, pass) ||
        !arc_clip(&e->query->arc, vicinity(e), &pass.begin, &pass.end))
        return false;
    for (int edge = 0; edge < 3; edge++) {
        near_edge[edge] = pass;
        if (!quadratic_clip_above(quadratic_negated(outside[edge]), reaches[edge],
                                  &near_edge[edge]))
            near_edge[edge] = (Span){INFINITY, 0};
    }
    return true;
}

/* When the ball first meets an edge or a corner during `pass`, or INFINITY. */
static double rim_time(const Encounter *e, Span pass) {
    Span near_edge[3];
    if (e->sunk <= 0 || !clip_to_outline(e, pass, near_edge)) return INFINITY;
    Approach approach = {&e->query->arc, e->sunk, pass, {e->query->begin, INFINITY}};
    double first = INFINITY;
    for (int edge = 0; edge < 3; edge++) {
        approach.search = near_edge[edge];
        if (approach.search.begin < first && is_worth_solving(e, approach.search))
            first =
                lesser(first, approach_shaft(&approach, e->corners[edge], e->corners[edge + 1]));
    }
    for (int corner = 0; corner < 3; corner++) {
        approach.search = span_overlap(near_edge[corner], near_edge[(corner + 2) % 3]);
        if (approach.search.begin < first && is_worth_solving(e, approach.search))
            first = lesser(first, approach_point(&approach, e->corners[corner]));
    }
    return first;
}

static ArcContact face_contact(const Encounter *e, double time, bool front) {
    Vec3 center = arc_position(&e->query->arc, time);
    double height = vec3_dot(vec3_sub(center, e->corners[0]), e->normal);
    return (ArcContact){.time = time,
                        .point = vec3_add_scaled(center, e->normal, -height),
                        .normal =
                            front ? vec3_add(e->normal, vec3_splat(0)) : vec3_negate(e->normal),
                        .front = front};
}

/* The offset is a skin long, so its rounding would tilt the normal along the edge, and a ball that
 * follows the edge would seem to run into it. */
static ArcContact edge_contact(const Encounter *e, int edge, Vec3 center) {
    Vec3 from = e->corners[edge], to = e->corners[edge + 1];
    Vec3 point = edge_closest_point(from, to, center), offset = vec3_sub(center, point);
    if (!vec3_equal(point, from) && !vec3_equal(point, to))
        offset = vec3_reject(offset, vec3_normalized(vec3_sub(to, from)));
    return (ArcContact){.point = point, .normal = vec3_normalized(offset)};
}

/* The contact with whichever part of the triangle is nearest at that time. */
static ArcContact nearest_contact(const Encounter *e, double time) {
    Vec3 center = arc_position(&e->query->arc, time);
    bool front = vec3_dot(vec3_sub(center, e->corners[0]), e->normal) > -NOISE / 2;
    if (is_over_face(e, time)) return face_contact(e, time, front);
    ArcContact nearest = edge_contact(e, 0, center);
    for (int edge = 1; edge < 3; edge++) {
        ArcContact other = edge_contact(e, edge, center);
        if (vec3_distance(center, other.point) < vec3_distance(center, nearest.point))
            nearest = other;
    }
    if (vec3_is_zero(nearest.normal)) return face_contact(e, time, front);
    nearest.time = time;
    nearest.front = front;
    return nearest;
}

/* During a pass the height only falls or only rises, so the face comes before the rim. */
static bool meet_during_pass(const Encounter *e, Span pass, bool falling, ArcContact *contact) {
    if (pass.begin > e->query->end && !may_touch_at_start(e)) return false;
    double time = face_time(e, falling, pass);
    if (time < INFINITY && time >= e->query->begin) {
        *contact = face_contact(e, time, falling);
        return true;
    }
    time = rim_time(e, pass);
    if (time < INFINITY) *contact = nearest_contact(e, time);
    return time < INFINITY;
}

static bool meet_in_flight(const Encounter *e, ArcContact *contact) {
    double rate = e->height.rate, bend = e->height.bend;
    if (rate * bend >= 0)
        return meet_during_pass(e, (Span){0, HORIZON}, rate < 0 || bend < 0, contact);
    double turn = lesser(-rate / bend, HORIZON);
    bool leaves_first = e->height.value * rate > 0 && fabs(e->height.value) > arc_reach(e->query);
    return (!leaves_first && meet_during_pass(e, (Span){0, turn}, rate < 0, contact)) ||
           meet_during_pass(e, (Span){turn, HORIZON}, bend < 0, contact);
}

static bool touches_at_start(const Encounter *e, ArcContact *contact) {
    if (!may_touch_at_start(e)) return false;
    *contact = nearest_contact(e, 0);
    return vec3_distance(e->query->arc.origin, contact->point) <= e->stop + NOISE;
}

bool arc_meets_triangle(const ArcQuery *query, const Triangle *triangle, ArcContact *contact) {
    Encounter e;
    if (!begin_encounter(&e, query, triangle)) return false;
    if (query->any_touch && touches_at_start(&e, contact)) return true;
    if (!meet_in_flight(&e, contact)) return false;
    ArcContact at_start;
    if (contact->time < PATIENCE && touches_at_start(&e, &at_start) &&
        presses_at_start(&query->arc, at_start.normal))
        *contact = at_start;
    return is_wanted(query, contact->time);
}

double capsule_clearance(const Capsule *capsule, Vec3 center, double radius) {
    return vec3_distance(center, axis_closest_point(capsule, center)) - capsule->radius - radius;
}

static ArcContact capsule_contact(const Arc *arc, const Capsule *capsule, double time) {
    Vec3 center = arc_position(arc, time), core = axis_closest_point(capsule, center);
    Vec3 normal = vec3_normalized(vec3_sub(center, core));
    if (vec3_is_zero(normal)) normal = vec3_normalized(vec3_negate(arc_velocity(arc, time)));
    if (vec3_is_zero(normal)) normal = vec3(0, 1, 0);
    double reach = lesser(capsule->radius, vec3_distance(center, core));
    return (ArcContact){.time = time,
                        .point = vec3_add_scaled(core, normal, reach),
                        .normal = normal,
                        .front = true};
}

static double first_part_time(const Approach *approach, const Capsule *capsule) {
    Vec3 low = vec3_sub(capsule->center, capsule->half_axis);
    Vec3 high = vec3_add(capsule->center, capsule->half_axis);
    return lesser(approach_shaft(approach, low, high),
                  lesser(approach_point(approach, low), approach_point(approach, high)));
}

/* The first wanted time at which the ball's clearance falls to `clearance`, or INFINITY. */
static double entry_time(const ArcQuery *query, const Capsule *capsule, double clearance) {
    Approach approach = {.arc = &query->arc,
                         .distance = capsule->radius + query->radius + clearance,
                         .search = {0, HORIZON},
                         .accepted = {query->begin, query->end}};
    Vec3 reach = vec3_add(capsule_reach(capsule), vec3_splat(arc_reach(query)));
    Box zone = box_padded((Box){capsule->center, capsule->center}, reach);
    if (!arc_clip(&query->arc, zone, &approach.search.begin, &approach.search.end)) return INFINITY;

    /* A ball that is inside already can enter one of the round ends without entering the whole. */
    for (;;) {
        double time = first_part_time(&approach, capsule);
        if (time == INFINITY) return time;
        Vec3 center = arc_position(&query->arc, time);
        if (capsule_clearance(capsule, center, query->radius) > clearance - ARC_SKIN) return time;
        approach.accepted.begin = nextafter(time, INFINITY);
    }
}

static bool meet_capsule_at(const ArcQuery *query, const Capsule *capsule, double time,
                            ArcContact *contact) {
    if (time < INFINITY) *contact = capsule_contact(&query->arc, capsule, time);
    return time < INFINITY;
}

bool arc_meets_capsule(const ArcQuery *query, const Capsule *capsule, ArcContact *contact) {
    double start = capsule_clearance(capsule, query->arc.origin, query->radius);
    if (query->begin <= 0 && start <= (query->any_touch ? ARC_SKIN + NOISE : -NOISE))
        return meet_capsule_at(query, capsule, 0, contact);
    double clearance = start < -NOISE ? ARC_SKIN : lesser(ARC_SKIN, start - NOISE);
    return meet_capsule_at(query, capsule, entry_time(query, capsule, clearance), contact);
}

bool arc_enters_capsule(const ArcQuery *query, const Capsule *capsule, ArcContact *contact) {
    double start = capsule_clearance(capsule, query->arc.origin, query->radius);
    double clearance = start <= ARC_SKIN + NOISE ? ARC_SKIN + SINK : ARC_SKIN;
    return meet_capsule_at(query, capsule, entry_time(query, capsule, clearance), contact);
}
