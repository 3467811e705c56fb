#include "analysis/nav_goal.h"

#include <string.h>

#include "analysis/nav_moves.h"

/* In metres: how far from the capsule a point and a pickup may be. */
#define POINT_SLACK 0.05
#define ARMS_LENGTH 0.75

/* In seconds: the longest flight that is tried for a pickup. */
#define FLIGHT_LIMIT 10

/* So many of the soonest spots are tried for each way of arriving. */
enum { TRY_LIMIT = 96, PAD_TRY_LIMIT = 1000 };

typedef struct {
    double time; /* At the goal, if the way there is straight. */
    uint32_t spot, link;
} Lead;

typedef struct {
    const NavGraph *graph;
    const NavTimes *times;
    const Goal *goal;
    const TriangleList *avoided;
    Rehearsal rehearsal;
    ARRAY(Lead) leads;
} Finish;

static int compare_leads(const void *first, const void *second) {
    const Lead *a = first, *b = second;
    if (a->time != b->time) return a->time < b->time ? -1 : 1;
    if (a->spot != b->spot) return a->spot < b->spot ? -1 : 1;
    return (a->link > b->link) - (a->link < b->link);
}

static double time_at(const Finish *finish, uint32_t spot) {
    uint32_t visit = finish->times->soonest[spot];
    return visit == NO_INDEX ? INFINITY : finish->times->visits.items[visit].time;
}

/* A little inside a region, so that rounding does not leave the feet outside. */
static Vec3 nearest_in_goal(const Goal *goal, Vec3 feet) {
    Vec3 inset = vec3_min(vec3_scale(box_size(goal->box), 0.5), vec3(POINT_SLACK, 0, POINT_SLACK));
    return vec3_min(vec3_max(feet, vec3_add(goal->box.min, inset)), vec3_sub(goal->box.max, inset));
}

static void add_lead(Finish *finish, uint32_t spot, uint32_t link) {
    Vec3 feet = finish->graph->spots.items[spot].hold.feet;
    double way = level_distance(feet, nearest_in_goal(finish->goal, feet));
    Lead lead = {time_at(finish, spot) + way / finish->graph->level.speed, spot, link};
    for (size_t i = 0; i < finish->avoided->count; i++)
        if (finish->avoided->items[i] == spot) return;
    if (lead.time < INFINITY) finish->rehearsal.failed |= !ARRAY_PUSH(&finish->leads, lead);
}

static void sort_leads(Finish *finish) {
    if (finish->leads.count > 0)
        qsort(finish->leads.items, finish->leads.count, sizeof(Lead), compare_leads);
}

/* The spots within a distance of the goal, whose feet are from `below` under it to `above` over. */
static void list_spots(Finish *finish, double distance, double below, double above) {
    Box box = finish->goal->box;
    TriangleList spots = {0};
    finish->leads.count = 0;
    finish->rehearsal.failed |= !graph_spots_near(finish->graph, box, distance, &spots);
    for (size_t i = 0; i < spots.count; i++) {
        double height = finish->graph->spots.items[spots.items[i]].hold.feet.y;
        if (height >= box.min.y - below && height <= box.max.y + above)
            add_lead(finish, spots.items[i], NO_INDEX);
    }
    ARRAY_FREE(&spots);
    sort_leads(finish);
}

static bool sees(const NavLevel *level, Vec3 from, Vec3 point) {
    Vec3 to = vec3_add(point, vec3(0, level->physique.radius / 4, 0));
    return nav_level_is_clear(level, from, to);
}

/* A pickup on a shelf can be taken by whoever gets a head over the edge. */
static bool can_take(const Finish *finish, Vec3 feet, Vec3 point) {
    const NavLevel *level = &finish->graph->level;
    Vec3 up = vec3(0, level->physique.height, 0);
    return sees(level, vec3_add_scaled(feet, up, 0.5), point) ||
           (finish->goal->kind == GOAL_PICKUP &&
            sees(level, vec3_add_scaled(feet, up, 0.99), point));
}

/* How far the feet are from where they should be, or INFINITY if that is not near enough. */
static double miss_from(const Finish *finish, Vec3 feet) {
    const NavLevel *level = &finish->graph->level;
    const Physique *physique = &level->physique;
    Vec3 point = nearest_in_goal(finish->goal, feet);
    double miss = level_distance(feet, point), height = point.y - feet.y;
    double slack = finish->goal->kind == GOAL_PICKUP ? ARMS_LENGTH : POINT_SLACK;
    if (finish->goal->kind == GOAL_REGION)
        return miss < POINT_SLACK && height > -physique->radius / 2 && height < physique->height
                   ? 0
                   : INFINITY;
    bool touches = miss <= physique->radius + slack && height <= physique->height + slack &&
                   height >= -greater(slack, physique->radius / 2);
    return touches && can_take(finish, feet, point) ? miss : INFINITY;
}

/* A spot that a mover must be away for is walked from with those movers away. */
static void stand_for_lead(Finish *finish, uint32_t spot) {
    const Spot *from = &finish->graph->spots.items[spot];
    Box around = physique_box(&finish->graph->level.physique, from->hold.feet);
    rehearsal_hold_away(&finish->rehearsal,
                        from->needs_mover ? box_padded(around, vec3_splat(1)) : box_empty(),
                        NO_INDEX);
    stand_at(&finish->rehearsal, &from->hold);
}

