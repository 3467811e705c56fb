/* The way through the graph zigzags, and its links were only sketched. So it is played tick by
 * tick, with doors and lifts moving, and from each place the walker tries to head straight for a
 * much later one. A link that fails in play is banned, and the graph is asked for another way. */
#include "analysis/nav_route.h"

/* A shortcut may take this share more than the steps that it replaces were thought to. */
#define SHORTCUT_ALLOWANCE 0.01

/* In seconds: what a single step may take beyond its estimate, since doors can be slow. */
#define STEP_ALLOWANCE 5

/* In metres: how far a trace may stray from the walker. */
#define TRACE_PRECISION 0.04

/* In cells: failures that are no further apart are taken to have one cause. */
#define SAME_PLACE 12

enum { BAN_LIMIT = 24, RUN_UP_STEPS = 4 };

typedef struct {
    RouteLeg leg;
    double time;   /* The estimate at its end. */
    uint32_t link; /* NO_INDEX before the first and after the last. */
    bool is_fixed; /* No shortcut may leave it out. */
} Step;

/* Some legs that have been played, and how things stand after them. */
typedef struct {
    RouteLeg legs[3];
    int count;
    RehearsalState after;
} Stretch;

typedef struct {
    const NavGraph *graph;
    const Origin *origin;
    Rehearsal rehearsal;
    ARRAY(Step) steps;
    Step last_added;
    LegList *legs;
    Stretch best, trial;
    RehearsalState before; /* The stretch that is being tried. */

    /* If the last stretch was one walk that merely led on: how things stood before it. */
    bool can_turn_early;
    RehearsalState earlier;
} Planner;

static bool is_plain_walk(const Step *step) {
    return step->leg.kind == LEG_WALK && step->leg.until == UNTIL_DONE;
}

static void add_step(Planner *planner, RouteLeg leg, double time, uint32_t link) {
    bool is_fixed = leg.until != UNTIL_DONE || leg.kind == LEG_COAST || leg.kind == LEG_RIDE ||
                    planner->last_added.leg.until != UNTIL_DONE;
    planner->last_added = (Step){leg, time, link, is_fixed};
    planner->rehearsal.failed |= !ARRAY_PUSH(&planner->steps, planner->last_added);
}

/* The walk to a takeoff comes at its own time, and the other legs count as ending with the move. */
static void add_legs(Planner *planner, const RouteLeg *legs, uint32_t count, double time,
                     uint32_t link) {
    for (uint32_t i = 0; i < count; i++) {
        Step last = planner->last_added;
        double walk = level_distance(last.leg.end, legs[i].end) / planner->graph->level.speed;
        bool is_run_up = i + 1 < count && legs[i].kind == LEG_WALK && legs[i].until == UNTIL_DONE;
        add_step(planner, legs[i], is_run_up ? last.time + walk : time, link);
    }
}

static void add_visit(Planner *planner, const SpotVisit *visit) {
    const NavGraph *graph = planner->graph;
    Vec3 feet = graph->spots.items[visit->spot].hold.feet;
    const Link *link = visit->link == NO_INDEX ? NULL : &graph->links.items[visit->link];
    if (link && link->kind == LINK_LEGS)
        add_legs(planner, graph->legs.items + link->first_leg, link->leg_count, visit->time,
                 visit->link);
    else if (link && link->kind != LINK_WALK)
        add_step(planner, (RouteLeg){LEG_RIDE, .aim = feet, .end = feet}, visit->time, visit->link);
    add_step(planner, (RouteLeg){LEG_WALK, .aim = feet, .end = feet}, visit->time, visit->link);
}

/* A door's own trigger lies across the way through it, but a button has to be gone to. */
static bool is_errand(const NavGraph *graph, const NavTimes *times, uint32_t touch,
                      uint32_t later) {
    const SpotVisit *visit = &times->visits.items[later];
    const Link *link = &graph->links.items[visit->link];
    for (int i = 0; i < link->gates.count; i++) {
        const NavMover *mover = &graph->level.movers.items[link->gates.movers[i]];
        if (touch != visit->parent &&
            mover_schedule(graph, times, visit->parent, mover).touch == touch)
            return true;
    }
    return false;
}

