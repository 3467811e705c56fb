#include "analysis/cracks.h"

#include "analysis/rims.h"
#include "analysis/searched.h"
#include "base/order.h"
#include "world/world.h"

#define HAIR 1e-4
#define TIGHT 0.05      /* A line that is stopped this soon may yet slide along what stopped it. */
#define NEARBY 1.0      /* A line along a face may slide along what it meets within this. */
#define CUT_RANGE 0.005 /* Triangles this close to a rim divide it into stretches. */

enum { SAMPLE_BUDGET = 120000, FINE_MAP_TRIANGLES = 100000, BATCH_SIZE = 16384, MOST_PROBES = 5 };

typedef ARRAY(RimLine) RimLines;

typedef struct {
    Survey *survey;
    const Searched *searched;
    RimLines *escaping;
    double spacing;  /* Of the samples along a rim. */
    bool is_grazing; /* The line being tried runs between two faces that overlap. */
} Prober;

static bool is_large(const Survey *survey) {
    return survey->triangles.count >= FINE_MAP_TRIANGLES;
}

static void keep_line(Prober *prober, Vec3 point, Vec3 direction) {
    RimLine line = {.point = point,
                    .direction = direction,
                    .spacing = prober->spacing,
                    .is_grazing = prober->is_grazing};
    line.stop = survey_beyond(prober->survey, point, vec3_negate(direction));
    WorldHit behind;
    line.is_stopped = survey_raycast(prober->survey, LAYER_SHOT, point, line.stop, &behind);
    if (line.is_stopped) {
        line.stop = behind.hit.point;
        line.normal = behind.hit.normal;
    }
    line.room = vec3_distance(point, line.stop);
    SURVEY_PUSH(prober->survey, prober->escaping, line);
}

static bool may_leak(const Prober *prober, Vec3 point, Vec3 direction) {
    return prober->searched->interior.views.count > 0 ||
           open_ground_is_left(&prober->searched->open_ground, point, direction);
}

/* Tries the line both ways. Returns whether either half is stopped nearby, and the nearer stop.
 * Most are, so the long and costly casts come last. */
static bool try_line(Prober *prober, Vec3 point, Vec3 direction, Hit *stop) {
    Vec3 ways[] = {direction, vec3_negate(direction)};
    double room[] = {INFINITY, INFINITY};
    for (int i = 0; i < 2; i++) {
        WorldHit first;
        Vec3 end = vec3_add_scaled(point, ways[i], NEARBY);
        if (!survey_raycast(prober->survey, LAYER_SHOT, point, end, &first)) continue;
        room[i] = first.hit.distance;
        if (room[i] < room[1 - i]) *stop = first.hit;
    }
    for (int i = 0; i < 2; i++)
        if (isinf(room[i]) && room[1 - i] > TIGHT && may_leak(prober, point, ways[i]) &&
            survey_escapes(prober->survey, point, ways[i]))
            keep_line(prober, point, ways[i]);
    return isfinite(room[0]) || isfinite(room[1]);
}

/* In a slot or under a slanted wall the way through is parallel to some other surface: the one that
 * stops the first try. */
static void try_sliding_line(Prober *prober, Vec3 point, Vec3 direction, double slide_within) {
    Hit stop = {0};
    for (int slides = 0; try_line(prober, point, direction, &stop) && slides < 2; slides++) {
        if (stop.distance > slide_within || fabs(vec3_dot(direction, stop.normal)) > 0.95) return;
        direction = vec3_normalized(vec3_reject(direction, stop.normal));
    }
}

/* Where a face overlaps another a little way off, the way between them is at a graze. */
static void probe_lap(Prober *prober, Vec3 point, Vec3 outward, Vec3 off_face) {
    static const double GRAZES[] = {0.004, 0.03, 0.2};
    Vec3 inside = vec3_add_scaled(point, outward, -HAIR);
    if (!survey_blocked(prober->survey, LAYER_SHOT, inside,
                        vec3_add_scaled(inside, off_face, 2 * TIGHT)))
        return;
    prober->is_grazing = true;
    for (size_t i = 0; i < COUNT_OF(GRAZES); i++)
        try_sliding_line(prober, point,
                         vec3_normalized(vec3_add_scaled(outward, off_face, -GRAZES[i])), 0);
    prober->is_grazing = false;
}

/* A line to be tried, a hair's breadth from a rim. */
typedef struct {
    Vec3 point, direction;
    Vec3 off_face; /* For one that runs along a face, and otherwise zero. */
} Probe;

/* A face that looks straight out of the map is not the side of a crack. It is worth a ray to know,
 * since a line that skims the outside of a large map passes hundreds of faces. */
static void try_probe(Prober *prober, const Probe *probe) {
    Vec3 over_face = vec3_add_scaled(probe->point, probe->direction, -HAIR);
    if (vec3_is_zero(probe->off_face)) {
        try_sliding_line(prober, probe->point, probe->direction, TIGHT);
    } else if (!survey_escapes(prober->survey, over_face, probe->off_face)) {
        try_sliding_line(prober, probe->point, probe->direction, NEARBY);
        probe_lap(prober, probe->point, probe->direction, probe->off_face);
    }
}

