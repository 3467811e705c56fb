#include "analysis/shot_aims.h"

#include "analysis/shot_leads.h"
#include "analysis/shot_sight.h"
#include "analysis/survey.h"
#include "bullets/predict.h"

enum { SHOTS_BEFORE_NUDGING = 24, PATIENCE = 12, LINES_AT_A_GLANCE = 4, LINES_IN_A_TURN = 128 };

static double uniform(Marksman *marksman, double low, double high) {
    return random_between(&marksman->random, low, high);
}

static size_t pick(Marksman *marksman, size_t count) {
    return random_bits(&marksman->random) % count;
}

/* Every size from 1 down to 2^-`halvings` is about as likely. */
static double any_scale(Marksman *marksman, size_t halvings) {
    double share = uniform(marksman, 0.5, 1);
    return share / (double)(1U << pick(marksman, halvings));
}

static const CaromRules *rules_of(const Marksman *marksman) {
    return &marksman->search->request.rules->values;
}

static Vec3 pull_on(const Marksman *marksman) {
    return vec3_scale(marksman->world->gravity, rules_of(marksman)->gravity_scale);
}

static Vec3 any_start(Marksman *marksman) {
    return marksman->search->starts[pick(marksman, marksman->search->start_count)];
}

static Vec3 any_target(Marksman *marksman) {
    return zone_random_point(&marksman->target->zone, &marksman->random);
}

static Trial better_of(Trial a, Trial b) {
    return b.score < a.score ? b : a;
}

/* The two arcs through `offset` without air. If that is out of reach, they are the straight line
 * and the throw that goes furthest towards it, and their times are infinite. */
static CaromAim aim_in_a_vacuum(const Marksman *marksman, Vec3 offset) {
    double speed = rules_of(marksman)->speed;
    Vec3 pull = pull_on(marksman);
    double pull_squared = vec3_dot(pull, pull), distance = vec3_length(offset);
    CaromVec3 straight = vec3_out(vec3_divide(offset, distance));
    if (pull_squared == 0 || speed == 0) return (CaromAim){straight, straight, 0, 0};
    double b = speed * speed + vec3_dot(offset, pull);
    double discriminant = b * b - pull_squared * distance * distance;
    if (b <= 0 || discriminant < 0) {
        Vec3 furthest = vec3_add_scaled(offset, pull, -distance / sqrt(pull_squared));
        return (CaromAim){straight, vec3_out(vec3_normalized(furthest)), INFINITY, INFINITY};
    }
    double sum = b + sqrt(discriminant);
    double low_squared = 2 * distance * distance / sum, high_squared = 2 * sum / pull_squared;
    return (CaromAim){vec3_out(vec3_normalized(vec3_add_scaled(offset, pull, -low_squared / 2))),
                      vec3_out(vec3_normalized(vec3_add_scaled(offset, pull, -high_squared / 2))),
                      sqrt(low_squared), sqrt(high_squared)};
}

/* The true aim costs as much as many shots, so a crowd gets it only where it matters. */
static CaromAim aim_at(Marksman *marksman, Vec3 start, Vec3 point) {
    const ShotRequest *request = &marksman->search->request;
    const CaromRules *rules = rules_of(marksman);
    CaromAim aim = aim_in_a_vacuum(marksman, vec3_sub(point, start)), exact;
    if (!marksman->aims_exactly ||
        !(request->rules->needs_integration || rules->decay_distance > 0))
        return aim;
    bool is_flat = vec3_length(pull_on(marksman)) * aim.low_time * aim.low_time / 2 < FLAT_DROP;
    bool is_hopeless = aim.low_time == INFINITY && rules->thrust == 0 && rules->decay_distance == 0;
    if (is_crowded(marksman->search) && (is_flat || is_hopeless)) return aim;
    return bullets_aim(request->bullets, request->rules, start, point, vec3_splat(0), &exact)
               ? exact
               : aim;
}

