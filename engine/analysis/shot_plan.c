#include "analysis/shot_plan.h"

#include "analysis/shot_leads.h"

enum {
    LONGEST_TURN = 224,
    SHORTEST_TURN = 10,
    PLAIN_SHOTS = 4, /* Both arcs, twice. */
    SCATTER_TURN = 64,
    TURNS_IN_A_ROUND = 12, /* With one target. */
};

/* Of a round's shots, for a crowd. */
#define SCATTERED_SHARE 0.15

static void add_turn(ShotSearch *search, Target *target, Way way, int shots, Trial trial) {
    Turn turn = {.target = target, .way = way, .shots = shots, .trial = trial};
    search->marksmen->ledger.out_of_memory |= !ARRAY_PUSH(&search->turns, turn);
}

static Way fresh_way(size_t number) {
    static const Way WAYS[] = {WAY_DIRECT, WAY_EDGE, WAY_IMAGE, WAY_EDGE, WAY_IMAGE, WAY_ANYWHERE};
    return WAYS[number % COUNT_OF(WAYS)];
}

static void plan_for_arrival(ShotSearch *search) {
    Target *target = search->targets.items;
    int64_t left = target->is_beaten ? 0 : search->request.shot_limit - search->tried;
    for (int i = 0; left > 0 && i < (search->rounds ? TURNS_IN_A_ROUND : 1); i++) {
        Way way = WAY_PLAIN;
        if (search->rounds) {
            size_t number = target->turns++;
            bool steps_aside = search->throws.count && search->start_count > 1 && number % 5 == 0;
            way = steps_aside ? WAY_ASIDE : fresh_way(number);
        }
        add_turn(search, target, way, left < LONGEST_TURN ? (int)left : LONGEST_TURN, NO_TRIAL);
        left -= LONGEST_TURN;
    }
}

static int turn_length(const ShotSearch *search) {
    double shots = (double)search->request.shot_limit / OPEN_ROUNDS;
    return (int)clamp(shots / (double)search->targets.count, SHORTEST_TURN, LONGEST_TURN);
}

/* Harm lies in patches, so most of what is yet to be found is beside what has been. In a crowd the
 * turns go to those who were just missed or only grazed, and ever fewer to one who has had many. */
static double promise_of(const ShotSearch *search, const Target *target) {
    if (target->is_beaten) return 0;
    const Trial *known = known_shot(target);
    double promise = known->score <= NEAR_ENOUGH;
    if (known->damage > 0) promise = greater(1 - known->damage / target->most_damage, 0);
    double least = clamp(CROWD / (double)search->targets.count, 0.01, 1);
    return greater(promise, least) / (1 + target->turns);
}

/* Targets start at different ways, since in a crowd few get more than one turn. */
static void add_turn_for(ShotSearch *search, Target *target, int shots) {
    size_t number = target->turns++, index = (size_t)(target - search->targets.items);
    const Trial *known = known_shot(target);
    bool nudges = known->score <= NEAR_ENOUGH && number % 2 == 0;
    add_turn(search, target, nudges ? WAY_NUDGE : fresh_way(number / 2 + index), shots, *known);
}

/* The targets lie along a line, each as long as its promise, and turns fall on it at even steps. */
static void draw_turns(ShotSearch *search, double shots) {
    double total = 0;
    for (size_t i = 0; i < search->targets.count; i++)
        total += promise_of(search, &search->targets.items[i]);
    if (total == 0) return;
    int length = turn_length(search);
    double step = total / ceil(shots / length);
    Random random = random_seeded(hash_integer(search->request.seed, search->turns_before));
    double until_next = random_between(&random, 0, step);
    for (size_t i = 0; i < search->targets.count; i++) {
        Target *target = &search->targets.items[i];
        until_next -= promise_of(search, target);
        while (until_next < 0) {
            add_turn_for(search, target, length);
            until_next += step;
        }
    }
}

/* A target that has been hurt lets its leads outdo each other until the end, and tries only the
 * last. */
static void plan_leads(ShotSearch *search, bool is_closing) {
    for (size_t i = 0; i < search->targets.count; i++) {
        Target *target = &search->targets.items[i];
        if (!arrives(target->lead) || (arrives(target->best) && !is_closing && is_crowded(search)))
            continue;
        Trial lead = take_lead(target);
        if (arrives(lead)) add_turn(search, target, WAY_NUDGE, 1, lead);
    }
}

static void plan_for_harm(ShotSearch *search) {
    bool is_crowd = is_crowded(search);
    if (search->rounds == 0) {
        for (size_t i = 0; i < search->targets.count; i++)
            add_turn(search, &search->targets.items[i], is_crowd ? WAY_GLANCE : WAY_PLAIN,
                     is_crowd ? PLAIN_SHOTS : turn_length(search), NO_TRIAL);
        return;
    }
    if (search->rounds <= OPEN_ROUNDS) {
        double shots = (double)search->request.shot_limit / OPEN_ROUNDS;
        double scattered = is_crowd ? SCATTERED_SHARE * search->lead_share * shots : 0;
        draw_turns(search, shots - scattered);
        for (int i = 0; search->turns.count > 0 && i < scattered / SCATTER_TURN; i++)
            add_turn(search, NULL, WAY_SCATTER, SCATTER_TURN, NO_TRIAL);
    }
    if (search->rounds < HARM_ROUNDS) plan_leads(search, search->turns.count == 0);
}

/* Rays can tell little of where a grenade comes to lie. */
int64_t shots_for_harm(const CaromRules *rules, size_t target_count) {
    return (harms_on_its_way(rules) ? 1 : 3) * (20000 + (int64_t)target_count / 16);
}

void plan_round(ShotSearch *search) {
    if (search->request.goal == GOAL_HURT)
        plan_for_harm(search);
    else
        plan_for_arrival(search);
}
