#include "analysis/shot_trial.h"

#include "actors/actor.h"
#include "analysis/shot_leads.h"

/* A miss scores at least this, however near it came. */
#define NEAR_MISS 1e-6

/* A rebound off the victim hangs on just where that stands, so it must gain this much to be chosen.
 */
#define REBOUND_DISCOUNT 0.98

void marksman_begin_turn(Marksman *marksman, Target *target, uint64_t turn, int64_t allowed) {
    marksman->target = target;
    marksman->turn = turn;
    marksman->random = random_seeded(hash_integer(marksman->search->request.seed, turn));
    marksman->tried = 0;
    marksman->allowed = allowed;
    marksman->obstacles_met = 0;
    marksman->offers_leads =
        !target || random_between(&marksman->random, 0, 1) < marksman->search->lead_share;
    if (target && marksman->lane) lane_place_stand_in(marksman->lane, zone_feet(&target->zone));
}

void marksman_free(Marksman *marksman) {
    prediction_free(&marksman->prediction);
    ARRAY_FREE(&marksman->track);
    ARRAY_FREE(&marksman->blasted);
    ARRAY_FREE(&marksman->near);
    ARRAY_FREE(&marksman->crossings);
}

Filter marksman_filter(Marksman *marksman) {
    const ShotRequest *request = &marksman->search->request;
    Filter filter = request->ignoring;
    filter.layers = request->rules->values.layers;
    filter.skips_actors = true;
    filter.own_tally = &marksman->ledger.tally;
    return filter;
}

const Collider *actor_at(Marksman *marksman, Vec3 point, double radius) {
    Filter filter = marksman_filter(marksman);
    filter.skips_actors = false;
    const BoxTree *actors = &marksman->world->colliders.trees[COLLIDER_ACTOR];
    if (!box_tree_may_hold(actors, filter.layers, filter.layers, false)) return NULL;
    ColliderList *near = &marksman->near;
    near->count = 0;
    Box box = box_padded((Box){point, point}, vec3_splat(radius));
    marksman->ledger.out_of_memory |= !world_colliders_near(marksman->world, &filter, box, near);
    for (size_t i = 0; i < near->count; i++) {
        const Actor *actor = as_actor(near->items[i]);
        if (!actor) continue;
        Capsule hull = actor_capsule(actor, actor->collider.pose.position);
        if (capsule_clearance(&hull, point, radius) <= 0) return near->items[i];
    }
    return NULL;
}

bool can_move_muzzle(Marksman *marksman, Vec3 from, Vec3 to) {
    Filter filter = marksman_filter(marksman);
    double radius = marksman->search->request.rules->values.radius + 1e-4;
    Sweep sweep = {.shape = {.center = from, .radius = radius}, .to = to};
    WorldHit hit;
    return vec3_equal(from, to) || !world_sweep(marksman->world, &filter, &sweep, &hit);
}

/* The world time at which the shot hits the actor who stands for the target, or is set off by it.
 */
static double time_of_meeting(const Marksman *marksman, const Collider *actor) {
    const Prediction *prediction = &marksman->prediction;
    for (size_t i = 0; i < prediction->hits.count; i++)
        if (prediction->hits.items[i]->hit.id == actor->id) return prediction->hits.items[i]->time;
    if (prediction->reason != CAROM_END_PROXIMITY) return INFINITY;
    const CaromRules *rules = &marksman->search->request.rules->values;
    double gap = zone_point_distance(&marksman->target->zone, prediction->end.position);
    return gap <= rules->radius + rules->proximity + 1e-4 ? prediction->end.time : INFINITY;
}

/* One that arrives scores down to -1, for one through the middle. */
static void score_arrival(Trial *trial, double off_middle) {
    trial->miss = off_middle;
    trial->score = -1 / (1 + off_middle);
}

static void score_miss(Trial *trial, double miss) {
    trial->score = trial->miss = greater(miss, NEAR_MISS);
}

static void judge_entry(const Marksman *marksman, Trial *trial) {
    const Target *target = marksman->target;
    const Zone *zone = &target->zone;
    double radius = zone->radius > 0 ? marksman->search->request.rules->values.radius : 0;
    double time = target->occupant ? time_of_meeting(marksman, target->occupant)
                                   : track_entry_time(&marksman->track, zone, radius);
    if (time == INFINITY) {
        score_miss(trial, track_distance(&marksman->track, zone));
        return;
    }
    Vec3 middle = zone_middle(zone);
    trial->time = time - marksman->world->now;
    score_arrival(trial, track_distance(&marksman->track, &(Zone){.core = {middle, middle}}));
}

/* What lies at someone's feet, or has stopped against them, has ended there. */
static void judge_end(const Marksman *marksman, Trial *trial) {
    const Prediction *prediction = &marksman->prediction;
    const Target *target = marksman->target;
    Zone zone = target->zone;
    Vec3 end = prediction->end.position, middle = zone_middle(&zone);
    zone.core.min.y -= zone.radius;
    double time = lesser(prediction->rest_time, prediction->end.time);
    double miss = zone_point_distance(&zone, end);
    bool is_over = prediction->reason || prediction->rest_time < INFINITY;
    bool has_stopped = target->occupant && time_of_meeting(marksman, target->occupant) == time;
    if (!is_over || (miss > 0 && !has_stopped)) {
        score_miss(trial, miss);
        return;
    }
    trial->time = time - marksman->world->now;
    score_arrival(trial, vec3_distance(end, vec3(middle.x, end.y, middle.z)));
}

