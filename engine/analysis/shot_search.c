#include "analysis/shot_search.h"

#include "analysis/lineups.h"
#include "analysis/shot_aims.h"
#include "analysis/shot_leads.h"
#include "analysis/survey.h"
#include "base/parallel.h"
#include "os/machine.h"

enum {
    LONGEST_TURN = 224,
    SHORTEST_TURN = 10,
    PLAIN_SHOTS = 4, /* Both arcs, twice. */
    SCATTER_TURN = 64,
    ROUNDS = 12,           /* Among which a search for harm shares out its shots. */
    CLOSING_ROUNDS = 2,    /* These only try the leads that are left. */
    TURNS_IN_A_ROUND = 12, /* With one target. */
};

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
    Vec3 middle = zone_middle(from), top = vec3(middle.x, zone_bounds(from).max.y, middle.z);
    int attempts = vec3_is_zero(box_size(zone_bounds(from))) ? 1 : 8 * START_COUNT;
    for (int i = 0; i < attempts && search->start_count < START_COUNT; i++) {
        Vec3 start = i == 0   ? middle
                     : i == 1 ? zone_clamp(from, top)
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

/* Adds a turn, and takes its shots from those that the round has left. */
static void plan_turn(ShotSearch *search, Turn turn, int64_t *shots) {
    if (turn.shots > *shots) turn.shots = (int)*shots;
    *shots -= turn.shots;
    search->marksmen->ledger.out_of_memory |= !ARRAY_PUSH(&search->turns, turn);
}

static int turn_length(const ShotSearch *search) {
    if (search->request.goal != GOAL_HURT) return LONGEST_TURN;
    double share = (double)search->request.shot_limit / (double)search->targets.count / ROUNDS;
    return (int)clamp(share, SHORTEST_TURN, LONGEST_TURN);
}

/* Every target gets its plain shots, whatever the limit. */
static void plan_first_round(ShotSearch *search) {
    bool is_for_harm = search->request.goal == GOAL_HURT;
    int64_t shots = is_for_harm ? INT64_MAX : search->request.shot_limit;
    int length = is_crowded(search) ? PLAIN_SHOTS : turn_length(search);
    for (size_t i = 0; i < search->targets.count; i++)
        plan_turn(search, (Turn){&search->targets.items[i], WAY_PLAIN, length, NO_TRIAL, 0},
                  &shots);
}

static void plan_leads(ShotSearch *search, bool is_closing, int64_t *shots) {
    int64_t unlimited = INT64_MAX;
    for (size_t i = 0; i < search->targets.count; i++) {
        Target *target = &search->targets.items[i];
        Trial lead = take_lead(target);
        if (!isfinite(lead.score) || (is_closing && !arrives(lead))) continue;
        bool is_sure = is_closing || (arrives(lead) && is_crowded(search));
        Turn turn = {target, WAY_NUDGE, is_sure ? 1 : turn_length(search), lead, 0};
        plan_turn(search, turn, &unlimited);
        *shots -= turn.shots;
    }
}

/* Some turns improve on what has been found. Targets start at different ways, since in a
 * crowd each may get but one turn. */
static Turn next_turn_of(ShotSearch *search, Target *target) {
    static const Way WAYS[] = {WAY_DIRECT, WAY_EDGE, WAY_IMAGE, WAY_EDGE, WAY_IMAGE, WAY_ANYWHERE};
    size_t number = target->turns++;
    Turn turn = {target, WAY_NUDGE, turn_length(search), target->best, 0};
    if (search->request.goal == GOAL_HURT) {
        if (number % 2 == 0 && arrives(target->best)) return turn;
        number /= 2;
    }
    turn.way = WAYS[(number + (size_t)(target - search->targets.items)) % COUNT_OF(WAYS)];
    if (search->throws.count > 0 && search->start_count > 1 && number % 5 == 0)
        turn.way = WAY_ASIDE;
    return turn;
}

/* The targets take turns in an order that strides through the list, so that each round is spread
 * over all of it. The stride is a prime above any count of targets. */
static void plan_turns_in_order(ShotSearch *search, int64_t shots) {
    const size_t stride = 2654435761, count = search->targets.count;
    for (size_t passed = 0; shots > 0 && passed < count;) {
        Target *target = &search->targets.items[search->next_target];
        search->next_target = (search->next_target + stride % count) % count;
        passed = target->is_beaten ? passed + 1 : 0;
        if (!target->is_beaten) plan_turn(search, next_turn_of(search, target), &shots);
    }
}

static bool is_all_beaten(const ShotSearch *search) {
    for (size_t i = 0; i < search->targets.count; i++)
        if (!search->targets.items[i].is_beaten) return false;
    return true;
}

static void plan_later_round(ShotSearch *search) {
    const ShotRequest *request = &search->request;
    int64_t left = is_all_beaten(search) ? 0 : request->shot_limit - search->tried;
    int64_t shots = (int64_t)TURNS_IN_A_ROUND * LONGEST_TURN;
    if (request->goal == GOAL_HURT) shots = request->shot_limit / ROUNDS + 1;
    if (shots > left) shots = left;
    if (left <= 0 && search->closing_rounds++ == CLOSING_ROUNDS) return;
    bool scatters = is_crowded(search) && search->rounds <= ROUNDS / 2;
    int64_t scattered = scatters ? (int64_t)(search->lead_share * (double)shots / 2) : 0;
    shots -= scattered;
    plan_leads(search, left <= 0, &shots);
    while (scattered > 0)
        plan_turn(search, (Turn){NULL, WAY_SCATTER, SCATTER_TURN, NO_TRIAL, 0}, &scattered);
    plan_turns_in_order(search, shots);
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
    if (!arrives(target->best) || request->throws_wanted) return;
    target->is_beaten = request->goal != GOAL_HURT || target->best.damage >= target->most_damage;
    double flown = target->best.time * request->rules->values.speed;
    target->is_settled =
        target->is_beaten && flown < 1.25 * distance_from_start(search, target) + 1;
}

static void next_round(ShotSearch *search) {
    for (size_t i = 0; i < search->turns.count; i++) record_turn(search, &search->turns.items[i]);
    search->turns_before += search->turns.count;
    search->turns.count = 0;
    search->next_turn = 0;
    search->rounds++;
    plan_later_round(search);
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
    plan_first_round(search);
    return check_memory(search, error);
}

double shot_search_share(const ShotSearch *search) {
    if (search->is_done) return 1;
    int64_t tried = search->tried;
    for (size_t i = 0; i < search->next_turn; i++) tried += search->turns.items[i].shots;
    return 0.99 * lesser((double)tried / (double)search->request.shot_limit, 1);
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