/* Returns the spot that the way starts from. */
static uint32_t list_steps(Planner *planner, const NavTimes *times, const Arrival *arrival) {
    const NavGraph *graph = planner->graph;
    TriangleList way = {0};
    bool is_whole = true;
    for (uint32_t at = times->soonest[arrival->spot]; at != NO_INDEX;
         at = times->visits.items[at].parent)
        is_whole &= ARRAY_PUSH(&way, at);
    planner->rehearsal.failed |= !is_whole;
    planner->steps.count = 0;
    planner->last_added = (Step){0};
    for (size_t i = way.count; i-- > 0 && !planner->rehearsal.failed;) {
        const SpotVisit *visit = &times->visits.items[way.items[i]];
        add_visit(planner, visit);
        for (size_t k = 0; k < i && visit->last_touch == way.items[i] && planner->steps.count; k++)
            planner->steps.items[planner->steps.count - 1].is_fixed |=
                is_errand(graph, times, way.items[i], way.items[k]);
    }
    if (!planner->rehearsal.failed)
        add_legs(planner, arrival->legs, arrival->leg_count, arrival->time, NO_INDEX);
    uint32_t start = way.count ? times->visits.items[way.items[way.count - 1]].spot : NO_INDEX;
    ARRAY_FREE(&way);
    return start;
}

/* A walk that only leads on to another is over within half a tick of its aim, so no time is lost.
 */
static RouteLeg leg_of_step(const Planner *planner, size_t number) {
    const Step *step = &planner->steps.items[number];
    const NavLevel *level = &planner->graph->level;
    RouteLeg leg = step->leg;
    bool leads_on = number + 1 < planner->steps.count && !step->is_fixed && is_plain_walk(step + 1);
    if (is_plain_walk(step))
        leg.slack = leads_on ? lesser(level->speed / level->tick_rate, level->physique.radius / 2)
                             : EXACTLY;
    return leg;
}

static void begin_trial(Planner *planner) {
    planner->rehearsal.state = planner->before;
    planner->trial.count = 0;
}

/* True if the leg ends as it was meant to. */
static bool play(Planner *planner, RouteLeg leg, double deadline) {
    LegEnding until = leg.until;
    Vec3 end = leg.end;
    LegOutcome outcome = rehearse_leg(&planner->rehearsal, &leg, deadline);
    planner->trial.legs[planner->trial.count++] = leg;
    if (until == UNTIL_TELEPORTED) return outcome == TELEPORTED && vec3_equal(end, leg.end);
    return outcome == (until == UNTIL_LAUNCHED ? LAUNCHED : PLAYED);
}

/* Plays a walk to the step, and keeps the trial as the best if it gets there. */
static bool finish_trial(Planner *planner, size_t number, double deadline) {
    RouteLeg leg = leg_of_step(planner, number);
    const Walker *walker = &planner->rehearsal.state.walker;
    if (!play(planner, leg, deadline)) return false;
    if (is_plain_walk(&planner->steps.items[number]) && !walker->gait.pushed &&
        fabs(walker->feet.y - leg.aim.y) > walker->physique->radius)
        return false;
    planner->best = planner->trial;
    planner->best.after = planner->rehearsal.state;
    return true;
}

static bool try_jump_from(Planner *planner, Vec3 takeoff, size_t number, double deadline) {
    begin_trial(planner);
    Vec3 aim = planner->steps.items[number].leg.aim;
    bool is_there = level_distance(takeoff, planner->before.walker.feet) < EXACTLY;
    return (is_there ||
            play(planner, (RouteLeg){LEG_WALK, .aim = takeoff, .slack = EXACTLY}, deadline)) &&
           play(planner, (RouteLeg){LEG_JUMP, .aim = aim, .slack = EXACTLY}, deadline) &&
           finish_trial(planner, number, deadline);
}

/* Takes off on the straight line: from the brink if there is one, or else early enough to have
 * risen by the time it comes to where the graph's jump began. */
