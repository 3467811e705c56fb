#include "analysis/survey.h"

#include "base/parallel.h"
#include "math/elementary.h"
#include "world/body.h"
#include "world/world.h"

Triangle body_triangle(const Collider *body, uint32_t number) {
    Triangle local = mesh_triangle(index_mesh(body->shape->index), number);
    const Pose *pose = &body->pose;
    return (Triangle){point_to_world(pose, local.a), point_to_world(pose, local.b),
                      point_to_world(pose, local.c)};
}

Survey survey_of(World *world) {
    const ColliderList *bodies = &world->colliders.living[COLLIDER_BODY];
    Survey survey = {.world = world, .bounds = box_empty()};
    for (size_t i = 0; i < bodies->count; i++)
        if (!box_is_empty(bodies->items[i]->shape->bounds))
            survey.bounds = box_union(survey.bounds, collider_box(bodies->items[i]));
    return survey;
}

void survey_gather(Survey *survey) {
    survey->threads = parallel_cores();
    const ColliderList *bodies = &survey->world->colliders.living[COLLIDER_BODY];
    for (size_t i = 0; i < bodies->count; i++) {
        const Collider *body = bodies->items[i];
        if (!index_allows_threads(body->shape->index)) survey->threads = 1;
        size_t count = index_mesh(body->shape->index)->faces.count;
        for (uint32_t number = 0; number < count; number++)
            SURVEY_PUSH(survey, &survey->triangles,
                        (WorldTriangle){body_triangle(body, number), body, number});
    }
}

typedef struct {
    const Survey *survey;
    SurveyTask *task;
    void *context;
    atomic_bool out_of_memory;
} SharedTask;

static void do_share(void *context, size_t begin, size_t end, int worker) {
    (void)worker;
    SharedTask *shared = context;
    Survey own = *shared->survey;
    Tally uncounted = {0};
    own.ignoring.own_tally = &uncounted;
    for (size_t first = begin; first < end; first += SURVEY_GRAIN)
        shared->task(&own, shared->context, first,
                     end - first < SURVEY_GRAIN ? end : first + SURVEY_GRAIN);
    if (own.out_of_memory) shared->out_of_memory = true;
}

void survey_in_parallel(Survey *survey, size_t count, SurveyTask *task, void *context) {
    colliders_refresh(survey->world);
    SharedTask shared = {survey, task, context, false};
    parallel_for(count, SURVEY_GRAIN, survey->threads, do_share, &shared);
    survey->out_of_memory |= shared.out_of_memory;
}

Filter survey_filter(const Survey *survey, Layers layers) {
    Filter filter = survey->ignoring;
    filter.layers = layers;
    filter.skips_actors = true;
    return filter;
}

bool survey_raycast(Survey *survey, Layers layers, Vec3 from, Vec3 to, WorldHit *hit) {
    Filter filter = survey_filter(survey, layers);
    return world_raycast(survey->world, &filter, &(Segment){.from = from, .to = to}, hit);
}

bool survey_blocked(Survey *survey, Layers layers, Vec3 from, Vec3 to) {
    Filter filter = survey_filter(survey, layers);
    return world_blocked(survey->world, &filter, &(Segment){.from = from, .to = to});
}

bool survey_ball_blocked(Survey *survey, Layers layers, Vec3 from, Vec3 to, double radius) {
    Filter filter = survey_filter(survey, layers);
    Sweep sweep = {.shape = {.center = from, .radius = radius}, .to = to};
    WorldHit hit;
    return world_sweep(survey->world, &filter, &sweep, &hit);
}

bool survey_touches(Survey *survey, Layers layers, Vec3 center, double radius) {
    Filter filter = survey_filter(survey, layers);
    Capsule ball = {.center = center, .radius = radius};
    OverlapList found = {0};
    survey->out_of_memory |= !world_overlap_capsule(survey->world, &filter, &ball, &found);
    bool touches = found.count > 0;
    ARRAY_FREE(&found);
    return touches;
}

bool survey_ground(Survey *survey, Layers layers, Vec3 point, WorldHit *hit) {
    Filter filter = survey_filter(survey, layers);
    return world_ground(survey->world, &filter, point, false, hit);
}

bool survey_escapes(Survey *survey, Vec3 from, Vec3 direction) {
    return !survey_blocked(survey, LAYER_SHOT, from, survey_beyond(survey, from, direction));
}

void survey_progress(const Survey *survey, const char *stage, size_t done, size_t total) {
    survey->request->progress(survey->request->context, stage, (double)done / (double)total);
}

bool survey_crosses_opening(const Survey *survey, Vec3 from, Vec3 to) {
    for (size_t i = 0; i < survey->request->opening_count; i++)
        if (triangle_touches_box(&(Triangle){from, to, to}, survey->request->openings[i]))
            return true;
    return false;
}

Vec3 survey_beyond(const Survey *survey, Vec3 from, Vec3 direction) {
    Box outer = box_padded(box_including(survey->bounds, from), vec3_splat(1));
    double distance = INFINITY;
    for (int axis = 0; axis < 3; axis++) {
        double step = direction.axis[axis];
        double wall = step > 0 ? outer.max.axis[axis] : outer.min.axis[axis];
        if (step != 0) distance = lesser(distance, (wall - from.axis[axis]) / step);
    }
    return vec3_add_scaled(from, direction, distance);
}

/* Whether the ray comes to leave more solids than it has entered. Crossings at one place are
 * counted together, since abutting faces come in either order. */
static bool leaves_a_solid(Survey *survey, Layers layers, Segment ray, WorldHit *inner) {
    Filter filter = survey_filter(survey, layers);
    WorldHitList hits = {0};
    survey->out_of_memory |= !world_raycast_all(survey->world, &filter, &ray, &hits);
    int balance = 0;
    bool leaves = false;
    for (size_t i = 0; i < hits.count && !leaves; i++) {
        const WorldHit *hit = &hits.items[i];
        balance += hit->hit.front ? -1 : 1;
        if (!hit->hit.front) *inner = *hit;
        bool is_last_here = i + 1 == hits.count || hit[1].hit.distance - hit->hit.distance > 1e-4;
        leaves = balance > 0 && is_last_here;
    }
    ARRAY_FREE(&hits);
    return leaves;
}

bool survey_in_solid(Survey *survey, Layers layers, Vec3 point, WorldHit *inner) {
    static const Vec3 DIRECTIONS[] = {{{0.93, 0.05, 0.37}},
                                      {{-0.91, 0.07, -0.41}},
                                      {{0.35, 0.03, -0.94}},
                                      {{-0.39, 0.04, 0.92}},
                                      {{0.11, 0.99, 0.07}}};
    for (size_t i = 0; i < COUNT_OF(DIRECTIONS); i++) {
        Vec3 end = survey_beyond(survey, point, vec3_normalized(DIRECTIONS[i]));
        if (!leaves_a_solid(survey, layers, (Segment){.from = point, .to = end}, inner))
            return false;
    }
    return true;
}

Vec3 random_direction(Random *random) {
    double rise = random_between(random, -1, 1), yaw = random_between(random, 0, 360);
    double level = sqrt(1 - rise * rise);
    return vec3(level * cos_deg(yaw), rise, level * sin_deg(yaw));
}
