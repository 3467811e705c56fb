#include "analysis/surfaces.h"

#include "analysis/rims.h"
#include "world/body.h"

#define MISMATCH 0.5    /* How far apart what is drawn and what blocks may be. */
#define LEAST_AREA 0.05 /* Of a triangle that is worth a warning about what it does. */
#define THINNEST 1e-7   /* A triangle narrower than this is degenerate. */
#define UPRIGHT 0.3     /* The upward part of a wall's normal. */
#define LEVEL 0.7       /* The upward part of a floor's normal. */

typedef struct {
    Survey *survey;
    KeyTable groups;  /* The finding, from 1, of each kind on each object. */
    KeyTable corners; /* The layers on which these corners were seen, in this winding. */
    Layers present;   /* The layers that hold anything. */
} Inspection;

/* What the tests below need to know of a facet. */
typedef struct {
    const Facet *facet;
    Vec3 center, normal;
    double area;
} Patch;

static double area_of(const Triangle *triangle) {
    return vec3_length(triangle_cross(triangle)) / 2;
}

static void warn(Inspection *inspection, FindingKind kind, const Patch *patch) {
    Survey *survey = inspection->survey;
    const Facet *facet = patch->facet;
    const char *object =
        mesh_surface(index_mesh(as_body(facet->body)->collider.shape->index), facet->number)
            ->object;
    if (!object) object = facet->body->name;
    uint64_t key = hash_integer(kind, object ? hash_text(0, object) : facet->body->serial);
    uint32_t *group = key_table_number(&inspection->groups, key);
    Finding found = {.kind = kind,
                     .position = patch->center,
                     .body = facet->body,
                     .triangle = facet->number,
                     .count = 1};
    if (!group) {
        survey->out_of_memory = true;
    } else if (!*group) {
        if (!SURVEY_PUSH(survey, survey->findings, found))
            *group = (uint32_t)survey->findings->count;
    } else {
        Finding *kept = &survey->findings->items[*group - 1];
        Triangle largest = body_triangle(kept->body, kept->triangle);
        found.count = ++kept->count;
        if (patch->area > area_of(&largest)) *kept = found;
    }
}

static Vec3 point_off(const Patch *patch, double distance) {
    return vec3_add_scaled(patch->center, patch->normal, distance);
}

/* Where solids abut or overlap, faces that nobody can meet are normal. */
static bool is_buried(Survey *survey, const Patch *patch) {
    WorldHit inner;
    return survey_in_solid(survey, BUILT_IN_LAYERS, point_off(patch, 1e-3), &inner);
}

static bool is_degenerate(const Patch *patch) {
    Vec3 size = box_size(triangle_bounds(&patch->facet->triangle));
    return 2 * patch->area <= THINNEST * vec3_length(size);
}

/* Two sides of one sheet are no double, and nor are copies on different layers. */
static bool is_doubled(Inspection *inspection, const Patch *patch) {
    const Triangle *triangle = &patch->facet->triangle;
    uint64_t a = corner_key(triangle->a), b = corner_key(triangle->b), c = corner_key(triangle->c);
    uint64_t key = hash_integer(a, b) + hash_integer(b, c) + hash_integer(c, a);
    uint32_t *seen_on = key_table_number(&inspection->corners, key);
    inspection->survey->out_of_memory |= !seen_on;
    if (!seen_on) return false;
    bool is_again = facet_is_on(patch->facet, *seen_on);
    *seen_on |= patch->facet->body->entry.layers;
    return is_again;
}

/* A ceiling has ground below it, and the underside of a solid has that solid above. */
static bool is_ground_facing_down(Survey *survey, const Patch *patch) {
    if (!facet_is_on(patch->facet, LAYER_GROUND) || patch->normal.y > -LEVEL) return false;
    Vec3 above = vec3_add(patch->center, vec3(0, 1e-4, 0));
    Vec3 below = vec3_add(patch->center, vec3(0, -1e-4, 0));
    WorldHit hit;
    if (survey_ground(survey, LAYER_GROUND, below, &hit)) return false;
    Vec3 sky = survey_beyond(survey, above, vec3(0, 1, 0));
    bool is_underside = survey_raycast(survey, LAYER_GROUND, above, sky, &hit) && !hit.hit.front;
    return !is_underside && !survey_in_solid(survey, LAYER_GROUND, above, &hit);
}

static bool is_wall_without(Inspection *inspection, const Patch *patch, Layers on, Layers missing) {
    return facet_is_on(patch->facet, on) && !facet_is_on(patch->facet, missing) &&
           (inspection->present & missing) && fabs(patch->normal.y) < UPRIGHT &&
           !survey_touches(inspection->survey, missing, patch->center, MISMATCH);
}

static void inspect(Inspection *inspection, const Facet *facet) {
    Survey *survey = inspection->survey;
    const Triangle *triangle = &facet->triangle;
    Vec3 center = vec3_divide(vec3_add(vec3_add(triangle->a, triangle->b), triangle->c), 3);
    Patch patch = {facet, center, triangle_normal(triangle), area_of(triangle)};
    bool holds[FINDING_KINDS] = {[FINDING_DEGENERATE] = is_degenerate(&patch)};
    holds[FINDING_DOUBLED] = !holds[FINDING_DEGENERATE] && is_doubled(inspection, &patch);
    if (patch.area >= LEAST_AREA) {
        holds[FINDING_GROUND_FACES_DOWN] = is_ground_facing_down(survey, &patch);
        holds[FINDING_INVISIBLE_WALL] =
            is_wall_without(inspection, &patch, LAYER_WALL | LAYER_SHOT, LAYER_RENDER);
        holds[FINDING_SHOOT_THROUGH_WALL] =
            is_wall_without(inspection, &patch, LAYER_RENDER, LAYER_SHOT);
    }
    for (FindingKind kind = 0; kind < FINDING_KINDS; kind++)
        if (holds[kind] && !is_buried(survey, &patch)) warn(inspection, kind, &patch);
}

void find_odd_surfaces(Survey *survey) {
    Inspection inspection = {.survey = survey};
    for (size_t i = 0; i < survey->facets.count; i++)
        inspection.present |= survey->facets.items[i].body->entry.layers;
    for (size_t i = 0; i < survey->facets.count && !survey->out_of_memory; i++)
        inspect(&inspection, &survey->facets.items[i]);
    key_table_free(&inspection.groups);
    key_table_free(&inspection.corners);
}