static Probe along_face(Vec3 outward, Vec3 off_face) {
    return (Probe){vec3_scale(off_face, HAIR), outward, off_face};
}

static Probe past_edge(Vec3 off_edge, Vec3 direction) {
    return (Probe){.point = vec3_scale(vec3_normalized(off_edge), HAIR),
                   .direction = vec3_normalized(direction)};
}

/* The lines across a rim, from a point of it. The edge of a sheet has one along each side and three
 * past its lip. No line passes within a wedge, so that has one along each face and one past its
 * tip. */
static int probes_of(const Rim *rim, Probe probes[MOST_PROBES]) {
    Vec3 outward = rim->outward, other = rim->other_outward;
    if (!vec3_is_zero(other)) {
        probes[0] = along_face(outward, vec3_normalized(vec3_reject(other, outward)));
        probes[1] = along_face(other, vec3_normalized(vec3_reject(outward, other)));
        probes[2] = past_edge(vec3_add(outward, other), vec3_sub(outward, other));
        return 3;
    }
    probes[0] = along_face(outward, rim->normal);
    probes[1] = along_face(outward, vec3_negate(rim->normal));
    for (int lean = -1; lean <= 1; lean++)
        probes[3 + lean] = past_edge(vec3_add_scaled(outward, rim->normal, -lean),
                                     vec3_add_scaled(rim->normal, outward, lean));
    return MOST_PROBES;
}

/* A triangle that comes close to a rim. */
typedef struct {
    Triangle corners;
    Vec3 normal;
} Neighbor;

typedef ARRAY(Neighbor) Neighbors;

static void find_neighbors(Survey *survey, const Rim *rim, Neighbors *neighbors) {
    Vec3 half = vec3_scale(vec3_sub(rim->to, rim->from), 0.5);
    Capsule sleeve = {vec3_add(rim->from, half), half, CUT_RANGE};
    Filter filter = survey_filter(survey, LAYER_SHOT);
    OverlapList near = {0};
    survey->out_of_memory |= !world_overlap_capsule(survey->world, &filter, &sleeve, &near);
    neighbors->count = 0;
    for (size_t i = 0; i < near.count; i++) {
        Triangle corners = body_triangle(near.items[i].collider, near.items[i].triangle);
        SURVEY_PUSH(survey, neighbors, (Neighbor){corners, triangle_normal(&corners)});
    }
    ARRAY_FREE(&near);
}

/* Whether the point is on a neighbor, at least `margin` from its sides. */
static bool lies_on_any(const Neighbors *neighbors, Vec3 point, double margin) {
    for (size_t i = 0; i < neighbors->count; i++) {
        const Neighbor *near = &neighbors->items[i];
        const Triangle *triangle = &near->corners;
        if (fabs(vec3_dot(vec3_sub(point, triangle->a), near->normal)) >= HAIR / 4 ||
            vec3_distance(point, triangle_closest_point(triangle, point)) >= HAIR / 4)
            continue;
        Vec3 corners[] = {triangle->a, triangle->b, triangle->c, triangle->a};
        int side = 0;
        while (side < 3 && vec3_distance(point, edge_closest_point(corners[side], corners[side + 1],
                                                                   point)) >= margin)
            side++;
        if (side == 3) return true;
    }
    return false;
}

/* Distances along a rim, in hairs. */
typedef ARRAY(uint64_t) Cuts;

