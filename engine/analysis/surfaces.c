#include "analysis/surfaces.h"

#include "analysis/rims.h"
#include "world/body.h"

#define MISMATCH 0.5    /* How far apart what is drawn and what blocks may be. */
#define LEAST_AREA 0.05 /* Of a triangle that is worth a warning about what it does. */
#define THINNEST 1e-7   /* A triangle narrower than this is degenerate. */
#define UPRIGHT 0.3     /* The upward part of a wall's normal. */
#define LEVEL 0.7       /* The upward part of a floor's normal. */

/* A triangle with a fault. Those of one kind and object that share corners make one finding. */
typedef struct {
    Finding finding;
    double area;
    uint32_t joined; /* An earlier one of the same finding, or itself. */
} Fault;

typedef struct {
    Survey *survey;
    ARRAY(Fault) faults;
    HashTable fault_at; /* The number, from 1, of a fault of each kind and object at each corner. */
    HashTable corners;  /* The layers on which these corners were seen, in this winding. */
    Layers present;     /* The layers that hold anything. */
    bool is_declared;   /* Of the body that is being inspected. */
} Inspection;

/* What the tests below need to know of a triangle. */
typedef struct {
    const WorldTriangle *face;
    Vec3 center, normal;
    double area;
} Sample;

static double area_of(const Triangle *triangle) {
    return vec3_length(triangle_cross(triangle)) / 2;
}

static uint32_t first_joined(Fault *faults, uint32_t number) {
    while (faults[number].joined != number)
        number = faults[number].joined = faults[faults[number].joined].joined;
    return number;
}

static void warn(Inspection *inspection, FindingKind kind, const Sample *sample) {
    Survey *survey = inspection->survey;
    const WorldTriangle *face = sample->face;
    const char *object = mesh_surface(index_mesh(face->body->shape->index), face->number)->object;
    if (!object) object = face->body->name;
    uint64_t key = hash_integer(kind, object ? hash_text(0, object) : face->body->serial);
    uint32_t added = (uint32_t)inspection->faults.count;
    Finding found = {
        .kind = kind, .position = sample->center, .body = face->body, .triangle = face->number};
    if (SURVEY_PUSH(survey, &inspection->faults, (Fault){found, sample->area, added})) return;
    Vec3 corners[] = {face->corners.a, face->corners.b, face->corners.c};
    for (int i = 0; i < 3; i++) {
        uint32_t *other = table_number(&inspection->fault_at, hash_vec3(key, corners[i]));
        survey->out_of_memory |= !other;
        if (!other) return;
        Fault *faults = inspection->faults.items;
        uint32_t a = first_joined(faults, added), b = *other ? first_joined(faults, *other - 1) : a;
        faults[a].joined = faults[b].joined = a < b ? a : b;
        *other = added + 1;
    }
}

/* Each finding stands at its largest triangle. */
static void report_faults(Inspection *inspection) {
    Fault *faults = inspection->faults.items;
    for (uint32_t i = 0; i < inspection->faults.count; i++) {
        Fault *first = &faults[first_joined(faults, i)];
        uint32_t count = first->finding.count + 1;
        if (faults[i].area > first->area) {
            first->finding = faults[i].finding;
            first->area = faults[i].area;
        }
        first->finding.count = count;
    }
    for (uint32_t i = 0; i < inspection->faults.count; i++)
        if (faults[i].joined == i)
            SURVEY_PUSH(inspection->survey, inspection->survey->findings, faults[i].finding);
}

static Vec3 point_off(const Sample *sample, double distance) {
    return vec3_add_scaled(sample->center, sample->normal, distance);
}

/* Where solids abut or overlap, faces that nobody can meet are normal. */
static bool is_buried(Survey *survey, const Sample *sample) {
    WorldHit inner;
    return survey_in_solid(survey, BUILT_IN_LAYERS, point_off(sample, 1e-3), &inner);
}

static bool is_degenerate(const Sample *sample) {
    Vec3 size = box_size(triangle_bounds(&sample->face->corners));
    return 2 * sample->area <= THINNEST * vec3_length(size);
}