/* The soonest walk that ends on the goal, or else the one that ends nearest. */
static void arrive_on_foot(Finish *finish, Arrival *arrival) {
    const NavGraph *graph = finish->graph;
    const Physique *physique = &graph->level.physique;
    const Walker *walker = &finish->rehearsal.state.walker;
    double around = 1.5 * graph->pitch + physique->radius, least = INFINITY;
    list_spots(finish, around + ARMS_LENGTH, physique->height + around, around);
    int tries = 0;
    for (size_t i = 0; i < finish->leads.count && least > POINT_SLACK; i++) {
        uint32_t spot = finish->leads.items[i].spot;
        Vec3 feet = graph->spots.items[spot].hold.feet;
        if (tries++ >= TRY_LIMIT && miss_from(finish, feet) >= least) continue;
        stand_for_lead(finish, spot);
        if (tries <= TRY_LIMIT)
            rehearse_strides(&finish->rehearsal, nearest_in_goal(finish->goal, feet));
        double miss = miss_from(finish, walker->feet);
        if (miss >= least - POINT_SLACK / 2) continue;
        least = miss;
        double seconds = level_distance(feet, walker->feet) / graph->level.speed;
        *arrival = (Arrival){spot, time_at(finish, spot) + seconds, .leg_count = 1};
        arrival->legs[0] = (RouteLeg){LEG_WALK, .aim = walker->feet, .end = walker->feet};
    }
}

/* Plays the legs that the arrival has, and then a flight that must pass the pickup. */
static bool flies_past(Finish *finish, Arrival trial, LegKind kind, Arrival *arrival) {
    Rehearsal *rehearsal = &finish->rehearsal;
    Vec3 point = finish->goal->box.min;
    stand_for_lead(finish, trial.spot);
    for (uint32_t i = 0; i < trial.leg_count; i++)
        if (rehearse_leg(rehearsal, &trial.legs[i], FLIGHT_LIMIT) >= STALLED) return false;
    RouteLeg *flight = &trial.legs[trial.leg_count++];
    *flight = (RouteLeg){kind, UNTIL_TOUCHING, point, point, .slack = ARMS_LENGTH};
    if (rehearse_leg(rehearsal, flight, FLIGHT_LIMIT) != PLAYED) return false;
    trial.time = time_at(finish, trial.spot) + rehearsal->state.clock;
    if (!can_take(finish, rehearsal->state.walker.feet, point)) return false;
    *arrival = trial;
    return true;
}

static void arrive_by_jump(Finish *finish, Arrival *arrival) {
    const NavLevel *level = &finish->graph->level;
    double height = level->physique.height;
    double range = level->speed * flight_seconds(level, level->jump_speed, 0) + ARMS_LENGTH;
    list_spots(finish, range, height + jump_height(level) + ARMS_LENGTH, 2 * height);
    for (size_t i = 0, tries = 0; i < finish->leads.count && tries < 4 * (size_t)TRY_LIMIT; i++) {
        uint32_t spot = finish->leads.items[i].spot;
        Vec3 feet = finish->graph->spots.items[spot].hold.feet, point = finish->goal->box.min;
        double seconds =
            flight_seconds(level, level->jump_speed, point.y - feet.y - height - ARMS_LENGTH);
        if (!(level_distance(feet, point) < level->speed * seconds + 2 * ARMS_LENGTH) ||
            !sees(level, vec3_add(feet, vec3(0, height + jump_height(level), 0)), point))
            continue;
        tries++;
        if (flies_past(finish, (Arrival){.spot = spot}, LEG_JUMP, arrival)) return;
    }
}

/* The number of its legs up to the one that a pad ends, or 0. That is never its last. */
static uint32_t legs_to_launch(const NavGraph *graph, const Link *link) {
    for (uint32_t i = 0; i < link->leg_count; i++)
        if (graph->legs.items[link->first_leg + i].until == UNTIL_LAUNCHED) return i + 1;
    return 0;
}

/* Tries the known ways onto a pad, soonest first, but only one from each spot. */
static void arrive_by_pad(Finish *finish, Arrival *arrival) {
    const NavGraph *graph = finish->graph;
    finish->leads.count = 0;
    for (uint32_t at = 0, last = NO_INDEX; at < graph->links.count; at++) {
        const Link *link = &graph->links.items[at];
        if (link->from != last && link->gates.count == 0 && legs_to_launch(graph, link) > 0)
            add_lead(finish, last = link->from, at);
    }
    sort_leads(finish);
    for (size_t i = 0; i < finish->leads.count && i < PAD_TRY_LIMIT; i++) {
        const Link *link = &graph->links.items[finish->leads.items[i].link];
        Arrival trial = {link->from, .leg_count = legs_to_launch(graph, link)};
        memcpy(trial.legs, graph->legs.items + link->first_leg, trial.leg_count * sizeof(RouteLeg));
        if (flies_past(finish, trial, LEG_COAST, arrival) ||
            flies_past(finish, trial, LEG_DROP, arrival))
            return;
    }
}

bool find_arrival(const NavGraph *graph, const NavTimes *times, const Goal *goal,
                  const TriangleList *avoided, Arrival *arrival) {
    Finish finish = {.graph = graph, .times = times, .goal = goal, .avoided = avoided};
    rehearsal_init(&finish.rehearsal, &graph->level, true);
    *arrival = (Arrival){.spot = NO_INDEX};
    arrive_on_foot(&finish, arrival);
    if (goal->kind == GOAL_PICKUP && arrival->spot == NO_INDEX) arrive_by_jump(&finish, arrival);
    if (goal->kind == GOAL_PICKUP && arrival->spot == NO_INDEX) arrive_by_pad(&finish, arrival);
    rehearsal_free(&finish.rehearsal);
    ARRAY_FREE(&finish.leads);
    return !finish.rehearsal.failed;
}
