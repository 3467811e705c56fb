/* Random rays find holes but miss cracks. A crack has a rim, though, so lines are also laid across
 * every rim of the map, a hair's breadth from it. */
#include "analysis/leaks.h"

#include "analysis/gaps.h"
#include "analysis/rims.h"
#include "base/order.h"
#include "world/world.h"

#define HAIR 1e-4
#define TIGHT 0.05      /* A line that is stopped this soon may yet slide along what stopped it. */
#define CUT_RANGE 0.005 /* Triangles this close to a rim divide it into stretches. */

enum { SAMPLE_BUDGET = 120000, RANDOM_RAYS = 100000, FINE_MAP_TRIANGLES = 100000 };

typedef struct {
    Survey *survey;
    const Reaches *reaches;
    Gaps gaps;
    double spacing;  /* Of the samples along a rim. */
    const Vec3 *lap; /* The sample, while it is tried at a graze. */
} Hunt;

/* `point` is known to see out along `direction`, and `room` metres back. Looks back for somewhere
 * that the shot could be fired from. */
static bool find_shooter(Survey *survey, const Reach *reach, Vec3 point, Vec3 direction,
                         double room, Vec3 *shooter) {
    static const double CLOSE[] = {1, 0.4, 2};
    for (size_t i = 0; i < COUNT_OF(CLOSE); i++) {
        *shooter = vec3_add_scaled(point, direction, -lesser(CLOSE[i], 0.8 * room));
        if (reach_holds(survey, reach, *shooter, 1)) return true;
        if (room < CLOSE[i] && i > 0) return false;
    }
    double step = greater(1, room / 64);
    for (int i = 3; i * step < room; i++) {
        *shooter = vec3_add_scaled(point, direction, -i * step);
        if (reach_holds(survey, reach, *shooter, 0)) return true;
    }
    return false;
}

/* Under the sky, only a rim at which the line leaves the ground is of interest. */
static void follow_escape(Hunt *hunt, Vec3 point, Vec3 direction, double room) {
    for (size_t i = 0; i < hunt->reaches->count; i++) {
        const Reach *reach = &hunt->reaches->items[i];
        Vec3 ahead = vec3_add_scaled(point, direction, 3), shooter;
        Vec3 behind = vec3_add_scaled(point, direction, -lesser(1, 0.8 * room));
        if (reach->is_roofless &&
            (reach_ground_below(reach, ahead) || !reach_ground_below(reach, behind)))
            continue;
        if (find_shooter(hunt->survey, reach, point, direction, room, &shooter))
            gaps_consider(hunt->survey, &hunt->gaps, reach, shooter, direction, hunt->spacing,
                          hunt->lap);
    }
}

/* Tries the line both ways. Returns whether its shorter half was stopped, and by what. */
static bool try_line(Hunt *hunt, Vec3 point, Vec3 direction, Hit *stop) {
    Vec3 ways[] = {direction, vec3_negate(direction)};
    WorldHit hits[2];
    bool is_stopped[2];
    for (int i = 0; i < 2; i++) {
        Vec3 end = survey_beyond(hunt->survey, point, ways[i]);
        is_stopped[i] = survey_raycast(hunt->survey, LAYER_SHOT, point, end, &hits[i]);
        if (!is_stopped[i]) hits[i].hit.distance = vec3_distance(point, end);
    }
    for (int i = 0; i < 2; i++)
        if (!is_stopped[i] && hits[1 - i].hit.distance > TIGHT)
            follow_escape(hunt, point, ways[i], hits[1 - i].hit.distance);
    int nearer = hits[1].hit.distance < hits[0].hit.distance;
    *stop = hits[nearer].hit;
    return is_stopped[nearer];
}

/* In a slot or under a slanted wall the way through is parallel to some other surface: the one that
 * stops the first try. */
static void try_sliding_line(Hunt *hunt, Vec3 point, Vec3 direction, double slide_within) {
    Hit stop;
    for (int slides = 0; try_line(hunt, point, direction, &stop) && slides < 2; slides++) {
        if (stop.distance > slide_within || fabs(vec3_dot(direction, stop.normal)) > 0.95) return;
        direction = vec3_normalized(vec3_reject(direction, stop.normal));
    }
}

/* Where a face overlaps another a little way off, the way between them is at a graze. */
static void probe_lap(Hunt *hunt, Vec3 point, Vec3 outward, Vec3 off_face) {
    static const double GRAZES[] = {0.004, 0.03, 0.2};
    Vec3 inside = vec3_add_scaled(point, outward, -HAIR);
    if (!survey_blocked(hunt->survey, LAYER_SHOT, inside,
                        vec3_add_scaled(inside, off_face, 2 * TIGHT)))
        return;
    hunt->lap = &point;
    for (size_t i = 0; i < COUNT_OF(GRAZES); i++)
        try_sliding_line(hunt, point,
                         vec3_normalized(vec3_add_scaled(outward, off_face, -GRAZES[i])), 0);
    hunt->lap = NULL;
}

