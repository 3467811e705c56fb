#include "analysis/nav_moves.h"

/* A flight that lasts longer, in seconds, is taken to go nowhere. */
#define FLIGHT_LIMIT 20

/* In metres: an aim this far off gives only a direction. */
#define FAR_AWAY 1000

enum { COMPASS_POINTS = 8, NEAR_GROUP_LIMIT = 6 };

/* Square ones first. */
static const Cell COMPASS[COMPASS_POINTS] = {{1, 0}, {-1, 0}, {0, 1},  {0, -1},
                                             {1, 1}, {-1, 1}, {1, -1}, {-1, -1}};

/* The legs of a move so far. */
typedef struct {
    RouteLeg legs[MOVE_LEG_LIMIT];
    uint32_t count;
} Attempt;

double flight_seconds(const NavLevel *level, double upward_speed, double height) {
    double square = upward_speed * upward_speed + 2 * level->gravity * height;
    return square < 0 ? NAN : (upward_speed + sqrt(square)) / -level->gravity;
}

static const Foothold *start_of(const Scout *scout) {
    return &scout->graph->spots.items[scout->from].hold;
}

static Walker *walker_of(const Scout *scout) {
    return &scout->rehearsal->state.walker;
}

static Vec3 compass_way(int number) {
    return vec3_normalized(vec3((double)COMPASS[number].x, 0, (double)COMPASS[number].z));
}

/* Of the movers that are held away, those that made a difference: the path comes where one is, or
 * where it would have been. False if there is none, since the move is then known already. */
static bool find_gates(const Scout *scout, Gates *gates) {
    const Rehearsal *rehearsal = scout->rehearsal;
    Box path = rehearsal->path, body = box_padded(path, vec3_splat(-0.01));
    for (int i = 0; i < rehearsal->state.mover_count; i++) {
        uint32_t number = rehearsal->state.movers[i].mover;
        const NavMover *mover = &rehearsal->level->movers.items[number];
        bool bears = start_of(scout)->support == mover->serial ||
                     walker_of(scout)->gait.support == mover->serial;
        bool let_fall = walker_of(scout)->feet.y < mover->shape.bounds.max.y - 0.01 &&
                        box_touches(path, mover->shape.bounds);
        if (!bears && !let_fall && !box_touches(body, mover->shape.bounds)) continue;
        if (gates->count < GATE_LIMIT) gates->movers[gates->count++] = (uint16_t)number;
    }
    return gates->count > 0 || rehearsal->state.mover_count == 0;
}

/* A lift that a flight calls back would be gone from where the flight expects it. */
static bool recalls_a_mover(const Rehearsal *rehearsal) {
    const NavLevel *level = rehearsal->level;
    for (int i = 0; i < rehearsal->state.mover_count; i++) {
        const NavMover *mover = &level->movers.items[rehearsal->state.movers[i].mover];
        for (size_t k = 0; k < mover->triggers.count; k++) {
            const NavTrigger *trigger = &mover->triggers.items[k];
            if (trigger->recalls &&
                box_touches(rehearsal->path, level->zones.items[trigger->zone].shape.bounds))
                return true;
        }
    }
    return false;
}

/* With no attempt, it was a walk. */
static void record(Scout *scout, const Attempt *attempt) {
    Findings *findings = scout->findings;
    Move move = {.from = scout->from, .kind = attempt ? LINK_LEGS : LINK_WALK};
    if (!find_gates(scout, &move.gates) || (attempt && recalls_a_mover(scout->rehearsal))) return;
    move.end = foothold_of(scout->rehearsal);
    const Physique *physique = &scout->rehearsal->level->physique;
    move.is_level =
        !attempt && !scout->is_near_movers &&
        box_size(scout->rehearsal->path).y <= physique->height + physique->step_height / 2;
    move.is_reversible = move.is_level && !scout->rehearsal->was_blocked;
    bool is_whole = true;
    if (attempt) {
        move.seconds = scout->rehearsal->state.clock;
        move.first_leg = (uint32_t)findings->legs.count;
        move.leg_count = attempt->count;
        for (uint32_t i = 0; i < attempt->count; i++)
            is_whole &= ARRAY_PUSH(&findings->legs, attempt->legs[i]);
    }
    scout->rehearsal->failed |= !is_whole || !ARRAY_PUSH(&findings->moves, move);
}