/* Two sides of one sheet are no double, and nor are copies on different layers. */
static bool is_doubled(Inspection *inspection, const Sample *sample) {
    const Triangle *triangle = &sample->face->corners;
    uint64_t a = corner_key(triangle->a), b = corner_key(triangle->b), c = corner_key(triangle->c);
    uint64_t key = hash_integer(a, b) + hash_integer(b, c) + hash_integer(c, a);
    uint32_t *seen_on = table_number(&inspection->corners, key);
    inspection->survey->out_of_memory |= !seen_on;
    if (!seen_on) return false;
    bool is_again = triangle_is_on(sample->face, *seen_on);
    *seen_on |= sample->face->body->entry.layers;
    return is_again;
}

/* A ceiling has ground below it, and the underside of a solid has that solid above. */
static bool is_ground_facing_down(Survey *survey, const Sample *sample) {
    if (!triangle_is_on(sample->face, LAYER_GROUND) || sample->normal.y > -LEVEL) return false;
    Vec3 above = vec3_add(sample->center, vec3(0, 1e-4, 0));
    Vec3 below = vec3_add(sample->center, vec3(0, -1e-4, 0));
    WorldHit hit;
    if (survey_ground(survey, LAYER_GROUND, below, &hit)) return false;
    Vec3 sky = survey_beyond(survey, above, vec3(0, 1, 0));
    bool is_underside = survey_raycast(survey, LAYER_GROUND, above, sky, &hit) && !hit.hit.front;
    return !is_underside && !survey_in_solid(survey, LAYER_GROUND, above, &hit);
}

static bool is_wall_without(Inspection *inspection, const Sample *sample, Layers on,
                            Layers missing) {
    return !inspection->is_declared && triangle_is_on(sample->face, on) &&
           !triangle_is_on(sample->face, missing) && (inspection->present & missing) &&
           fabs(sample->normal.y) < UPRIGHT &&
           !survey_touches(inspection->survey, missing, sample->center, MISMATCH);
}

static void inspect(Inspection *inspection, const WorldTriangle *face) {
    Survey *survey = inspection->survey;
    const Triangle *triangle = &face->corners;
    Vec3 center = vec3_divide(vec3_add(vec3_add(triangle->a, triangle->b), triangle->c), 3);
    Sample sample = {face, center, triangle_normal(triangle), area_of(triangle)};
    bool holds[FINDING_KINDS] = {[FINDING_DEGENERATE] = is_degenerate(&sample)};
    bool is_tool = inspection->is_declared && !triangle_is_on(face, LAYER_RENDER);
    holds[FINDING_DOUBLED] =
        !holds[FINDING_DEGENERATE] && !is_tool && is_doubled(inspection, &sample);
    if (sample.area >= LEAST_AREA) {
        holds[FINDING_GROUND_FACES_DOWN] = is_ground_facing_down(survey, &sample);
        holds[FINDING_INVISIBLE_WALL] =
            is_wall_without(inspection, &sample, LAYER_WALL | LAYER_SHOT, LAYER_RENDER);
        holds[FINDING_SHOOT_THROUGH_WALL] =
            is_wall_without(inspection, &sample, LAYER_RENDER, LAYER_SHOT);
    }
    for (FindingKind kind = 0; kind < FINDING_KINDS; kind++)
        if (holds[kind] && !is_buried(survey, &sample)) warn(inspection, kind, &sample);
}

static bool is_declared(const AuditRequest *request, const Collider *body) {
    for (size_t i = 0; i < request->declared.count; i++)
        if (request->declared.items[i] == body->id) return true;
    return false;
}

void find_odd_surfaces(Survey *survey) {
    Inspection inspection = {.survey = survey};
    const WorldTriangle *faces = survey->triangles.items;
    for (size_t i = 0; i < survey->triangles.count; i++)
        inspection.present |= faces[i].body->entry.layers;
    for (size_t i = 0; i < survey->triangles.count && !survey->out_of_memory; i++) {
        if (i % 4096 == 0)
            survey_progress(survey, "inspecting the surfaces", i, survey->triangles.count);
        if (faces[i].number == 0)
            inspection.is_declared = is_declared(survey->request, faces[i].body);
        inspect(&inspection, &faces[i]);
    }
    report_faults(&inspection);
    ARRAY_FREE(&inspection.faults);
    table_free(&inspection.fault_at);
    table_free(&inspection.corners);
}
