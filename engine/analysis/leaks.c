#include "analysis/leaks.h"

#include "analysis/gaps.h"

/* A patch with a greater chance of escape might be just outside the hole, and a ray from there
 * would show nothing. */
#define MOST_DOUBT 0.3
#define LEAST_SHARE_INSIDE 0.7

/* For sorting escapes by hole. It is under a half by what a quick look may be off. */
#define SHARE_IN_MOUTH 0.42
#define MOST_SHARE_IN_MOUTH 0.85
#define MOST_SHARE_IN_SLIT 0.57
#define HALF 0.49
#define MOST_SOLID_IN_THE_OPEN 0.7

#define PRECISION 0.02
#define CRACK_CELL 0.25

enum { RAY_LIMIT = 3000, AIMED_EYES = 2000, BOUNCE_LIMIT = 64, NEARBY_EYES = 128 };

/* Only so many holes are placed with care, and each in at most so many steps. */
enum { CLOSE_LOOKS = 32, STEP_LIMIT = 64 };

/* Steps of this size go through a list in a scattered order. */
#define LARGE_PRIME UINT64_C(2654435761)

typedef ARRAY(Outbound) Outbounds;

/* An eye comes before any patch, since a player really can shoot from there. */
static double doubt_of(const Viewpoint *view) {
    if (!view->is_inside) return INFINITY;
    if (view_is_eye(view)) return view->escape_chance - 1;
    return view->escape_chance;
}

/* A shot that needs a door to be open is the last choice. */
static double door_penalty(const Survey *survey, Segment shot) {
    Filter with_doors = {.layers = LAYER_SHOT, .skips_actors = true};
    return survey->ignoring.ignored_count && world_blocked(survey->world, &with_doors, &shot) ? 2
                                                                                              : 0;
}

static Segment shot_from(const Survey *survey, Vec3 from, Vec3 direction) {
    return (Segment){.from = from, .to = survey_beyond(survey, from, direction)};
}

void leaks_consider(LeakSearch *search, const RimLine *line) {
    const Interior *interior = search->interior;
    Survey *survey = interior->survey;
    if (!line->is_stopped || interior->views.count == 0) return;
    Vec3 cell = vec3_divide(line->point, CRACK_CELL);
    uint64_t key = hash_vec3(0, vec3(floor(cell.x), floor(cell.y), floor(cell.z)));
    if (table_find(&search->cracks, key)) return;
    Vec3 from = vec3_add_scaled(line->stop, line->direction, lesser(0.5, line->room / 2));
    const Viewpoint *witness = interior_witness(interior, line->stop, line->normal, from);
    if (!witness || witness->escape_chance > MOST_DOUBT ||
        !escape_is_new(survey, &(Escapes){0}, shot_from(survey, from, line->direction)))
        return;
    uint32_t *seen = table_number(&search->cracks, key);
    survey->out_of_memory |= !seen;
    if (seen) *seen = 1;
    SURVEY_PUSH(
        survey, &search->through_cracks,
        (Outbound){from, line->direction, doubt_of(witness), line->spacing, 0, false, false});
}

static double share_at(const Interior *interior, Vec3 point, int rays) {
    return interior_look_around(interior, point, rays).inside_share;
}

/* Under a sky that wide, most rays leave at once, and few patches can be told to be inside. */
static bool leaves_by_the_sky(const Interior *interior, Segment shot) {
    if (shot.to.y <= shot.from.y || !survey_escapes(interior->survey, shot.from, vec3(0, 1, 0)))
        return false;
    Surroundings seen = interior_look_around(interior, shot.from, QUICK_LOOK);
    return seen.solid_share < MOST_SOLID_IN_THE_OPEN ||
           (interior->is_wide_open && seen.inside_share < 0.95 * seen.solid_share);
}

/* A way of looking around from the points of an escape. */
typedef struct {
    const Interior *interior;
    int rays;
    bool is_in_the_open; /* All that is seen then counts as inside. */
    bool is_strict;      /* Only what surely is inside does. */
} Gauge;