static bool try_jump(Planner *planner, size_t jump, size_t number, double deadline) {
    const NavLevel *level = &planner->graph->level;
    const Step *steps = planner->steps.items;
    Vec3 feet = planner->before.walker.feet, aim = steps[number].leg.aim;
    Vec3 way = vec3_normalized(horizontal(vec3_sub(aim, feet))), from = steps[jump - 1].leg.end;
    double along = vec3_dot(vec3_sub(from, feet), way), radius = level->physique.radius;
    double climb = clamp(steps[jump].leg.end.y - from.y, 0, jump_height(level));
    double rising = 2 * level->jump_speed / -level->gravity -
                    flight_seconds(level, level->jump_speed, climb * (1 - 1e-9));
    begin_trial(planner);
    Rehearsal *rehearsal = &planner->rehearsal;
    Vec3 past = vec3_add_scaled(feet, way, greater(along, 0) + 4 * radius);
    if (rehearse_strides(rehearsal, past) == STRODE_TO_BRINK) {
        rehearse_to_brink(rehearsal, past, BRINK_PRECISION);
        if (try_jump_from(planner, rehearsal->state.walker.feet, number, deadline)) return true;
    }
    Vec3 takeoff =
        vec3_add_scaled(feet, way, greater(along - level->speed * rising - radius / 4, 0));
    takeoff.y = from.y;
    return try_jump_from(planner, takeoff, number, deadline);
}

/* Tries to get to the end of a later step no slower than by those in between. A walk must also be
 * about as quick as a straight line, since scraping round a corner is slower than turning at it. */
static bool try_shortcut(Planner *planner, size_t first, size_t last) {
    const NavLevel *level = &planner->graph->level;
    const Step *steps = planner->steps.items;
    size_t from = first > 0 ? first - 1 : 0;
    Vec3 feet = planner->before.walker.feet, way = vec3_sub(steps[last].leg.aim, feet);
    double estimate = steps[last].time - steps[from].time +
                      level_distance(feet, steps[from].leg.end) / level->speed;
    double straight =
        vec3_length(planner->before.walker.gait.swimming ? way : horizontal(way)) / level->speed;
    double now = planner->before.clock, tick = 1 / level->tick_rate;
    double deadline = now + estimate * (1 + SHORTCUT_ALLOWANCE) + 3 * tick;
    begin_trial(planner);
    if (finish_trial(planner, last,
                     lesser(deadline, now + straight * (1 + SHORTCUT_ALLOWANCE) + 1.5 * tick)))
        return true;
    for (size_t i = first; i < last; i++)
        if (steps[i].leg.kind == LEG_JUMP) return try_jump(planner, i, last, deadline);
    return false;
}

/* The first walk from `number` on, or else `limit`. */
static size_t walk_from(const Planner *planner, size_t number, size_t limit) {
    while (number < limit && !is_plain_walk(&planner->steps.items[number])) number++;
    return number < limit ? number : limit;
}

/* Returns the furthest step that it found a shortcut to, or `first`. Steps are tried at doubling
 * distances, and then between the furthest that worked and the next. */
static size_t find_shortcut(Planner *planner, size_t first) {
    const Step *steps = planner->steps.items;
    size_t limit = first, reached = first;
    while (limit + 1 < planner->steps.count && !steps[limit].is_fixed) limit++;
    while (limit > first && !is_plain_walk(&steps[limit])) limit--;
    if (limit == first || try_shortcut(planner, first, limit)) return limit;
    size_t missed = limit;
    for (size_t stride = 2, misses = 0; misses < 3; stride *= 2) {
        size_t last = walk_from(planner, first + stride, limit);
        if (last == limit) break;
        if (try_shortcut(planner, first, last)) {
            reached = last;
            missed = limit;
            misses = 0;
        } else if (misses++ == 0) {
            missed = last;
        }
    }
    while (missed > reached + 1) {
        size_t middle = (reached + missed) / 2, last = walk_from(planner, middle, missed);
        if (last < missed && try_shortcut(planner, first, last))
            reached = last;
        else
            missed = middle;
    }
    return reached;
}

/* If it cannot go at once, it waits until the movers that are under way have arrived. */
static bool take_step(Planner *planner, size_t number) {
    Step *step = &planner->steps.items[number];
    const RehearsalState *before = &planner->before;
    double deadline = before->clock + STEP_ALLOWANCE + step->time - (number ? step[-1].time : 0);
    double settled = 0;
    const Link *link = step->link == NO_INDEX ? NULL : &planner->graph->links.items[step->link];
    for (int i = 0; link && i < before->mover_count; i++)
        for (int k = 0; k < link->gates.count; k++) {
            const MoverState *state = &before->movers[i];
            if (state->mover != link->gates.movers[k]) continue;
            double left =
                (1 - fabs(state->share)) * planner->graph->level.movers.items[state->mover].seconds;
            settled = greater(settled, greater(state->starts_at, before->clock) + left);
        }
    begin_trial(planner);
    if (finish_trial(planner, number, deadline)) return true;
    if (settled <= before->clock) return false;
    step->leg.leave_at = settled;
    begin_trial(planner);
    bool has_worked = finish_trial(planner, number, deadline + settled - before->clock);
    step->leg.leave_at = 0;
    return has_worked;
}

