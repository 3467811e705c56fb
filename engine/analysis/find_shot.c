/* The search takes turns among several ways of aiming. Each makes a few shots, and the best of
 * those is then nudged for as long as that brings it closer. */
#include "analysis/find_shot.h"

#include "analysis/shot_trial.h"
#include "bullets/aim.h"
#include "world/body.h"
#include "world/world.h"

enum { SHOTS_PER_TURN = 24, PATIENCE = 16, NUDGE_LIMIT = 200, START_ATTEMPTS = 8 * START_COUNT };

static double uniform(ShotSearch *search, double low, double high) {
    return random_between(&search->random, low, high);
}

static size_t pick(ShotSearch *search, size_t count) {
    return random_bits(&search->random) % count;
}

/* Every size from 1 down to 2^-`halvings` is about as likely. */
static double any_scale(ShotSearch *search, int halvings) {
    double share = uniform(search, 0.5, 1);
    return share / (double)(1U << pick(search, halvings));
}

static Vec3 any_start(ShotSearch *search) {
    return search->starts[pick(search, search->start_count)];
}

static Vec3 any_target(ShotSearch *search) {
    return zone_random_point(&search->request->to, &search->random);
}

static Trial better_of(Trial a, Trial b) {
    return b.score < a.score ? b : a;
}

/* Tries both arcs through a point, or the straight line if the point is out of their reach. */
static Trial try_towards(ShotSearch *search, Vec3 start, Vec3 point) {
    if (vec3_equal(start, point)) return try_shot(search, start, vec3(0, 1, 0));
    const ShotRequest *request = search->request;
    CaromAim aim;
    if (!bullets_aim(request->bullets, request->rules, start, point, vec3_splat(0), &aim))
        aim.low = aim.high = vec3_out(vec3_normalized(vec3_sub(point, start)));
    Trial low = try_shot(search, start, vec3_in(aim.low));
    if (low.score < 0 || vec3_equal(vec3_in(aim.low), vec3_in(aim.high))) return low;
    return better_of(low, try_shot(search, start, vec3_in(aim.high)));
}

static Trial aim_directly(ShotSearch *search) {
    Vec3 start = any_start(search);
    return try_towards(search, start, any_target(search));
}

/* A slit or a wall's top lies just past an edge of a triangle that stopped an earlier shot. */
static Trial aim_past_an_edge(ShotSearch *search) {
    size_t known = search->obstacles_met < OBSTACLE_COUNT ? search->obstacles_met : OBSTACLE_COUNT;
    if (known == 0) return aim_directly(search);
    const Triangle *obstacle = &search->obstacles[pick(search, known)];
    Vec3 corners[] = {obstacle->a, obstacle->b, obstacle->c, obstacle->a};
    const Vec3 *edge = &corners[pick(search, 3)];
    Vec3 start = any_start(search), target = any_target(search);

    Vec3 via = vec3_lerp(edge[0], edge[1], uniform(search, 0, 1));
    for (size_t rounds = pick(search, 3); rounds > 0; rounds--)
        via = edge_closest_point(edge[0], edge[1], edge_closest_point(start, target, via));
    Vec3 outward =
        vec3_normalized(vec3_cross(vec3_sub(edge[1], edge[0]), triangle_normal(obstacle)));
    via = vec3_add_scaled(via, outward,
                          search->request->rules->values.radius + 0.3 * any_scale(search, 6));

    /* Step sideways to line up with the target, as far as the zone allows. */
    Vec3 back = vec3_normalized(vec3_sub(via, target));
    Vec3 in_line = vec3_sub(start, vec3_reject(vec3_sub(start, via), back));
    return try_towards(search, zone_clamp(&search->request->from, in_line), via);
}

/* Any body's triangle, so that a small plate gets its turn, or else one that is in sight. */
static bool pick_mirror(ShotSearch *search, Vec3 start, Triangle *mirror) {
    const ColliderList *bodies = &search->request->world->colliders.living[COLLIDER_BODY];
    if (bodies->count > 0 && pick(search, 2)) {
        const Collider *body = bodies->items[pick(search, bodies->count)];
        size_t triangles = index_mesh(body->shape->index)->faces.count;
        if (triangles > 0) *mirror = body_triangle(body, (uint32_t)pick(search, triangles));
        return triangles > 0;
    }
    Vec3 eye = pick(search, 2) ? start : any_target(search);
    Vec3 end = survey_beyond(&search->survey, eye, random_direction(&search->random));
    WorldHit hit;
    if (!survey_raycast(&search->survey, search->request->rules->values.layers, eye, end, &hit))
        return false;
    *mirror = body_triangle(hit.collider, hit.hit.triangle);
    return true;
}