static double gauge_at(const Gauge *gauge, Vec3 point, double *clearance) {
    Surroundings seen = interior_look_around(gauge->interior, point, gauge->rays);
    *clearance = seen.nearest.collider ? seen.nearest.hit.distance : 0;
    if (gauge->is_strict) return seen.sure_share;
    return gauge->is_in_the_open ? seen.solid_share : seen.inside_share;
}

/* The point between the two past which no more than that share of the view is of the inside. */
static Vec3 find_share(const Gauge *gauge, Vec3 inner, Vec3 outer, double share) {
    double clearance;
    while (vec3_distance(inner, outer) > PRECISION) {
        Vec3 middle = vec3_lerp(inner, outer, 0.5);
        *(gauge_at(gauge, middle, &clearance) > share ? &inner : &outer) = middle;
    }
    return outer;
}

/* From the mouth of a hole as much is seen of the inside as of the outside. That is so all along a
 * slit between two solids too, whose mouth is therefore where the share falls abruptly. Among the
 * clefts of the outside it comes and goes, so the first such place is sought step by step. */
static Vec3 find_mouth(const Gauge *gauge, Segment escape) {
    if (gauge->is_in_the_open) return find_share(gauge, escape.from, escape.to, HALF);
    Vec3 inner = find_share(gauge, escape.from, escape.to, LEAST_SHARE_INSIDE), outer = inner;
    Vec3 way = vec3_normalized(vec3_sub(escape.to, escape.from));
    bool has_fallen = vec3_distance(inner, escape.from) > PRECISION;
    for (int step = 0; step < STEP_LIMIT; step++) {
        double clearance, share = gauge_at(gauge, outer, &clearance);
        if (share <= (has_fallen && step <= 1 ? MOST_SHARE_IN_SLIT : HALF)) break;
        inner = outer;
        outer = vec3_add_scaled(outer, way, greater(0.25, clearance / 4));
    }
    return find_share(gauge, inner, outer, HALF);
}

/* A hole may open into a recess of the outside, whose walls pass for inside, and that mouth is then
 * the recess's. Many shots escape from those walls, so the hole is where the others abruptly go out
 * of sight. They do so too at the door of a room that has lost a wall, but less void is seen from
 * there. */
static Vec3 back_out_of_recess(const Interior *interior, int rays, Vec3 from, Vec3 mouth) {
    const double in_recess = 0.25, in_hole = 0.35, in_room = 0.52, abruptly = 1.5,
                 least_void = 0.15;
    Gauge gauge = {interior, rays, .is_strict = true};
    double clearance;
    if (gauge_at(&gauge, mouth, &clearance) > in_recess) return mouth;
    Vec3 hole = find_share(&gauge, from, mouth, in_hole);
    if (interior_look_around(interior, hole, rays).solid_share > 1 - least_void) return mouth;
    Vec3 back = vec3_normalized(vec3_sub(from, mouth));
    Vec3 before = vec3_add_scaled(hole, back, lesser(abruptly, vec3_distance(from, hole)));
    return gauge_at(&gauge, before, &clearance) > in_room ? hole : mouth;
}

static Finding locate(const Interior *interior, Segment escape) {
    int rays = interior->survey->findings->count < CLOSE_LOOKS ? CLOSE_LOOK : QUICK_LOOK;
    bool is_in_the_open = leaves_by_the_sky(interior, escape);
    Vec3 mouth = find_mouth(&(Gauge){interior, rays, is_in_the_open, false}, escape);
    if (!is_in_the_open) mouth = back_out_of_recess(interior, rays, escape.from, mouth);
    WorldHit rim = interior_look_around(interior, mouth, rays).nearest;
    return (Finding){.kind = FINDING_LEAK,
                     .position = mouth,
                     .body = rim.collider,
                     .triangle = rim.hit.triangle,
                     .escape = escape};
}