/* A shortcut goes as far as it can see, which is past the corner that hides the rest. So the walk
 * before the best stretch is cut short, at ever greater distances, for as long as that saves time.
 */
static void turn_early(Planner *planner) {
    Rehearsal *rehearsal = &planner->rehearsal;
    RouteLeg *approach = &planner->legs->items[planner->legs->count - 1];
    Vec3 corner = planner->before.walker.feet, start = planner->earlier.walker.feet;
    double length = level_distance(start, corner), tick = 1 / planner->graph->level.tick_rate;
    RehearsalState at_turn;
    for (int turn = 0, misses = 0; misses < 3; turn++) {
        double back = planner->graph->pitch * (0.5 + turn * (turn + 1) / 4.0);
        if (back >= length) break;
        RouteLeg first = *approach, second = planner->best.legs[0];
        first.aim = vec3_lerp(corner, start, back / length);
        double deadline = planner->best.after.clock;
        rehearsal->state = planner->earlier;
        bool saves = rehearse_leg(rehearsal, &first, deadline) == PLAYED;
        at_turn = rehearsal->state;
        saves = saves && rehearse_leg(rehearsal, &second, deadline) == PLAYED &&
                rehearsal->state.clock < deadline - tick / 2 &&
                fabs(second.end.y - planner->best.legs[0].end.y) < planner->graph->pitch / 2;
        misses = saves ? 0 : misses + 1;
        if (!saves) continue;
        *approach = first;
        planner->before = at_turn;
        planner->best.legs[0] = second;
        planner->best.after = rehearsal->state;
    }
}

/* Takes the best stretch, which ends with that step. */
static void commit(Planner *planner, const Step *step) {
    const RouteLeg *leg = &planner->best.legs[0];
    bool is_one_walk = planner->best.count == 1 && is_plain_walk(step) && leg->leave_at == 0;
    if (is_one_walk && planner->can_turn_early) turn_early(planner);
    planner->can_turn_early = is_one_walk && !step->is_fixed && leg->slack > EXACTLY;
    planner->earlier = planner->before;
    planner->before = planner->best.after;
    for (int i = 0; i < planner->best.count; i++)
        planner->rehearsal.failed |= !ARRAY_PUSH(planner->legs, planner->best.legs[i]);
}

/* Returns the number of the step that failed, or their count. */
static size_t play_steps(Planner *planner) {
    Rehearsal *rehearsal = &planner->rehearsal;
    planner->legs->count = 0;
    if (!origin_lands(rehearsal, planner->origin, planner->legs)) return 0;
    planner->before = rehearsal->state;
    planner->can_turn_early = false;
    size_t number = 0;
    for (; number < planner->steps.count && !rehearsal->failed; number++) {
        size_t last = find_shortcut(planner, number);
        if (last == number && !take_step(planner, number)) break;
        number = last;
        commit(planner, &planner->steps.items[number]);
    }
    return number;
}

/* A step may have failed only for the way in which a shortcut came to it. */
static size_t play_steps_with_care(Planner *planner) {
    for (;;) {
        size_t failed = play_steps(planner);
        if (failed == planner->steps.count || planner->rehearsal.failed) return failed;
        bool has_changed = false;
        for (size_t i = failed > RUN_UP_STEPS ? failed - RUN_UP_STEPS : 0; i < failed; i++) {
            has_changed |= !planner->steps.items[i].is_fixed;
            planner->steps.items[i].is_fixed = true;
        }
        if (!has_changed) return failed;
    }
}

/* Keeps a point wherever the walker strays from the line that it was on. */
static void thin_trace(Trace *trace) {
    size_t kept = 1, last = 0;
    TracePoint *points = trace->items, from = points[0];
    Vec3 pace = vec3_splat(0);
    for (size_t i = 1; i < trace->count; i++) {
        if (i == last + 1) pace = vec3_sub(points[i].feet, from.feet);
        Vec3 expected = vec3_add_scaled(from.feet, pace, (double)(i + 1 - last));
        if (i + 1 < trace->count && vec3_distance(expected, points[i + 1].feet) < TRACE_PRECISION)
            continue;
        points[kept++] = from = points[i];
        last = i;
    }
    trace->count = kept;
}