/* What one bullet has done to one victim. */
typedef struct {
    bool is_hit;
    double damage, time, discount;
} Harm;

/* Its time is that of the last damage, or else of the first hit. */
static void add_harm(Harm *harm, double damage, double time) {
    if (damage > 0 || !harm->is_hit) harm->time = time;
    harm->is_hit = true;
    harm->damage += damage;
}

static void add_blast(Marksman *marksman, const Rules *rules, CaromId victim, Harm *harm) {
    const Prediction *prediction = &marksman->prediction;
    if (rules->values.blast_radius <= 0 || !prediction->reason) return;
    size_t hits = prediction->hits.count;
    if (prediction->reason == CAROM_END_HIT && prediction->hits.items[hits - 1]->hit.id == victim)
        return;
    StepContext step = rehearsal_context(marksman->search->request.bullets, &marksman->ledger);
    BlastTargets *blasted = &marksman->blasted;
    blasted->count = 0;
    blast_targets(&step, prediction->end.position, rules->values.blast_radius,
                  &(Filter){.layers = rules->values.layers}, blasted);
    for (size_t i = 0; i < blasted->count; i++) {
        const BlastTarget *target = &blasted->items[i];
        if (target->impact.hit.id == victim && !target->is_covered)
            add_harm(harm, target->impact.share * rules->values.blast_damage, prediction->end.time);
    }
}

static void judge_harm(Marksman *marksman, const Rules *rules, Trial *trial) {
    const Prediction *prediction = &marksman->prediction;
    const Target *target = marksman->target;
    CaromId victim = (target->occupant ? target->occupant : marksman->lane->stand_in)->id;
    Harm harm = {.discount = 1};
    for (size_t i = 0; i < prediction->hits.count; i++) {
        const CaromImpact *impact = prediction->hits.items[i];
        if (impact->hit.id != victim) continue;
        add_harm(&harm, impact->damage, impact->time);
        bool rebounds = impact->response == CAROM_BOUNCE || impact->response == CAROM_SLIDE;
        if (rebounds && !is_harmless(&rules->values)) harm.discount = REBOUND_DISCOUNT;
    }
    add_blast(marksman, rules, victim, &harm);
    double miss = harms_on_its_way(&rules->values)
                      ? track_distance(&marksman->track, &target->zone)
                      : zone_point_distance(&target->zone, prediction->end.position);
    score_miss(trial, miss);
    if (!harm.is_hit || (harm.damage <= 0 && !is_harmless(&rules->values))) return;
    trial->damage = harm.damage;
    trial->time = harm.time - marksman->world->now;
    trial->score = harm.discount * score_of_harm(trial->damage, trial->time);
}

static void note_obstacle(Marksman *marksman) {
    if (marksman->prediction.hits.count == 0) return;
    const CaromHit *first = &marksman->prediction.hits.items[0]->hit;
    if (carom_type_of(first->id) != CAROM_BODY) return;
    const Collider *body = collider_by_id(marksman->world, first->id);
    marksman->obstacles[marksman->obstacles_met++ % OBSTACLE_COUNT] =
        shape_triangle(body->shape, &body->pose, first->triangle);
}

static bool fly(Marksman *marksman, Rules *rules, Trial *trial) {
    const ShotRequest *request = &marksman->search->request;
    const Collider *owner = shooter_at(marksman, trial->position);
    if (owner)
        trial->owner = marksman->lane ? range_original(&marksman->search->range, owner) : owner->id;
    CaromShot shot = {.position = vec3_out(trial->position),
                      .direction = vec3_out(trial->direction),
                      .owner = owner ? owner->id : 0,
                      .has_target = marksman->target && rules->values.homing > 0,
                      .ignore = request->ignoring.ignored,
                      .ignore_count = request->ignoring.ignored_count};
    if (shot.has_target) shot.target_point = vec3_out(zone_middle(&marksman->target->zone));
    marksman->prediction.wants_legs = true;
    return bullets_predict(request->bullets, rules, &shot, &marksman->prediction, NULL) &&
           track_follow(&marksman->track, &marksman->prediction);
}

Trial try_shot(Marksman *marksman, Vec3 position, Vec3 direction) {
    const ShotRequest *request = &marksman->search->request;
    const Target *target = marksman->target;
    Trial trial = {.position = position, .direction = direction, .score = INFINITY};
    if (!shots_remain(marksman) || vec3_is_zero(direction)) return trial;
    marksman->tried++;
    bool needs_stand_in = marksman->lane && target && !target->occupant;
    Rules *rules = needs_stand_in ? marksman->lane->rules : request->rules;
    if (!fly(marksman, rules, &trial)) {
        marksman->ledger.out_of_memory = true;
        return trial;
    }
    offer_leads(marksman, &trial);
    if (!target) return trial;
    note_obstacle(marksman);
    if (request->goal == GOAL_ENTER) judge_entry(marksman, &trial);
    if (request->goal == GOAL_END) judge_end(marksman, &trial);
    if (request->goal == GOAL_HURT) judge_harm(marksman, rules, &trial);
    return trial;
}