/* A search for different throws keeps to one arc in each turn, or the low one would always win. */
static Trial try_towards(Marksman *marksman, Vec3 start, Vec3 point) {
    if (!shots_remain(marksman)) return NO_TRIAL;
    if (vec3_equal(start, point)) return try_shot(marksman, start, vec3(0, 1, 0));
    CaromAim aim = aim_at(marksman, start, point);
    Vec3 low = vec3_in(aim.low), high = vec3_in(aim.high);
    bool is_too_late =
        isfinite(aim.high_time) && aim.high_time > 1.5 * rules_of(marksman)->lifetime;
    if (is_too_late || vec3_equal(low, high)) return try_shot(marksman, start, low);
    if (marksman->search->request.throws_wanted)
        return try_shot(marksman, start, marksman->prefers_high ? high : low);
    Trial trial = try_shot(marksman, start, low);
    if (arrives(trial) && harms_on_its_way(rules_of(marksman))) return trial;
    return better_of(trial, try_shot(marksman, start, high));
}

/* Fires only if rays find either arc open. */
static Trial try_if_open(Marksman *marksman, Vec3 start, Vec3 point, bool pierces) {
    CaromAim aim = aim_in_a_vacuum(marksman, vec3_sub(point, start));
    bool is_open = seems_to_arrive(marksman, start, point, aim.low_time, pierces) ||
                   (aim.high_time > aim.low_time &&
                    seems_to_arrive(marksman, start, point, aim.high_time, pierces));
    return is_open ? try_towards(marksman, start, point) : NO_TRIAL;
}

/* Lines through walls come last, since they are dearer and do less harm. Where a shot has come
 * `near`, its start is likely to have the best view. */
static Trial aim_by_sight(Marksman *marksman, int lines, const Trial *near) {
    Trial trial = NO_TRIAL;
    for (int i = 0; i < lines && shots_remain(marksman) && !arrives(trial); i++) {
        Vec3 start = near->score <= NEAR_ENOUGH && i % 2 ? near->position : any_start(marksman);
        trial = try_if_open(marksman, start, any_target(marksman), 4 * i >= lines);
    }
    return trial;
}

static Trial aim_at_a_glance(Marksman *marksman) {
    const ShotSearch *search = marksman->search;
    const Zone *zone = &marksman->target->zone;
    Trial trial = try_if_open(marksman, search->starts[0], zone_middle(zone), false);
    if (arrives(trial)) return trial;
    trial = try_if_open(marksman, search->starts[search->start_count > 1], zone_top(zone), false);
    return arrives(trial) ? trial : aim_by_sight(marksman, LINES_AT_A_GLANCE, &NO_TRIAL);
}

static Trial aim_plainly(Marksman *marksman) {
    const ShotSearch *search = marksman->search;
    const Zone *zone = &marksman->target->zone;
    Trial trial = try_towards(marksman, search->starts[0], zone_middle(zone));
    if (arrives(trial)) return trial;
    Vec3 high_start = search->starts[search->start_count > 1];
    return better_of(trial, try_towards(marksman, high_start, zone_top(zone)));
}

static Trial aim_directly(Marksman *marksman) {
    Vec3 start = any_start(marksman);
    return try_towards(marksman, start, any_target(marksman));
}

/* A slit or a wall's top lies just past an edge of a triangle that stopped an earlier shot. */
static Trial aim_past_an_edge(Marksman *marksman) {
    size_t met = marksman->obstacles_met, known = met < OBSTACLE_COUNT ? met : OBSTACLE_COUNT;
    if (known == 0) return aim_directly(marksman);
    const Triangle *obstacle = &marksman->obstacles[pick(marksman, known)];
    Vec3 corners[] = {obstacle->a, obstacle->b, obstacle->c, obstacle->a};
    const Vec3 *edge = &corners[pick(marksman, 3)];
    Vec3 start = any_start(marksman), target = any_target(marksman);

    Vec3 via = vec3_lerp(edge[0], edge[1], uniform(marksman, 0, 1));
    for (size_t rounds = pick(marksman, 3); rounds > 0; rounds--)
        via = edge_closest_point(edge[0], edge[1], edge_closest_point(start, target, via));
    Vec3 outward =
        vec3_normalized(vec3_cross(vec3_sub(edge[1], edge[0]), triangle_normal(obstacle)));
    via = vec3_add_scaled(via, outward, rules_of(marksman)->radius + 0.3 * any_scale(marksman, 6));

    /* Step sideways to line up with the target, as far as the zone allows. */
    Vec3 back = vec3_normalized(vec3_sub(via, target));
    Vec3 in_line = vec3_sub(start, vec3_reject(vec3_sub(start, via), back));
    in_line = zone_clamp(&marksman->search->request.from, in_line);
    return try_towards(marksman, can_move_muzzle(marksman, start, in_line) ? in_line : start, via);
}