static void trace_route(Planner *planner, PlannedRoute *route) {
    Rehearsal *rehearsal = &planner->rehearsal;
    origin_begins(rehearsal, planner->origin);
    rehearsal->trace = &route->trace;
    rehearsal->failed |= !ARRAY_PUSH(&route->trace, (TracePoint){planner->origin->feet, 0});
    for (size_t i = 0; i < route->legs.count; i++)
        rehearse_leg(rehearsal, &route->legs.items[i], planner->before.clock + STEP_ALLOWANCE);
    route->time = rehearsal->state.clock;
    route->is_found = !rehearsal->failed;
    if (route->is_found) thin_trace(&route->trace);
}

static const Origin *origin_at(const TimesRequest *request, uint32_t spot) {
    size_t i = 0;
    while (request->starts[i].spot != spot) i++;
    return &request->starts[i].origin;
}

/* What has failed in play so far. */
typedef struct {
    TriangleList links, arrivals;
    bool *is_banned; /* For each link. */
    NavTimes times;  /* Without those. */
} Bans;

static bool are_alike(const NavGraph *graph, const Link *a, const Link *b, double distance) {
    const Spot *spots = graph->spots.items;
    return vec3_distance(spots[a->from].hold.feet, spots[b->from].hold.feet) <= distance &&
           vec3_distance(spots[a->to].hold.feet, spots[b->to].hold.feet) <= distance;
}

/* The links beside one that failed are apt to fail too, so each further failure in one place bans
 * those in twice as wide a circle. */
static bool ban(const NavGraph *graph, TimesRequest request, Bans *bans, uint32_t number) {
    const Link *links = graph->links.items;
    if (!bans->is_banned) bans->is_banned = calloc(graph->links.count, sizeof *bans->is_banned);
    if (!bans->is_banned) return false;
    double distance = graph->pitch / 2;
    for (size_t i = 0; i < bans->links.count; i++)
        if (are_alike(graph, &links[bans->links.items[i]], &links[number],
                      SAME_PLACE * graph->pitch))
            distance = lesser(2 * distance, SAME_PLACE * graph->pitch);
    for (size_t i = 0; i < graph->links.count; i++)
        bans->is_banned[i] |= links[i].kind == links[number].kind &&
                              are_alike(graph, &links[i], &links[number], distance);
    request.is_banned = bans->is_banned;
    times_free(&bans->times);
    return ARRAY_PUSH(&bans->links, number) && times_find(graph, &request, &bans->times);
}

bool plan_route(const NavGraph *graph, const TimesRequest *request, const NavTimes *times,
                const Goal *goal, PlannedRoute *route) {
    Planner *planner = calloc(1, sizeof *planner);
    if (!planner) return false;
    planner->graph = graph;
    planner->legs = &route->legs;
    rehearsal_init(&planner->rehearsal, &graph->level, false);
    Bans bans = {0};
    bool *failed = &planner->rehearsal.failed;
    for (int tries = 0; tries < BAN_LIMIT && !route->is_found && !*failed; tries++) {
        const NavTimes *current = bans.links.count > 0 ? &bans.times : times;
        Arrival arrival;
        *failed |= !find_arrival(graph, current, goal, &bans.arrivals, &arrival);
        if (*failed || arrival.spot == NO_INDEX) break;
        uint32_t start = list_steps(planner, current, &arrival);
        if (*failed) break;
        planner->origin = origin_at(request, start);
        size_t played = play_steps_with_care(planner);
        route->one_way = !times->returns[arrival.spot];
        if (played == planner->steps.count)
            trace_route(planner, route);
        else if (planner->steps.items[played].link == NO_INDEX)
            *failed |= !ARRAY_PUSH(&bans.arrivals, arrival.spot);
        else
            *failed |= !ban(graph, *request, &bans, planner->steps.items[played].link);
    }
    bool is_whole = !*failed;
    times_free(&bans.times);
    free(bans.is_banned);
    ARRAY_FREE(&bans.links);
    ARRAY_FREE(&bans.arrivals);
    ARRAY_FREE(&planner->steps);
    rehearsal_free(&planner->rehearsal);
    free(planner);
    return is_whole;
}

void planned_route_free(PlannedRoute *route) {
    ARRAY_FREE(&route->legs);
    ARRAY_FREE(&route->trace);
}
