#include "analysis/shot_search.h"

#include "analysis/lineups.h"
#include "analysis/shot_aims.h"
#include "analysis/shot_leads.h"
#include "analysis/shot_plan.h"
#include "analysis/survey.h"
#include "base/parallel.h"
#include "os/machine.h"

/* Damage within this share of the most that is possible is not worth more shots. */
#define NEARLY_ALL 0.99

/* An actor whose middle is this near a spot's is the one who stands there. */
#define SAME_SPOT 0.05

static int threads_for(const Bullets *bullets) {
    const ColliderList *living = bullets->world->colliders.living;
    for (int kind = 0; kind < COLLIDER_KINDS; kind++) {
        for (size_t i = 0; i < living[kind].count; i++) {
            const Index *index = living[kind].items[i]->shape->index;
            if (index && !index_allows_threads(index)) return 1;
        }
    }
    int threads = bullets->threads ? bullets->threads : parallel_cores();
    return threads < LANE_LIMIT ? threads : LANE_LIMIT;
}

static bool gather_starts(ShotSearch *search, Error *error) {
    const Zone *from = &search->request.from;
    const CaromRules *rules = &search->request.rules->values;
    Survey survey = survey_of(search->request.bullets->world);
    survey.ignoring = search->request.ignoring;
    search->bounds = survey.bounds;
    Random random = random_seeded(search->request.seed);
    int attempts = vec3_is_zero(box_size(zone_bounds(from))) ? 1 : 8 * START_COUNT;
    for (int i = 0; i < attempts && search->start_count < START_COUNT; i++) {
        Vec3 start = i == 0   ? zone_middle(from)
                     : i == 1 ? zone_top(from)
                              : zone_random_point(from, &random);
        WorldHit inner;
        if (!survey_touches(&survey, rules->layers, start, rules->radius + 1e-4) &&
            !survey_in_solid(&survey, rules->layers, start, &inner))
            search->starts[search->start_count++] = start;
    }
    if (survey.out_of_memory) return fail_memory(error);
    return search->start_count > 0 || fail(error, "'from' lies wholly inside solids");
}

/* The shooter is never its own victim: a stand-in takes its place. */
static const Collider *occupant_of(ShotSearch *search, const Zone *zone) {
    if (zone->radius == 0) return NULL;
    const Collider *actor = actor_at(search->marksmen, zone_middle(zone), 0);
    if (!actor || actor == shooter_at(search->marksmen, search->starts[0])) return NULL;
    double slack = search->request.goal == GOAL_HURT ? SAME_SPOT : zone->radius;
    return vec3_distance(actor->pose.position, zone_feet(zone)) <= slack ? actor : NULL;
}

static double distance_from_start(const ShotSearch *search, const Target *target) {
    const Zone *from = &search->request.from;
    Vec3 nearest = zone_clamp(from, zone_middle(&target->zone));
    return zone_point_distance(&target->zone, nearest);
}

static double most_damage_to(const ShotSearch *search, const Target *target) {
    const Rules *rules = search->request.rules;
    const CaromRules *values = &rules->values;
    double direct = values->damage, scale = target->occupant ? 0 : 1;
    for (size_t i = 0; target->occupant && i < target->occupant->shape->part_count; i++)
        scale = greater(scale, target->occupant->shape->parts[i].damage_scale);
    if (rules->falloff) direct *= curve_at(rules->falloff, distance_from_start(search, target));
    double blast = has_blast_damage(values) ? values->blast_damage : 0;
    bool goes_on = values->bounciness != CAROM_NONE || values->sticky || values->penetration > 0;
    return NEARLY_ALL * (goes_on ? scale * direct + blast : greater(scale * direct, blast));
}

static bool gather_targets(ShotSearch *search, const Zone *zones, size_t count) {
    if (!ARRAY_RESERVE(&search->targets, count)) return false;
    if (count > 1 && !box_tree_reserve(&search->target_tree, count)) return false;
    for (size_t i = 0; i < count; i++) {
        Target *target = &search->targets.items[search->targets.count++];
        *target = (Target){.entry = {.box = zone_bounds(&zones[i]), .layers = RANGE_LAYER},
                           .zone = zones[i],
                           .occupant = occupant_of(search, &zones[i]),
                           .best = NO_TRIAL,
                           .lead = NO_TRIAL,
                           .lead_score = INFINITY};
        target->most_damage = most_damage_to(search, target);
        if (count > 1) box_tree_insert(&search->target_tree, &target->entry);
    }
    box_tree_refresh(&search->target_tree);
    search->lead_share = share_of_turns_with_leads(search);
    return true;
}