/* Cuts the rim where it passes through the triangle, or passes one of its sides. */
static void cut_by_triangle(Survey *survey, const Rim *rim, const Neighbor *near, Cuts *cuts) {
    const Triangle *triangle = &near->corners;
    Vec3 normal = near->normal, along = vec3_sub(rim->to, rim->from);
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
static void cut_rim(Survey *survey, const Rim *rim, const Neighbors *neighbors, Cuts *cuts) {
    cuts->count = 0;
    for (size_t i = 0; i < neighbors->count; i++)
        cut_by_triangle(survey, rim, &neighbors->items[i], cuts);
    SURVEY_PUSH(survey, cuts, (uint64_t)(vec3_distance(rim->from, rim->to) / HAIR));
    if (cuts->count > 1) qsort(cuts->items, cuts->count, sizeof *cuts->items, compare_uint64);
}

/* Whether the face on which the probe runs looks out on the inside, from some way off. The line of
 * sight rises or falls, so that it is short in a wide hall. */
static bool looks_inside(const Prober *prober, const Probe *probe, Vec3 point, double rise) {
    Survey *survey = prober->survey;
    Vec3 from = vec3_add_scaled(vec3_add(point, probe->point), probe->direction, -CUT_RANGE);
    Vec3 sight = vec3_normalized(vec3_add(probe->off_face, vec3(0.11, rise, 0.07)));
    WorldHit seen;
    if (!survey_raycast(survey, LAYER_SHOT, from, survey_beyond(survey, from, sight), &seen) ||
        !seen.hit.front || seen.hit.distance < NEARBY / 2)
        return false;
    const Viewpoint *view =
        interior_view_at(&prober->searched->interior, seen.hit.point, seen.hit.normal);
    return view && view->is_inside;
}

/* A way through a solid wall has a rim on the outside too, so a large map can do without the wedges
 * that are indoors all along. Those of its furniture are most of its rims. */
static bool is_indoors(const Prober *prober, const Rim *rim, const Probe *probes) {
    const Interior *interior = &prober->searched->interior;
    if (!is_large(prober->survey) || vec3_is_zero(rim->other_outward) || !interior->views.count)
        return false;
    int samples = (int)ceil(vec3_distance(rim->from, rim->to) / prober->spacing);
    for (int i = 0; i < samples; i++) {
        Vec3 point = vec3_lerp(rim->from, rim->to, (i + 0.5) / samples);
        int look = 0;
        while (look < 4 && !looks_inside(prober, &probes[look % 2], point, look < 2 ? 0.5 : -0.3))
            look++;
        if (look == 4) return false;
    }
    return true;
}

/* Where the rim rests on another surface, as a crate's does on the floor, it bounds no gap. Where
 * solids abut, most lines would start on one of them, and no such line can be a leak. */
static void probe_point(Prober *prober, const Neighbors *neighbors, const Probe *probes, int count,
                        Vec3 point) {
    if (lies_on_any(neighbors, point, 2 * HAIR)) return;
    for (int i = 0; i < count; i++) {
        Probe probe = probes[i];
        probe.point = vec3_add(point, probe.point);
        if (!lies_on_any(neighbors, probe.point, 0)) try_probe(prober, &probe);
    }
}

static void probe_rim(Prober *prober, const Rim *rim, Neighbors *neighbors, Cuts *cuts) {
    Probe probes[MOST_PROBES];
    int count = probes_of(rim, probes);
    if (is_indoors(prober, rim, probes)) return;
    find_neighbors(prober->survey, rim, neighbors);
    cut_rim(prober->survey, rim, neighbors, cuts);
    Vec3 along = vec3_normalized(vec3_sub(rim->to, rim->from));
    double start = 0;
    for (size_t cut = 0; cut < cuts->count; cut++) {
        double length = (double)cuts->items[cut] * HAIR - start;
        int samples = length < 3 * HAIR ? 0 : (int)ceil(length / prober->spacing);
        for (int sample = 0; sample < samples; sample++)
            probe_point(
                prober, neighbors, probes, count,
                vec3_add_scaled(rim->from, along, start + length * (sample + 0.5) / samples));
        start += length;
    }
}

/* Rims that are probed together on all cores. The lines that escape are then handed on in order. */
typedef struct {
    const Searched *searched;
    const Rim *rims;
    double spacing;
    RimLines escaping[BATCH_SIZE / SURVEY_GRAIN];
} RimBatch;

static void probe_rims(Survey *survey, void *context, size_t begin, size_t end) {
    RimBatch *batch = context;
    Prober prober = {survey, batch->searched, &batch->escaping[begin / SURVEY_GRAIN],
                     batch->spacing, false};
    Neighbors neighbors = {0};
    Cuts cuts = {0};
    for (size_t i = begin; i < end; i++)
        if (!batch->rims[i].is_second_of_wedge)
            probe_rim(&prober, &batch->rims[i], &neighbors, &cuts);
    ARRAY_FREE(&neighbors);
    ARRAY_FREE(&cuts);
}

void probe_cracks(const Searched *searched, OnEscape *on_escape, void *context) {
    Survey *survey = searched->interior.survey;
    /* Most lines escape from a map that has lost its roof, so a large one must get that back first.
     */
    if (is_large(survey) && searched->interior.is_wide_open) return;
    Rims rims = {0};
    rims_find(survey, LAYER_SHOT, is_large(survey) ? 40 : 5, &rims);
    double length = 0;
    for (size_t i = 0; i < rims.count; i++)
        if (!rims.items[i].is_second_of_wedge)
            length += vec3_distance(rims.items[i].from, rims.items[i].to);
    for (size_t first = 0; first < rims.count && !survey->out_of_memory; first += BATCH_SIZE) {
        survey_progress(survey, "looking for cracks", first, rims.count);
        RimBatch batch = {.searched = searched,
                          .rims = rims.items + first,
                          .spacing = greater(0.5, length / SAMPLE_BUDGET)};
        size_t left = rims.count - first;
        survey_in_parallel(survey, left < BATCH_SIZE ? left : BATCH_SIZE, probe_rims, &batch);
        for (size_t list = 0; list < COUNT_OF(batch.escaping); list++) {
            for (size_t i = 0; i < batch.escaping[list].count; i++)
                on_escape(context, &batch.escaping[list].items[i]);
            ARRAY_FREE(&batch.escaping[list]);
        }
    }
    ARRAY_FREE(&rims);
}