/* Aims at the target's image in a surface. A bounce that loses speed off the surface moves the
 * image deeper, and one that loses speed along it brings it nearer. Half the shots go for any
 * point of the surface instead, for nudging to make good. */
static Trial aim_at_an_image(ShotSearch *search) {
    Vec3 start = any_start(search), target = any_target(search);
    Triangle mirror;
    if (!pick_mirror(search, start, &mirror)) return aim_directly(search);
    const CaromRules *contact = &search->request->rules->values;
    double depth = contact->bounciness > 0 ? (1 - contact->friction) / contact->bounciness
                                           : 1 / uniform(search, 0.2, 1);
    Vec3 normal = triangle_normal(&mirror);
    double height = vec3_dot(vec3_sub(target, mirror.a), normal);
    Vec3 image = vec3_add_scaled(target, normal, -(1 + lesser(depth, 100)) * height);
    if (pick(search, 2)) return try_towards(search, start, image);
    Vec3 on_edge = vec3_lerp(mirror.b, mirror.c, uniform(search, 0, 1));
    return try_towards(search, start, vec3_lerp(mirror.a, on_edge, sqrt(uniform(search, 0, 1))));
}

static Trial aim_anywhere(ShotSearch *search) {
    Vec3 start = any_start(search);
    return try_shot(search, start, random_direction(&search->random));
}

static Trial nudge(ShotSearch *search, Trial trial) {
    const Zone *from = &search->request->from;
    double turn = 0.25 * any_scale(search, 10);
    Vec3 direction =
        vec3_normalized(vec3_add_scaled(trial.direction, random_direction(&search->random), turn));
    if (pick(search, 3)) return try_shot(search, trial.position, direction);
    double share = any_scale(search, 6);
    Vec3 position = vec3_lerp(trial.position, zone_random_point(from, &search->random), share);
    return try_shot(search, position, pick(search, 2) ? direction : trial.direction);
}

/* A shot that arrives is brought nearer the middle too, so that it has some margin. */
static void refine(ShotSearch *search, Trial trial) {
    for (int count = 0, idle = 0; count < NUDGE_LIMIT && idle < PATIENCE && trial.score > -0.9;
         count++) {
        Trial next = better_of(trial, nudge(search, trial));
        idle = next.score < trial.score - 0.02 * fabs(trial.score) ? 0 : idle + 1;
        trial = next;
    }
}

static void take_turn(ShotSearch *search, Trial (*aim)(ShotSearch *search)) {
    Trial best = aim(search);
    for (int i = 1; i < SHOTS_PER_TURN && best.score >= 0; i++) best = better_of(best, aim(search));
    if (isfinite(best.score)) refine(search, best);
}

/* The first is the zone's middle, if that is free. */
static void gather_starts(ShotSearch *search) {
    const Zone *from = &search->request->from;
    for (int i = 0; i < START_ATTEMPTS && search->start_count < START_COUNT; i++) {
        Vec3 start = i == 0 ? box_center(from->core) : zone_random_point(from, &search->random);
        if (start_is_free(search, start)) search->starts[search->start_count++] = start;
    }
}

static void run_search(ShotSearch *search) {
    static Trial (*const WAYS[])(ShotSearch *) = {aim_directly,    aim_past_an_edge,
                                                  aim_at_an_image, aim_past_an_edge,
                                                  aim_at_an_image, aim_anywhere};
    Trial first = try_towards(search, search->starts[0], box_center(search->request->to.core));
    if (isfinite(first.score)) refine(search, first);
    for (size_t turn = 0; search->best.score >= 0 && shots_remain(search); turn++)
        take_turn(search, WAYS[turn % COUNT_OF(WAYS)]);
}

bool find_shot(const ShotRequest *request, ShotAnswer *answer, Error *error) {
    ShotSearch search = {.request = request,
                         .survey = survey_of(request->world),
                         .random = random_seeded(request->seed),
                         .prediction.wants_points = true,
                         .best.score = INFINITY};
    search.survey.ignoring = request->ignoring;
    gather_starts(&search);
    if (search.start_count > 0) run_search(&search);
    prediction_free(&search.prediction);
    if (search.survey.out_of_memory) return fail_memory(error);
    if (search.start_count == 0) return fail(error, "'from' lies wholly inside solids");
    *answer = (ShotAnswer){search.best.score < 0, search.best.position, search.best.direction,
                           search.best.owner, search.tried};
    return true;
}