static void record_turn(ShotSearch *search, const Turn *turn) {
    const ShotRequest *request = &search->request;
    /* A turn that could aim nowhere still counts, or the search might never end. */
    search->tried += turn->shots > 0 ? turn->shots : 1;
    Target *target = turn->target;
    if (turn->tolerance_deg >= 0)
        keep_throw(search, (Throw){turn->trial, turn->tolerance_deg, false});
    if (!target || turn->trial.score >= target->best.score) return;
    target->best = turn->trial;
    if (!arrives(target->best) || request->throws_wanted || target->is_settled) return;
    target->is_beaten = request->goal != GOAL_HURT || target->best.damage >= target->most_damage;
    double flown = target->best.time * request->rules->values.speed;
    target->is_settled =
        target->is_beaten && flown < 1.25 * distance_from_start(search, target) + 1;
    if (target->is_settled && search->targets.count > 1)
        box_tree_remove(&search->target_tree, &target->entry);
}

static void next_round(ShotSearch *search) {
    for (size_t i = 0; i < search->turns.count; i++) record_turn(search, &search->turns.items[i]);
    box_tree_refresh(&search->target_tree);
    search->turns_before += search->turns.count;
    search->turns.count = 0;
    search->next_turn = 0;
    search->rounds++;
    plan_round(search);
    search->is_done = search->turns.count == 0;
    if (!search->is_done || !search->request.throws_wanted) return;
    marksman_begin_turn(search->marksmen, search->targets.items, search->turns_before, INT64_MAX);
    choose_throws(search->marksmen);
}

static void take_turn(Marksman *marksman, size_t number) {
    ShotSearch *search = marksman->search;
    Turn *turn = &search->turns.items[number];
    marksman_begin_turn(marksman, turn->target, search->turns_before + number, turn->shots);
    Throw throw = {aim_in_turn(marksman, turn), -1, false};
    if (search->request.throws_wanted && arrives(throw.trial) &&
        (turn->way == WAY_ASIDE || !is_known_throw(search, &throw.trial)))
        throw = centre_throw(marksman, throw.trial);
    turn->trial = throw.trial;
    turn->tolerance_deg = throw.tolerance_deg;
    turn->shots = (int)marksman->tried;
}

typedef struct {
    ShotSearch *search;
    double deadline;
} Slice;

static void take_turns(void *context, size_t begin, size_t end, int worker) {
    (void)begin, (void)end;
    const Slice *slice = context;
    ShotSearch *search = slice->search;
    do {
        size_t number = search->next_turn++;
        if (number >= search->turns.count) return;
        take_turn(&search->marksmen[worker], number);
    } while (clock_seconds() < slice->deadline);
}

static bool check_memory(const ShotSearch *search, Error *error) {
    for (int i = 0; i < search->threads; i++)
        if (search->marksmen[i].ledger.out_of_memory) return fail_memory(error);
    return true;
}

bool shot_search_advance(ShotSearch *search, double seconds, Error *error) {
    Slice slice = {search, clock_seconds() + seconds};
    while (check_memory(search, error)) {
        if (search->is_done) return true;
        int threads = search->turns.count > 1 ? search->threads : 1;
        parallel_for((size_t)threads, 1, threads, take_turns, &slice);
        if (search->next_turn >= search->turns.count) next_round(search);
        if (clock_seconds() >= slice.deadline) return check_memory(search, error);
    }
    return false;
}

static bool move_to_range(ShotSearch *search, int lane_count, Error *error) {
    ShotRequest *request = &search->request;
    ShotRange *range = &search->range;
    if (!range_open(range, request->bullets, request->rules, &request->ignoring, error))
        return false;
    for (int i = 0; i < lane_count; i++)
        if (!range_open_lane(range, i, request->stature, error)) return false;
    request->bullets = &range->bullets;
    request->rules = range->rules;
    request->ignoring = (Filter){0};
    return true;
}

bool shot_search_begin(ShotSearch *search, const ShotRequest *request, Error *error) {
    search->request = *request;
    search->request.targets = NULL;
    int threads = threads_for(request->bullets);
    bool needs_range = request->goal == GOAL_HURT;
    if (needs_range && !move_to_range(search, threads, error)) return false;
    World *world = search->request.bullets->world;
    colliders_refresh(world);
    search->marksmen = calloc((size_t)threads, sizeof *search->marksmen);
    if (!search->marksmen) return fail_memory(error);
    search->threads = threads;
    for (int i = 0; i < threads; i++) {
        const RangeLane *lane = needs_range ? &search->range.lanes[i] : NULL;
        search->marksmen[i] = (Marksman){.search = search, .world = world, .lane = lane};
    }
    if (!gather_starts(search, error)) return false;
    if (!gather_targets(search, request->targets, request->target_count)) return fail_memory(error);
    plan_round(search);
    return check_memory(search, error);
}

double shot_search_share(const ShotSearch *search) {
    if (search->is_done) return 1;
    double of_round = (double)search->next_turn / greater((double)search->turns.count, 1);
    return (search->rounds + of_round) / (HARM_ROUNDS + 1);
}

void shot_search_free(ShotSearch *search) {
    for (int i = 0; i < search->threads; i++) marksman_free(&search->marksmen[i]);
    free(search->marksmen);
    box_tree_free(&search->target_tree);
    ARRAY_FREE(&search->targets);
    ARRAY_FREE(&search->throws);
    ARRAY_FREE(&search->turns);
    range_close(&search->range);
    *search = (ShotSearch){0};
}