/* Any body's triangle, so that a small plate gets its turn, or else one that is in sight. */
static bool pick_mirror(Marksman *marksman, Vec3 start, Triangle *mirror) {
    const ColliderList *bodies = &marksman->world->colliders.living[COLLIDER_BODY];
    if (bodies->count == 0) return false;
    if (pick(marksman, 2)) {
        const Collider *body = bodies->items[pick(marksman, bodies->count)];
        size_t triangles = index_mesh(body->shape->index)->faces.count;
        if (triangles == 0) return false;
        *mirror = shape_triangle(body->shape, &body->pose, (uint32_t)pick(marksman, triangles));
        return true;
    }
    Vec3 eye = pick(marksman, 2) ? start : any_target(marksman);
    double far = vec3_length(box_size(box_including(marksman->search->bounds, eye))) + 1;
    Segment ray = {.from = eye,
                   .to = vec3_add_scaled(eye, random_direction(&marksman->random), far)};
    Filter filter = marksman_filter(marksman);
    WorldHit hit;
    if (!vec3_within_limit(ray.to) || !world_raycast(marksman->world, &filter, &ray, &hit))
        return false;
    *mirror = shape_triangle(hit.collider->shape, &hit.collider->pose, hit.hit.triangle);
    return true;
}

/* Aims at the target's image in a surface. A bounce that loses speed off the surface moves the
 * image deeper, and one that loses speed along it brings it nearer. Half the shots go for any
 * point of the surface instead, for nudging to make good. */
static Trial aim_at_an_image(Marksman *marksman) {
    Vec3 start = any_start(marksman), target = any_target(marksman);
    Triangle mirror;
    if (!pick_mirror(marksman, start, &mirror)) return aim_directly(marksman);
    const CaromRules *contact = rules_of(marksman);
    double depth = contact->bounciness > 0 ? (1 - contact->friction) / contact->bounciness
                                           : 1 / uniform(marksman, 0.2, 1);
    Vec3 normal = triangle_normal(&mirror);
    double height = vec3_dot(vec3_sub(target, mirror.a), normal);
    Vec3 image = vec3_add_scaled(target, normal, -(1 + lesser(depth, 100)) * height);
    if (pick(marksman, 2)) return try_towards(marksman, start, image);
    Vec3 on_edge = vec3_lerp(mirror.b, mirror.c, uniform(marksman, 0, 1));
    Vec3 on_mirror = vec3_lerp(mirror.a, on_edge, sqrt(uniform(marksman, 0, 1)));
    return try_towards(marksman, start, on_mirror);
}

static Trial aim_anywhere(Marksman *marksman) {
    Vec3 start = any_start(marksman);
    return try_shot(marksman, start, random_direction(&marksman->random));
}

/* The best of a few known throws is tried from elsewhere, still heading for the same place. Nearer
 * the target is often better. */
static Trial aim_from_aside(Marksman *marksman) {
    const ShotSearch *search = marksman->search;
    const Throw *best = &search->throws.items[pick(marksman, search->throws.count)];
    for (size_t rivals = (size_t)1 << pick(marksman, 6); rivals > 0; rivals--) {
        const Throw *rival = &search->throws.items[pick(marksman, search->throws.count)];
        if (rival->tolerance_deg > best->tolerance_deg) best = rival;
    }
    const Trial *known = &best->trial;
    Vec3 elsewhere = pick(marksman, 3) ? any_start(marksman) : any_target(marksman);
    Vec3 position = vec3_lerp(known->position, elsewhere, any_scale(marksman, 3));
    position = zone_clamp(&search->request.from, position);
    if (!can_move_muzzle(marksman, known->position, position)) position = any_start(marksman);
    double range = vec3_distance(known->position, zone_middle(&marksman->target->zone));
    Vec3 ahead = vec3_add_scaled(known->position, known->direction, range);
    return try_shot(marksman, position, vec3_normalized(vec3_sub(ahead, position)));
}

/* A change of aim, and of where the shot starts. */
typedef struct {
    Vec3 turn, shift;
} Nudge;