static int compare_doubts(const void *left, const void *right) {
    const Outbound *a = left, *b = right;
    if (a->doubt != b->doubt) return a->doubt < b->doubt ? -1 : 1;
    return (a->order > b->order) - (a->order < b->order);
}

/* Adds an even choice of at most RAY_LIMIT. */
static void choose_rays(Survey *survey, const Outbound *rays, size_t count, Outbounds *chosen) {
    for (size_t i = 0; i < count; i += count / RAY_LIMIT + 1) {
        Outbound ray = rays[i];
        ray.order = (uint32_t)chosen->count;
        ray.doubt += door_penalty(survey, shot_from(survey, ray.from, ray.direction));
        SURVEY_PUSH(survey, chosen, ray);
    }
}

static Outbounds escaping_rays(const LeakSearch *search) {
    const Interior *interior = search->interior;
    Outbounds random = {0}, chosen = {0};
    for (size_t i = 0; i < interior->views.count; i++) {
        const Viewpoint *view = &interior->views.items[i];
        for (int ray = 0; ray < VIEW_RAYS && doubt_of(view) <= MOST_DOUBT; ray++)
            if (view->targets[ray] == RAY_ESCAPED)
                SURVEY_PUSH(interior->survey, &random,
                            (Outbound){view->position, interior_ray(interior, i, ray),
                                       doubt_of(view), interior->patch_size, 0, view_is_eye(view),
                                       false});
    }
    choose_rays(interior->survey, random.items, random.count, &chosen);
    choose_rays(interior->survey, search->through_cracks.items, search->through_cracks.count,
                &chosen);
    if (chosen.count > 1) qsort(chosen.items, chosen.count, sizeof *chosen.items, compare_doubts);
    ARRAY_FREE(&random);
    return chosen;
}

/* Two points lie in the mouth of one hole if the line between them stays in that mouth. */
static bool share_a_mouth(const Interior *interior, Vec3 a, Vec3 b) {
    if (survey_blocked(interior->survey, LAYER_SHOT, a, b)) return false;
    for (int step = 1; step < 4; step++) {
        double share = share_at(interior, vec3_lerp(a, b, step / 4.0), QUICK_LOOK);
        if (share < 1 - MOST_SHARE_IN_MOUTH || share > MOST_SHARE_IN_MOUTH) return false;
    }
    return true;
}

/* A ray may leave through a known hole and seem to be inside for a while yet, in a cavity of the
 * outside. Returns the number of an escape through that hole, or the number of escapes. */
static size_t hole_passed(const Interior *interior, const Escapes *escapes, const Finding *leak,
                          Vec3 *passing) {
    size_t nearest = escapes->count;
    double least = INFINITY;
    for (size_t i = 0; i < escapes->count; i++) {
        Vec3 known = escapes->items[i].leak.position;
        Vec3 point = edge_closest_point(leak->escape.from, leak->position, known);
        if (vec3_distance(point, known) >= least) continue;
        least = vec3_distance(point, known);
        nearest = i;
        *passing = point;
    }
    if (nearest == escapes->count) return nearest;
    const Escape *known = &escapes->items[nearest];
    /* One that only skims across the mouth of a crack is back inside at once. */
    Vec3 way = vec3_normalized(vec3_sub(leak->escape.to, leak->escape.from));
    bool is_passed = least <= known->radius
                         ? share_at(interior, vec3_add_scaled(*passing, way, CRACK_CELL / 4),
                                    QUICK_LOOK) < MOST_SHARE_IN_MOUTH
                         : share_a_mouth(interior, known->leak.position, *passing);
    return is_passed ? nearest : escapes->count;
}

/* Whether there is no roof over any part of the line between the points. */
static bool share_a_sky(Survey *survey, Vec3 a, Vec3 b) {
    enum { STEPS = 16 };
    for (int step = 0; step <= STEPS; step++) {
        Segment up = shot_from(survey, vec3_lerp(a, b, (double)step / STEPS), vec3(0, 1, 0));
        WorldHit roof;
        if (survey_raycast(survey, LAYER_SHOT, up.from, up.to, &roof) && roof.hit.front)
            return false;
    }
    return true;
}