/* Lines across the rim: along its face on both sides, and three that pass its lip. */
static void probe_rim_at(Hunt *hunt, const Rim *rim, Vec3 point) {
    for (int side = -1; side <= 1; side += 2) {
        Vec3 off_face = vec3_scale(rim->normal, side),
             beside = vec3_add_scaled(point, off_face, HAIR);
        try_sliding_line(hunt, beside, rim->outward, 1);
        probe_lap(hunt, beside, rim->outward, off_face);
    }
    for (int lean = -1; lean <= 1; lean++) {
        Vec3 direction = vec3_normalized(vec3_add_scaled(rim->normal, rim->outward, lean));
        Vec3 off = vec3_normalized(vec3_add_scaled(rim->outward, rim->normal, -lean));
        try_sliding_line(hunt, vec3_add_scaled(point, off, HAIR), direction, TIGHT);
    }
}

/* Distances along a rim, in hairs. */
typedef ARRAY(uint64_t) Cuts;

/* Cuts the rim where it passes through the triangle, or passes one of its sides. */
static void cut_by_triangle(Survey *survey, const Rim *rim, const Triangle *triangle, Cuts *cuts) {
    Vec3 normal = triangle_normal(triangle), along = vec3_sub(rim->to, rim->from);
    Vec3 corners[] = {triangle->a, triangle->b, triangle->c, triangle->a};
    for (int i = 0; i < 4; i++) {
        Vec3 across = i < 3 ? vec3_cross(vec3_sub(corners[i + 1], corners[i]), normal) : normal;
        double share = vec3_dot(vec3_sub(corners[i], rim->from), across) / vec3_dot(along, across);
        if (!(share > 0 && share < 1)) continue;
        Vec3 point = vec3_lerp(rim->from, rim->to, share);
        if (vec3_distance(point, triangle_closest_point(triangle, point)) <= CUT_RANGE)
            SURVEY_PUSH(survey, cuts, (uint64_t)(share * vec3_length(along) / HAIR));
    }
}

/* Overlapping solids may bury all of a rim but a millimetre, which is then a stretch of its own. */
static void cut_rim(Survey *survey, const Rim *rim, Cuts *cuts) {
    Vec3 half = vec3_scale(vec3_sub(rim->to, rim->from), 0.5);
    Capsule sleeve = {vec3_add(rim->from, half), half, CUT_RANGE};
    Filter filter = {.layers = LAYER_SHOT, .skips_actors = true};
    OverlapList near = {0};
    survey->out_of_memory |= !world_overlap_capsule(survey->world, &filter, &sleeve, &near);
    for (size_t i = 0; i < near.count; i++) {
        Triangle triangle = body_triangle(near.items[i].collider, near.items[i].triangle);
        cut_by_triangle(survey, rim, &triangle, cuts);
    }
    ARRAY_FREE(&near);
    SURVEY_PUSH(survey, cuts, (uint64_t)(2 * vec3_length(half) / HAIR));
    if (cuts->count > 1) qsort(cuts->items, cuts->count, sizeof *cuts->items, compare_uint64);
}

static void probe_rim(Hunt *hunt, const Rim *rim) {
    Cuts cuts = {0};
    cut_rim(hunt->survey, rim, &cuts);
    Vec3 along = vec3_normalized(vec3_sub(rim->to, rim->from));
    double start = 0;
    for (size_t i = 0; i < cuts.count; i++) {
        double length = (double)cuts.items[i] * HAIR - start;
        int samples = length < 3 * HAIR ? 0 : (int)ceil(length / hunt->spacing);
        for (int sample = 0; sample < samples; sample++) {
            double distance = start + length * (sample + 0.5) / samples;
            probe_rim_at(hunt, rim, vec3_add_scaled(rim->from, along, distance));
        }
        start += length;
    }
    ARRAY_FREE(&cuts);
}

static void probe_rims(Hunt *hunt) {
    Survey *survey = hunt->survey;
    Rims rims = {0};
    rims_find(survey, LAYER_SHOT, survey->facets.count < FINE_MAP_TRIANGLES ? 5 : 40, &rims);
    double length = 0;
    for (size_t i = 0; i < rims.count; i++)
        length += vec3_distance(rims.items[i].from, rims.items[i].to);
    hunt->spacing = greater(0.5, length / SAMPLE_BUDGET);
    for (size_t i = 0; i < rims.count && !survey->out_of_memory; i++)
        probe_rim(hunt, &rims.items[i]);
    ARRAY_FREE(&rims);
}

static void spray(Hunt *hunt, const Reach *reach) {
    Random random = random_seeded(1);
    size_t stations = reach->stations.count, rays = (size_t)lesser(RANDOM_RAYS, 16.0 * stations);
    for (size_t i = 0; i < rays; i++) {
        Vec3 from = reach->stations.items[i * stations / rays].position;
        Vec3 direction = random_direction(&random);
        Vec3 end = survey_beyond(hunt->survey, from, direction);
        if (!survey_blocked(hunt->survey, LAYER_SHOT, from, end))
            gaps_consider(hunt->survey, &hunt->gaps, reach, from, direction, 0, NULL);
    }
}

void find_leaks(Survey *survey, const Reaches *reaches) {
    if (reaches->count == 0) return;
    Hunt hunt = {.survey = survey, .reaches = reaches};
    probe_rims(&hunt);
    for (size_t i = 0; i < reaches->count; i++) spray(&hunt, &reaches->items[i]);
    gaps_report(survey, &hunt.gaps);
}