/* The size of a turn is guessed from the miss, and may be far less. */
static Nudge any_nudge(Marksman *marksman, const Trial *trial) {
    double range = vec3_distance(trial->position, zone_middle(&marksman->target->zone)) + 1;
    double angle = lesser(4 * (trial->miss + 0.3) / range, 0.4);
    angle *= any_scale(marksman, marksman->allowed > 50 ? 8 : 4);
    Vec3 aside = vec3_reject(random_direction(&marksman->random), trial->direction);
    Nudge nudge = {.turn = vec3_scale(vec3_normalized(aside), angle)};
    if (marksman->search->start_count == 1 || pick(marksman, 3)) return nudge;
    Vec3 elsewhere = any_start(marksman);
    nudge.shift = vec3_scale(vec3_sub(elsewhere, trial->position), any_scale(marksman, 6));
    if (pick(marksman, 2)) nudge.turn = vec3_splat(0);
    return nudge;
}

static Trial try_nudge(Marksman *marksman, const Trial *trial, Nudge nudge, double times) {
    Vec3 position = trial->position;
    if (!vec3_is_zero(nudge.shift)) {
        Vec3 shifted = vec3_add_scaled(position, nudge.shift, times);
        position = zone_clamp(&marksman->search->request.from, shifted);
        if (!can_move_muzzle(marksman, trial->position, position)) return NO_TRIAL;
    }
    Vec3 direction = vec3_normalized(vec3_add_scaled(trial->direction, nudge.turn, times));
    return try_shot(marksman, position, direction);
}

/* A single shot that arrives is brought near the middle too, so that it has some margin. */
static bool is_good_enough(const Marksman *marksman, const Trial *trial) {
    const ShotRequest *request = &marksman->search->request;
    if (!arrives(*trial)) return false;
    if (request->goal == GOAL_HURT) return trial->damage >= marksman->target->most_damage;
    return request->throws_wanted || trial->score < -0.9;
}

/* A nudge that fails is tried backwards, and one that helps is doubled for as long as it does. */
static Trial refine(Marksman *marksman, Trial trial) {
    if (!isfinite(trial.score)) return trial;
    for (int idle = 0; idle < PATIENCE && shots_remain(marksman); idle++) {
        if (is_good_enough(marksman, &trial)) break;
        double before = trial.score, times = 1;
        Nudge nudge = any_nudge(marksman, &trial);
        Trial next = try_nudge(marksman, &trial, nudge, times);
        if (next.score >= trial.score) {
            times = -1;
            next = try_nudge(marksman, &trial, nudge, times);
        }
        while (next.score < trial.score) {
            bool is_worth_it = next.score < trial.score - 1e-3 * fabs(trial.score);
            trial = next;
            times *= 2;
            if (is_worth_it && !is_good_enough(marksman, &trial))
                next = try_nudge(marksman, &trial, nudge, times);
        }
        if (trial.score < before - 0.02 * fabs(before)) idle = -1;
    }
    return trial;
}

/* The shot that the turn's nudges start from. */
static Trial first_aim(Marksman *marksman, const Turn *turn) {
    static Trial (*const AIMS[])(Marksman *) = {[WAY_DIRECT] = aim_directly,
                                                [WAY_EDGE] = aim_past_an_edge,
                                                [WAY_IMAGE] = aim_at_an_image,
                                                [WAY_ANYWHERE] = aim_anywhere};
    if (turn->way == WAY_PLAIN) return aim_plainly(marksman);
    if (turn->way == WAY_ASIDE) return aim_from_aside(marksman);
    Trial best = NO_TRIAL;
    if (marksman->search->request.goal == GOAL_HURT && !arrives(turn->trial))
        best = aim_by_sight(marksman, LINES_IN_A_TURN, &turn->trial);
    if (turn->way == WAY_NUDGE && !arrives(best))
        return try_shot(marksman, turn->trial.position, turn->trial.direction);
    for (int i = 0; i < SHOTS_BEFORE_NUDGING && !arrives(best); i++)
        if (2 * marksman->tried < marksman->allowed)
            best = better_of(best, AIMS[turn->way](marksman));
    return best;
}

Trial aim_in_turn(Marksman *marksman, const Turn *turn) {
    Way way = turn->way;
    marksman->aims_exactly =
        way == WAY_GLANCE || (!is_crowded(marksman->search) && way != WAY_IMAGE);
    marksman->prefers_high = way != WAY_PLAIN && pick(marksman, 2);
    if (way == WAY_GLANCE) return aim_at_a_glance(marksman);
    if (way != WAY_SCATTER) return refine(marksman, first_aim(marksman, turn));
    while (shots_remain(marksman)) aim_anywhere(marksman);
    return NO_TRIAL;
}