static bool is_under_a_known_sky(Survey *survey, const Escapes *escapes, Vec3 point) {
    for (size_t i = 0; i < escapes->count; i++)
        if (escapes->items[i].is_in_the_open &&
            share_a_sky(survey, point, escapes->items[i].leak.escape.from))
            return true;
    return false;
}

static void add_escape(const Interior *interior, Escapes *escapes, Segment shot, double spacing,
                       bool is_in_the_open) {
    Survey *survey = interior->survey;
    bool rises = shot.to.y > shot.from.y;
    if (is_in_the_open && is_under_a_known_sky(survey, escapes, shot.from)) return;
    Gauge gauge = {interior, QUICK_LOOK, is_in_the_open, false};
    Finding leak = {.position = find_share(&gauge, shot.from, shot.to, SHARE_IN_MOUTH),
                    .escape = shot};
    if (!is_in_the_open && rises && is_under_a_known_sky(survey, escapes, leak.position)) return;
    double clearance;
    gauge_at(&gauge, leak.position, &clearance);
    Vec3 passing = leak.position;
    size_t added = escapes->count, known = hole_passed(interior, escapes, &leak, &passing);
    escapes_add(survey, escapes, leak, 2 * spacing + 1.5 * clearance);
    if (added == escapes->count) return;
    escapes->items[added].is_in_the_open = is_in_the_open;
    if (known == added) return;
    escapes->items[added].is_astray = vec3_distance(passing, leak.position) > spacing;
    escapes_join(escapes, known, added);
}

/* Replaces the leak's segment with a shot that a player could fire through the same point. */
static void aim_from_an_eye(const Interior *interior, Finding *leak) {
    Survey *survey = interior->survey;
    double best = door_penalty(survey, leak->escape);
    for (size_t i = 0; i < interior->eye_count; i += interior->eye_count / AIMED_EYES + 1) {
        const Viewpoint *view = &interior->views.items[i];
        if (doubt_of(view) >= best) continue;
        Vec3 direction = vec3_normalized(vec3_sub(leak->position, view->position));
        if (vec3_is_zero(direction) || !survey_escapes(survey, view->position, direction)) continue;
        Segment shot = shot_from(survey, view->position, direction);
        double doubt = doubt_of(view) + door_penalty(survey, shot);
        if (doubt >= best || !escape_is_new(survey, &(Escapes){0}, shot)) continue;
        best = doubt;
        leak->escape = shot;
    }
}

static bool is_seen_by_a_player(const Interior *interior, Vec3 point) {
    int tried = 0;
    for (size_t i = 0; i < interior->eye_count && tried < NEARBY_EYES; i++) {
        const Viewpoint *eye = &interior->views.items[i * LARGE_PRIME % interior->eye_count];
        if (!eye->is_inside || vec3_distance(eye->position, point) > 40 * interior->patch_size)
            continue;
        if (!survey_blocked(interior->survey, LAYER_SHOT, eye->position, point)) return true;
        tried++;
    }
    return false;
}

/* A patch may reach round a corner to the outside, and a cavity of the outside may pass for inside.
 * So once shots have got out, a patch's own label is not enough. */
static bool starts_inside(const Interior *interior, const Outbound *ray) {
    if (ray->is_from_eye) return true;
    return share_at(interior, ray->from, QUICK_LOOK) >= LEAST_SHARE_INSIDE &&
           (!interior->has_outside || is_seen_by_a_player(interior, ray->from));
}

