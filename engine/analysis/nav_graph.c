#include "analysis/nav_graph.h"

#include <string.h>

/* In radii. Between two places where a capsule fits and that are no further apart, there is no room
 * for a wall. */
#define NO_WALL_BETWEEN 1.8

/* In a cell that is so many radii wide, no landing adds to so many spots of one storey. */
enum { WIDE_PITCH = 3, CROWD = 2 };

Foothold foothold_of(Rehearsal *rehearsal) {
    const Walker *walker = &rehearsal->state.walker;
    const Gait *gait = &walker->gait;
    Foothold hold = {.feet = walker->feet,
                     .slope = gait->slope,
                     .floor = gait->floor,
                     .support = gait->grounded ? gait->support : 0,
                     .grounded = gait->grounded,
                     .swimming = gait->swimming,
                     .surfaced = gait->surfaced};
    if (rehearsal->level->movers.count > 0)
        hold.trigger_count =
            (uint8_t)rehearsal_triggers(rehearsal, hold.triggers, SPOT_TRIGGER_LIMIT);
    return hold;
}

void stand_at(Rehearsal *rehearsal, const Foothold *hold) {
    rehearsal_put(rehearsal, hold->feet,
                  &(Gait){.grounded = hold->grounded,
                          .swimming = hold->swimming,
                          .surfaced = hold->surfaced,
                          .support = hold->support,
                          .floor = hold->floor,
                          .slope = hold->slope});
    rehearsal->state.clock = 0;
}

/* Whether the two set off the same things, and are carried alike. */
static bool work_alike(const NavLevel *level, const Foothold *a, const Foothold *b) {
    return a->swimming == b->swimming && a->surfaced == b->surfaced &&
           a->trigger_count == b->trigger_count &&
           memcmp(a->triggers, b->triggers, a->trigger_count * sizeof *a->triggers) == 0 &&
           (a->support == b->support ||
            nav_level_mover(level, a->support) == nav_level_mover(level, b->support));
}

static bool is_next_to(const NavGraph *graph, const Foothold *a, const Foothold *b) {
    const Physique *physique = &graph->level.physique;
    double height =
        a->swimming ? layer_height(graph) / 2 : greater(physique->step_height / 2, 0.02);
    return fabs(a->feet.y - b->feet.y) <= height &&
           level_distance(a->feet, b->feet) <= NO_WALL_BETWEEN * physique->radius;
}

static bool can_walk_to(const NavGraph *graph, Rehearsal *rehearsal, const Foothold *from,
                        const Foothold *to) {
    double climb = fabs(from->feet.y - to->feet.y);
    if (climb > (from->swimming ? layer_height(graph) / 2
                                : graph->level.physique.step_height + 2 * graph->pitch))
        return false;
    rehearsal->state.mover_count = 0;
    stand_at(rehearsal, from);
    rehearse_strides(rehearsal, to->feet);
    return vec3_distance(rehearsal->state.walker.feet, to->feet) < graph->level.physique.radius / 4;
}

/* Among the spots of its cell from that number on. */
static uint32_t find_spot(const NavGraph *graph, Rehearsal *rehearsal, const Foothold *hold,
                          uint32_t least) {
    uint32_t first = first_in_cell(graph, cell_at(hold->feet, graph->pitch));
    for (int pass = 0; pass < 2; pass++)
        for (uint32_t at = first; at != NO_INDEX && at >= least;
             at = graph->spots.items[at].next_in_cell) {
            const Foothold *other = &graph->spots.items[at].hold;
            if (!work_alike(&graph->level, hold, other)) continue;
            if (pass == 0 ? is_next_to(graph, hold, other)
                          : can_walk_to(graph, rehearsal, hold, other))
                return at;
        }
    return NO_INDEX;
}

uint32_t graph_find_spot(const NavGraph *graph, Rehearsal *rehearsal, const Foothold *hold) {
    return find_spot(graph, rehearsal, hold, 0);
}

void graph_match(const NavGraph *graph, Rehearsal *rehearsal, Findings *findings) {
    findings->spots_known = (uint32_t)graph->spots.count;
    for (size_t i = 0; i < findings->moves.count; i++)
        findings->moves.items[i].to = find_spot(graph, rehearsal, &findings->moves.items[i].end, 0);
}

/* Of the spots in the same cell. */
static int count_on_storey(const NavGraph *graph, Vec3 feet) {
    int count = 0;
    for (uint32_t at = first_in_cell(graph, cell_at(feet, graph->pitch)); at != NO_INDEX;
         at = graph->spots.items[at].next_in_cell)
        count += fabs(graph->spots.items[at].hold.feet.y - feet.y) < graph->level.physique.height;
    return count;
}

uint32_t graph_add_spot(NavGraph *graph, const Foothold *hold) {
    if (count_on_storey(graph, hold->feet) == 0) graph->area += graph->pitch * graph->pitch;
    uint32_t *last = table_number(&graph->cells, cell_key(cell_at(hold->feet, graph->pitch)));
    if (!last) return NO_INDEX;
    Spot spot = {.hold = *hold, .next_in_cell = *last - 1, .last_link = NO_INDEX};
    if (!ARRAY_PUSH(&graph->spots, spot)) return NO_INDEX;
    *last = (uint32_t)graph->spots.count;
    return *last - 1;
}