static void note_death(Scout *scout, const Attempt *attempt, LegOutcome outcome) {
    scout->can_die = true;
    Findings *findings = scout->findings;
    bool is_noted = findings->falls.count > 0 &&
                    findings->falls.items[findings->falls.count - 1].from == scout->from;
    if (outcome != FELL_OUT || is_noted || scout->rehearsal->state.mover_count > 0) return;
    Vec3 brink = attempt->count > 1 ? attempt->legs[attempt->count - 2].end : start_of(scout)->feet;
    scout->rehearsal->failed |= !ARRAY_PUSH(&findings->falls, (Fall){scout->from, brink});
}

static void fly(Scout *scout, Attempt attempt, LegKind kind, Vec3 aim);

/* A pad's flight is tried as it comes, and steered each way. The same pad is met from all round, so
 * each spot tries only some of the ways. */
static void fly_from_pad(Scout *scout, const Attempt *attempt) {
    Rehearsal *rehearsal = scout->rehearsal;
    Walker launched = *walker_of(scout);
    double clock = rehearsal->state.clock;
    for (int way = (int)(scout->from % 2); way < COMPASS_POINTS; way += 2) {
        fly(scout, *attempt, LEG_DROP, vec3_add_scaled(launched.feet, compass_way(way), FAR_AWAY));
        *walker_of(scout) = launched;
        rehearsal->state.clock = clock;
    }
    fly(scout, *attempt, LEG_COAST, launched.feet);
}

/* Adds a leg, and what follows from it, and records the move if it ends on its feet. */
static void fly(Scout *scout, Attempt attempt, LegKind kind, Vec3 aim) {
    if (attempt.count == MOVE_LEG_LIMIT) return;
    RouteLeg *leg = &attempt.legs[attempt.count++];
    *leg = (RouteLeg){.kind = kind, .aim = aim, .slack = EXACTLY};
    LegOutcome outcome = rehearse_leg(scout->rehearsal, leg, FLIGHT_LIMIT);
    if (outcome == KILLED || outcome == FELL_OUT) note_death(scout, &attempt, outcome);
    if (outcome == TELEPORTED) fly(scout, attempt, LEG_COAST, leg->end);
    if (outcome == LAUNCHED) fly_from_pad(scout, &attempt);
    if (outcome == PLAYED) record(scout, &attempt);
}

/* Starts a move from where the walker is, which it has walked to from the spot, and comes back. */
static void leave_from_here(Scout *scout, LegKind kind, Vec3 aim) {
    Rehearsal *rehearsal = scout->rehearsal;
    Walker here = *walker_of(scout);
    Box path = rehearsal->path;
    Attempt attempt;
    attempt.count = 0;
    double walked = level_distance(here.feet, start_of(scout)->feet);
    if (walked > 0)
        attempt.legs[attempt.count++] = (RouteLeg){LEG_WALK, .aim = here.feet, .end = here.feet};
    rehearsal->state.clock = walked / rehearsal->level->speed;
    fly(scout, attempt, kind, aim);
    *walker_of(scout) = here;
    rehearsal->path = path;
}

/* Whether a line ahead, just over the highest ledge that it could jump onto, is free. */
static bool is_low_enough(const Scout *scout, Vec3 way) {
    const NavLevel *level = scout->rehearsal->level;
    double radius = level->physique.radius;
    Vec3 from = vec3_add(walker_of(scout)->feet, vec3(0, jump_height(level) + radius, 0));
    return nav_level_is_clear(level, from, vec3_add_scaled(from, way, 1.25 * radius));
}