static size_t report_straight_leaks(const LeakSearch *search) {
    const Interior *interior = search->interior;
    Survey *survey = interior->survey;
    Outbounds rays = escaping_rays(search);
    Escapes escapes = {0};
    /* The open sky comes first, since it explains many of the other escapes. */
    for (size_t i = 0; i < 2 * rays.count; i++) {
        Outbound *ray = &rays.items[i % rays.count];
        Segment shot = shot_from(survey, ray->from, ray->direction);
        bool wants_sky = i < rays.count;
        if (wants_sky) ray->is_in_the_open = leaves_by_the_sky(interior, shot);
        if (ray->is_in_the_open == wants_sky && escape_is_new(survey, &escapes, shot) &&
            starts_inside(interior, ray))
            add_escape(interior, &escapes, shot, ray->spacing, wants_sky);
    }
    size_t count = 0;
    for (size_t gap = 0; gap < escapes.count; gap++) {
        if (escapes.items[gap].gap != gap) continue;
        Finding leak = locate(interior, escapes_central(&escapes, gap).escape);
        aim_from_an_eye(interior, &leak);
        /* With no room behind it, it may be the way out of a nook of the outside. */
        bool is_cramped = vec3_distance(leak.escape.from, leak.position) < CRACK_CELL;
        if (count > 0 && interior->has_outside && is_cramped) continue;
        SURVEY_PUSH(survey, survey->findings, leak);
        count++;
    }
    ARRAY_FREE(&escapes);
    ARRAY_FREE(&rays);
    return count;
}

/* Where one of a viewpoint's rays ends. */
static Vec3 end_of_ray(const Interior *interior, size_t view, int ray) {
    Segment shot = shot_from(interior->survey, interior->views.items[view].position,
                             interior_ray(interior, view, ray));
    WorldHit first;
    if (!survey_raycast(interior->survey, LAYER_SHOT, shot.from, shot.to, &first)) return shot.to;
    return vec3_lerp(shot.from, first.hit.point, 0.99);
}

static double chance_beyond(const Interior *interior, uint32_t target) {
    if (target >= RAY_IGNORED) return target == RAY_ESCAPED ? 2 : 0;
    return interior->views.items[target].is_inside ? 0
                                                   : interior->views.items[target].escape_chance;
}

/* The ray that ends furthest towards the void. */
static int most_outward_ray(const Interior *interior, size_t view) {
    const uint32_t *targets = interior->views.items[view].targets;
    int best = 0;
    for (int ray = 1; ray < VIEW_RAYS; ray++)
        if (chance_beyond(interior, targets[ray]) > chance_beyond(interior, targets[best]))
            best = ray;
    return best;
}

/* The hole is where the chance of escape rises most along one ray. */
static void report_indirect_leak(const Interior *interior, PointList *way_out) {
    Survey *survey = interior->survey;
    const Viewpoint *views = interior->views.items;
    size_t view = 0;
    double steepest = 0;
    for (size_t i = 0; i < interior->views.count; i++) {
        uint32_t target = views[i].targets[most_outward_ray(interior, i)];
        if (!views[i].is_inside || target >= RAY_IGNORED) continue;
        double rise = chance_beyond(interior, target) - views[i].escape_chance;
        if (rise > steepest) {
            steepest = rise;
            view = i;
        }
    }
    if (steepest == 0) return;
    Segment first = {.from = views[view].position,
                     .to = end_of_ray(interior, view, most_outward_ray(interior, view))};
    for (int bounce = 0; bounce < BOUNCE_LIMIT && view < RAY_IGNORED; bounce++) {
        int ray = most_outward_ray(interior, view);
        SURVEY_PUSH(survey, way_out, views[view].position);
        SURVEY_PUSH(survey, way_out, end_of_ray(interior, view, ray));
        view = views[view].targets[ray];
    }
    Finding leak = locate(interior, first);
    leak.kind = FINDING_INDIRECT_LEAK;
    SURVEY_PUSH(survey, survey->findings, leak);
}

void leaks_report(LeakSearch *search, PointList *way_out) {
    if (!search->interior->survey->out_of_memory && report_straight_leaks(search) == 0)
        report_indirect_leak(search->interior, way_out);
    ARRAY_FREE(&search->through_cracks);
    table_free(&search->cracks);
}