static bool have_same_gates(const Gates *a, const Gates *b) {
    return a->count == b->count && memcmp(a->movers, b->movers, a->count * sizeof *a->movers) == 0;
}

/* A walk makes any other link with the same ends and gates needless. */
static bool is_needless(const NavGraph *graph, const Link *link) {
    for (uint32_t at = graph->spots.items[link->from].last_link; at != NO_INDEX;) {
        const Link *other = &graph->links.items[at];
        if (other->to == link->to && other->kind <= LINK_LEGS && other->seconds <= link->seconds &&
            (other->gates.count == 0 || have_same_gates(&other->gates, &link->gates)))
            return true;
        at = other->previous;
    }
    return link->from == link->to;
}

/* On a wide lattice, the top of every post and crate in a cell would be a spot of its own, and the
 * search would be no cheaper than on a fine one. */
static bool is_crowded(const NavGraph *graph, Vec3 feet) {
    return graph->pitch > WIDE_PITCH * graph->level.physique.radius &&
           count_on_storey(graph, feet) >= CROWD;
}

static bool take_move(NavGraph *graph, Rehearsal *rehearsal, const Move *move,
                      const Findings *findings) {
    uint32_t to = move->to;
    if (to == NO_INDEX) to = find_spot(graph, rehearsal, &move->end, findings->spots_known);
    if (to == NO_INDEX && move->kind == LINK_LEGS && is_crowded(graph, move->end.feet)) {
        Spot *left = &graph->spots.items[move->from];
        left->has_way_down |=
            move->end.feet.y < left->hold.feet.y - graph->level.physique.step_height;
        return true;
    }
    if (to == NO_INDEX) to = graph_add_spot(graph, &move->end);
    if (to == NO_INDEX) return false;
    Spot *from = &graph->spots.items[move->from];
    const Foothold *end = &graph->spots.items[to].hold;
    Vec3 start = move->kind == LINK_WALK ? from->hold.feet : move->end.feet;
    double walk =
        end->swimming ? vec3_distance(start, end->feet) : level_distance(start, end->feet);
    Link link = {.from = move->from,
                 .to = to,
                 .previous = from->last_link,
                 .first_leg = (uint32_t)graph->legs.count,
                 .seconds = (float)(move->seconds + walk / graph->level.speed),
                 .gates = move->gates,
                 .kind = (uint8_t)move->kind,
                 .leg_count = (uint8_t)move->leg_count,
                 .is_level = move->is_level && fabs(move->end.feet.y - end->feet.y) <
                                                   graph->level.physique.step_height / 2,
                 .is_reversible = move->is_reversible && level_distance(move->end.feet, end->feet) <
                                                             graph->level.physique.radius};
    if (is_needless(graph, &link)) return true;
    for (uint32_t i = 0; i < move->leg_count; i++)
        if (!ARRAY_PUSH(&graph->legs, findings->legs.items[move->first_leg + i])) return false;
    if (!ARRAY_PUSH(&graph->links, link)) return false;
    from->last_link = (uint32_t)graph->links.count - 1;
    return true;
}

bool graph_take(NavGraph *graph, Rehearsal *rehearsal, Findings *findings) {
    bool is_whole = true;
    for (size_t i = 0; i < findings->moves.count && is_whole; i++)
        is_whole = take_move(graph, rehearsal, &findings->moves.items[i], findings);
    for (size_t i = 0; i < findings->falls.count && is_whole; i++)
        is_whole = ARRAY_PUSH(&graph->falls, findings->falls.items[i]);
    findings->moves.count = findings->legs.count = findings->falls.count = 0;
    return is_whole;
}

static bool add_if_within(const NavGraph *graph, Box box, uint32_t spot, TriangleList *found) {
    Vec3 feet = graph->spots.items[spot].hold.feet;
    return !box_touches(box, (Box){feet, feet}) || ARRAY_PUSH(found, spot);
}

bool graph_spots_near(const NavGraph *graph, Box box, double distance, TriangleList *found) {
    box = box_padded(box, vec3(distance, INFINITY, distance));
    Cell low = cell_at(box.min, graph->pitch), high = cell_at(box.max, graph->pitch);
    bool is_whole = true;
    if ((double)(high.x - low.x + 1) * (double)(high.z - low.z + 1) > (double)graph->spots.count) {
        for (uint32_t at = 0; at < graph->spots.count; at++)
            is_whole &= add_if_within(graph, box, at, found);
        return is_whole;
    }
    for (Cell cell = low; cell.x <= high.x; cell.x++)
        for (cell.z = low.z; cell.z <= high.z; cell.z++)
            for (uint32_t at = first_in_cell(graph, cell); at != NO_INDEX;
                 at = graph->spots.items[at].next_in_cell)
                is_whole &= add_if_within(graph, box, at, found);
    return is_whole;
}

void findings_free(Findings *findings) {
    ARRAY_FREE(&findings->moves);
    ARRAY_FREE(&findings->legs);
    ARRAY_FREE(&findings->falls);
}

void graph_clear(NavGraph *graph) {
    ARRAY_FREE(&graph->spots);
    ARRAY_FREE(&graph->links);
    ARRAY_FREE(&graph->legs);
    ARRAY_FREE(&graph->falls);
    table_free(&graph->cells);
    graph->area = 0;
}