/* Whether the way ahead is blocked on both hands too, so that it cannot just walk round. */
static bool is_broad(const Scout *scout, Vec3 way) {
    const NavLevel *level = scout->rehearsal->level;
    double radius = level->physique.radius;
    Vec3 knee =
        vec3_add(walker_of(scout)->feet, vec3(0, 0.9 * level->physique.step_height + 0.01, 0));
    for (int side = -1; side <= 1; side += 2) {
        Vec3 aside = vec3_add_scaled(knee, vec3(way.z, 0, -way.x), 2 * side * radius);
        if (nav_level_is_clear(level, knee, aside) &&
            nav_level_is_clear(level, aside, vec3_add_scaled(aside, way, 2 * radius)))
            return false;
    }
    return true;
}

/* It jumps square onto the wall that it met, whichever way it came. A coarse search leaves the tops
 * of posts and crates to the aimed jumps, which try each once. */
static void meet_wall(Scout *scout, Vec3 way) {
    const Walker *walker = walker_of(scout);
    Vec3 into = vec3_negate(vec3_normalized(horizontal(walker->gait.blocked_by.hit.normal)));
    if (!walker->gait.blocked_by.serial || vec3_dot(into, way) < 0.9 || !is_low_enough(scout, into))
        return;
    if (is_coarse(scout->graph) && !is_broad(scout, into)) return;
    double length = 2 * walker->physique->radius + scout->graph->pitch / 2;
    leave_from_here(scout, LEG_JUMP, vec3_add_scaled(walker->feet, into, length));
}

/* Neighbouring spots along an edge would find much the same, so they take turns at a long drop, a
 * jump and a short drop. A swimmer's brink is a bank that it climbs. */
static void meet_brink(Scout *scout, Vec3 aim, int number) {
    const Walker *walker = walker_of(scout);
    Vec3 way = compass_way(number), far = vec3_add_scaled(walker->feet, way, FAR_AWAY);
    Cell cell = cell_at(start_of(scout)->feet, scout->graph->pitch);
    int64_t turn = ((COMPASS[number].z ? cell.x : cell.z) % 3 + 3 + number) % 3;
    double radius = walker->physique->radius;
    if (turn == 0 && !walker->gait.swimming) {
        leave_from_here(scout, LEG_DROP, far);
    } else if (turn == 1 && scout->rehearsal->level->jump_speed > 0 && !walker->gait.swimming) {
        rehearse_to_brink(scout->rehearsal, aim, radius / 4);
        record(scout, NULL);
        leave_from_here(scout, LEG_JUMP, far);
    } else if (number < COMPASS_POINTS / 2) {
        double clear = radius * (walker->gait.swimming ? 3 : 0.75);
        leave_from_here(scout, LEG_DROP, vec3_add_scaled(aim, way, clear));
    }
}

/* A walk that a neighbour has made to this spot is taken over if it can be made both ways. */
static bool walk_back(Scout *scout, Vec3 aim) {
    const NavGraph *graph = scout->graph;
    const Physique *physique = &graph->level.physique;
    if (scout->is_near_movers) return false;
    for (uint32_t at = first_in_cell(graph, cell_at(aim, graph->pitch)); at != NO_INDEX;
         at = graph->spots.items[at].next_in_cell) {
        const Spot *other = &graph->spots.items[at];
        if (vec3_distance(other->hold.feet, aim) > physique->step_height / 2) continue;
        for (uint32_t k = other->last_link; k != NO_INDEX; k = graph->links.items[k].previous) {
            const Link *link = &graph->links.items[k];
            if (link->to != scout->from || !link->is_reversible) continue;
            Move move = {.from = scout->from, .kind = LINK_WALK, .end = other->hold};
            scout->rehearsal->failed |= !ARRAY_PUSH(&scout->findings->moves, move);
            return true;
        }
    }
    return false;
}

typedef enum { WALK_CLEAR, WALK_WINDING, WALK_STOPPED } WalkKind;

