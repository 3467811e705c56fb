#include "audit/survey.h"

#include "world/body.h"
#include "world/world.h"

Triangle body_triangle(const Collider *body, uint32_t number) {
    Triangle local = mesh_triangle(index_mesh(as_body(body)->index), number);
    const Placement *placement = &body->placement;
    return (Triangle){point_to_world(placement, local.a), point_to_world(placement, local.b),
                      point_to_world(placement, local.c)};
}

void survey_gather(Survey *survey) {
    const ColliderList *bodies = &survey->request->world->colliders.living[COLLIDER_BODY];
    survey->bounds = box_empty();
    for (size_t i = 0; i < bodies->count; i++) {
        const Collider *body = bodies->items[i];
        size_t count = index_mesh(as_body(body)->index)->faces.count;
        for (uint32_t number = 0; number < count; number++)
            SURVEY_PUSH(survey, &survey->facets,
                        (Facet){body_triangle(body, number), body, number});
        if (count > 0) survey->bounds = box_union(survey->bounds, collider_box(body));
    }
}

static Filter bodies_on(Layers layers) {
    return (Filter){.layers = layers, .skips_actors = true};
}

bool survey_raycast(Survey *survey, Layers layers, Vec3 from, Vec3 to, WorldHit *hit) {
    Filter filter = bodies_on(layers);
    return world_raycast(survey->request->world, &filter, &(Segment){.from = from, .to = to}, hit);
}

bool survey_blocked(Survey *survey, Layers layers, Vec3 from, Vec3 to) {
    Filter filter = bodies_on(layers);
    return world_blocked(survey->request->world, &filter, &(Segment){.from = from, .to = to});
}

bool survey_ball_blocked(Survey *survey, Layers layers, Vec3 from, Vec3 to, double radius) {
    Filter filter = bodies_on(layers);
    Sweep sweep = {.shape = {.center = from, .radius = radius}, .to = to};
    WorldHit hit;
    return world_sweep(survey->request->world, &filter, &sweep, &hit);
}

bool survey_touches(Survey *survey, Layers layers, Vec3 center, double radius) {
    Filter filter = bodies_on(layers);
    Capsule ball = {.center = center, .radius = radius};
    OverlapList found = {0};
    survey->out_of_memory |= !world_overlap_capsule(survey->request->world, &filter, &ball, &found);
    bool touches = found.count > 0;
    ARRAY_FREE(&found);
    return touches;
}

bool survey_ground(Survey *survey, Layers layers, Vec3 point, WorldHit *hit) {
    Filter filter = bodies_on(layers);
    return world_ground(survey->request->world, &filter, point, false, hit);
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
    Filter filter = bodies_on(layers);
    WorldHitList hits = {0};
    survey->out_of_memory |= !world_raycast_all(survey->request->world, &filter, &ray, &hits);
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
