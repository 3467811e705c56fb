#include "analysis/shot_trial.h"

#include "actors/actor.h"
#include "world/body.h"
#include "world/world.h"

bool start_is_free(ShotSearch *search, Vec3 position) {
    const Rules *rules = search->request->rules;
    WorldHit inner;
    return !survey_touches(&search->survey, rules->values.layers, position,
                           rules->values.radius + 1e-4) &&
           !survey_in_solid(&search->survey, rules->values.layers, position, &inner);
}

/* An actor who stands for the target stops the shot at the zone's very edge. */
static bool hits_actor_in_zone(const World *world, const Prediction *prediction, const Zone *zone) {
    for (size_t i = 0; zone->radius > 0 && i < prediction->hits.count; i++) {
        const Actor *actor = as_actor(collider_by_id(world, prediction->hits.items[i]->hit.id));
        if (!actor) continue;
        Vec3 center = actor_capsule(actor, actor->collider.pose.position).center;
        if (zone_distance(zone, center, center) == 0) return true;
    }
    return false;
}

static double score_of(const World *world, const Prediction *prediction, const Zone *zone) {
    Vec3 middle = box_center(zone->core);
    double size = vec3_length(box_size(zone->core)) / 2 + zone->radius;
    double miss = hits_actor_in_zone(world, prediction, zone) ? 0 : INFINITY, off_middle = INFINITY;
    for (size_t i = 1; i < prediction->points.count; i++) {
        Vec3 from = prediction->points.items[i - 1], to = prediction->points.items[i];
        double distance = vec3_distance(edge_closest_point(from, to, middle), middle);
        off_middle = lesser(off_middle, distance);
        if (distance - size < miss) miss = lesser(miss, zone_distance(zone, from, to));
    }
    return miss > 0 ? miss : -1 / (1 + off_middle);
}

static void note_obstacle(ShotSearch *search) {
    if (search->prediction.hits.count == 0) return;
    const CaromHit *first = &search->prediction.hits.items[0]->hit;
    if (carom_type_of(first->id) != CAROM_BODY) return;
    search->obstacles[search->obstacles_met++ % OBSTACLE_COUNT] =
        body_triangle(collider_by_id(search->request->world, first->id), first->triangle);
}

/* Someone who stands where a shot starts is taken to fire it, rather than to stop it. */
static Collider *shooter_at(ShotSearch *search, Vec3 position) {
    const ShotRequest *request = search->request;
    if (request->world->colliders.living[COLLIDER_ACTOR].count == 0) return NULL;
    Filter filter = {.layers = request->rules->values.layers};
    Capsule ball = {.center = position, .radius = request->rules->values.radius + 1e-4};
    OverlapList found = {0};
    search->survey.out_of_memory |= !world_overlap_capsule(request->world, &filter, &ball, &found);
    Collider *shooter = NULL;
    for (size_t i = 0; i < found.count && !shooter; i++)
        if (as_actor(found.items[i].collider)) shooter = found.items[i].collider;
    ARRAY_FREE(&found);
    return shooter;
}

Trial try_shot(ShotSearch *search, Vec3 position, Vec3 direction) {
    const ShotRequest *request = search->request;
    Trial trial = {.position = position, .direction = direction, .score = INFINITY};
    if (!shots_remain(search) || vec3_is_zero(direction)) return trial;
    search->tried++;
    trial.owner = shooter_at(search, position);

    CaromShot shot = {.position = vec3_out(position),
                      .direction = vec3_out(direction),
                      .owner = trial.owner ? trial.owner->id : 0,
                      .has_target = request->rules->values.homing > 0,
                      .target_point = vec3_out(box_center(request->to.core)),
                      .ignore = request->ignoring.ignored,
                      .ignore_count = request->ignoring.ignored_count};
    if (!bullets_predict(request->bullets, request->rules, &shot, &search->prediction, NULL)) {
        search->survey.out_of_memory = true;
        return trial;
    }
    note_obstacle(search);
    trial.score = score_of(request->world, &search->prediction, &request->to);
    if (trial.score < 0 && !start_is_free(search, position)) trial.score = INFINITY;
    if (trial.score < search->best.score) search->best = trial;
    return trial;
}