static WalkKind head_for(Scout *scout, Vec3 aim, int number) {
    Rehearsal *rehearsal = scout->rehearsal;
    stand_at(rehearsal, start_of(scout));
    StrideOutcome outcome = rehearse_strides(rehearsal, aim);
    if (outcome == STRODE_THERE || outcome == STRODE_INTO_WALL) record(scout, NULL);
    if (outcome == STRODE_THERE) return rehearsal->was_blocked ? WALK_WINDING : WALK_CLEAR;
    if (number == COMPASS_POINTS) return WALK_STOPPED;
    scout->is_rim = true;
    if (outcome == STRODE_TO_BRINK) scout->brinks |= 1U << number;
    if (outcome == STRODE_INTO_WALL && rehearsal->level->jump_speed > 0)
        meet_wall(scout, compass_way(number));
    else if (outcome == STRODE_TO_BRINK)
        meet_brink(scout, aim, number);
    else if (outcome == STRODE_TO_ZONE)
        leave_from_here(scout, LEG_WALK,
                        vec3_add_scaled(aim, compass_way(number), scout->graph->pitch));
    return WALK_STOPPED;
}

/* Through clutter a long diagonal is dear, and seldom leads where the square ways beside it do not.
 * It is worth a try over open ground, and where both of those are stopped. */
static bool is_worth_trying(const Scout *scout, const WalkKind *walks, int number) {
    if (number < COMPASS_POINTS / 2 || !is_coarse(scout->graph)) return true;
    WalkKind along_x = walks[COMPASS[number].x < 0], along_z = walks[2 + (COMPASS[number].z < 0)];
    return along_x == along_z && along_x != WALK_WINDING;
}

/* A walk at a shut door ends in a spot before it. So on a coarse lattice, a mover that is held away
 * matters only from close by, or where it may bridge a gap. */
static bool is_known_way(const Scout *scout, int number) {
    const Rehearsal *rehearsal = scout->rehearsal;
    const NavLevel *level = rehearsal->level;
    if (!is_coarse(scout->graph) || rehearsal->state.mover_count == 0 ||
        scout->brinks & 1U << number)
        return false;
    Box close = box_padded(physique_box(&level->physique, start_of(scout)->feet),
                           vec3_splat(level->physique.radius));
    for (int i = 0; i < rehearsal->state.mover_count; i++)
        if (box_touches(close, level->movers.items[rehearsal->state.movers[i].mover].swept_bounds))
            return false;
    return true;
}

static void try_all_ways(Scout *scout) {
    const Foothold *start = start_of(scout);
    double pitch = scout->graph->pitch, layer = layer_height(scout->graph);
    Cell cell = cell_at(start->feet, pitch);
    WalkKind walks[COMPASS_POINTS] = {0};
    for (int number = 0; number < COMPASS_POINTS; number++) {
        Vec3 aim = vec3((double)(cell.x + COMPASS[number].x) * pitch, start->feet.y,
                        (double)(cell.z + COMPASS[number].z) * pitch);
        if (!walk_back(scout, aim) && !is_known_way(scout, number) &&
            is_worth_trying(scout, walks, number))
            walks[number] = head_for(scout, aim, number);
    }
    for (int side = -1; side <= 1 && start->swimming; side += 2)
        head_for(scout, vec3_add(start->feet, vec3(0, side * layer, 0)), COMPASS_POINTS);
}

/* Takes the walker along with what it stands on, unless the fixed level is in the way. */
static void ride(Scout *scout, Box around, const NavMover *mover, bool is_away) {
    Rehearsal *rehearsal = scout->rehearsal;
    const NavLevel *level = rehearsal->level;
    if (!vec3_is_zero(mover->turn_deg)) return;
    Vec3 travel = is_away ? vec3_negate(mover->travel) : mover->travel;
    Foothold end = *start_of(scout);
    Sweep sweep = {.shape = physique_capsule(&level->physique, end.feet)};
    sweep.shape.radius *= 0.99;
    sweep.to = vec3_add(sweep.shape.center, travel);
    Hit unused;
    if (index_sweep(level->index, &sweep, &(Tally){0}, &unused)) return;
    end.feet = vec3_add(end.feet, travel);
    end.floor.point = vec3_add(end.floor.point, travel);
    rehearsal_hold_away(rehearsal, is_away ? box_empty() : around, mover->group);
    stand_at(rehearsal, &end);
    if (!rehearsal_has_footing(rehearsal)) return;
    Move move = {.from = scout->from,
                 .kind = is_away ? LINK_RIDE_BACK : LINK_RIDE_AWAY,
                 .end = foothold_of(rehearsal),
                 .gates = {1, {(uint16_t)(mover - level->movers.items)}}};
    rehearsal->failed |= !ARRAY_PUSH(&scout->findings->moves, move);
}

/* Tries every way with the movers where they are being held. False if it cannot stand there. */
static bool try_with_movers(Scout *scout, Box around, const NavMover *lift, bool lift_is_away) {
    stand_at(scout->rehearsal, start_of(scout));
    if (!rehearsal_has_footing(scout->rehearsal)) return false;
    try_all_ways(scout);
    if (lift) ride(scout, around, lift, lift_is_away);
    return true;
}

static int list_groups(const RehearsalState *state, const NavLevel *level, uint32_t *groups) {
    int count = 0;
    for (int i = 0; i < state->mover_count && count < NEAR_GROUP_LIMIT; i++) {
        uint32_t group = level->movers.items[state->movers[i].mover].group;
        int known = 0;
        while (known < count && groups[known] != group) known++;
        if (known == count) groups[count++] = group;
    }
    return count;
}

/* Near movers, everything is tried with all at rest, with each group away, and with all away. */
void scout_around(Scout *scout) {
    Rehearsal *rehearsal = scout->rehearsal;
    const NavLevel *level = rehearsal->level;
    const Foothold *start = start_of(scout);
    double margin = 2 * scout->graph->pitch;
    Box around = box_padded(physique_box(&level->physique, start->feet), vec3_splat(margin));
    uint32_t groups[NEAR_GROUP_LIMIT];
    rehearsal_hold_away(rehearsal, around, NO_INDEX);
    int count = list_groups(&rehearsal->state, level, groups);
    rehearsal->state.mover_count = 0;
    scout->is_near_movers = count > 0;
    if (count == 0) {
        try_all_ways(scout);
        return;
    }
    const NavMover *lift = nav_level_mover(level, start->support);
    scout->needs_mover = !try_with_movers(scout, around, lift, false);
    for (int i = 0; i < count; i++) {
        rehearsal_hold_away(rehearsal, around, groups[i]);
        bool holds_lift = lift && lift->group == groups[i] && scout->needs_mover;
        try_with_movers(scout, around, holds_lift ? lift : NULL, true);
    }
    rehearsal_hold_away(rehearsal, around, NO_INDEX);
    if (count > 1) try_with_movers(scout, around, NULL, true);
}

/* Of a flight that was aimed at a place, only one that ends about there is worth keeping, or one
 * that a pad or a teleporter there takes over. */
static bool lands_on(Scout *scout, LegKind kind, Vec3 target) {
    const Physique *physique = &scout->rehearsal->level->physique;
    Findings *findings = scout->findings;
    size_t moves = findings->moves.count, legs = findings->legs.count;
    leave_from_here(scout, kind, target);
    for (size_t i = legs; i < findings->legs.count; i++) {
        const RouteLeg *leg = &findings->legs.items[i];
        bool is_there =
            fabs(leg->end.y - target.y) < physique->radius &&
            level_distance(leg->end, target) < 2 * (scout->graph->pitch + physique->radius);
        if (leg->kind == kind && (is_there || leg->until != UNTIL_DONE)) return true;
    }
    findings->moves.count = moves;
    findings->legs.count = legs;
    return false;
}

bool scout_towards(Scout *scout, Vec3 target) {
    Rehearsal *rehearsal = scout->rehearsal;
    const Foothold *start = start_of(scout);
    bool can_jump = rehearsal->level->jump_speed > 0;
    rehearsal->state.mover_count = 0;
    stand_at(rehearsal, start);
    if (rehearse_strides(rehearsal, target) == STRODE_TO_BRINK) {
        rehearse_to_brink(rehearsal, target, BRINK_PRECISION);
        if ((target.y < start->feet.y && lands_on(scout, LEG_DROP, target)) ||
            (can_jump && lands_on(scout, LEG_JUMP, target)))
            return true;
    }
    stand_at(rehearsal, start);
    return can_jump && lands_on(scout, LEG_JUMP, target);
}
