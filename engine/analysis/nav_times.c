/* Dijkstra's search, in which a link through a door can be taken only by a way that has touched the
 * door's trigger. Where the soonest way has not, the search is run again from that trigger. */
#include "analysis/nav_times.h"

#include <string.h>

/* The share of its travel after which a door is taken to let an actor through. */
#define AJAR 0.6

/* A lift that started no more than so many seconds ago can still be stepped onto. */
#define BOARDING 0.5

/* The search is run again from a mover's triggers at most so often. */
enum { ERRANDS_PER_MOVER = 2 };

typedef struct {
    double time;
    uint32_t link, parent;
} Offer;

typedef struct {
    const NavGraph *graph;
    const TimesRequest *request;
    NavTimes *times;
    ARRAY(Offer) heap;
    double *offered;       /* For each spot, in this run. */
    bool *settled;         /* For each spot, in this run. */
    uint32_t *first_touch; /* For each zone, a visit of this run. */
    TriangleList refused;  /* Links that this run could not take. */
    TriangleList errands;  /* Visits to run from. */
    uint8_t *errand_count; /* For each mover. */
    double useful_until;   /* After this, the run goes on only where it is the soonest. */
    bool failed;
} Search;

static bool is_before(const Offer *a, const Offer *b) {
    return a->time < b->time || (a->time == b->time && a->link < b->link);
}

static void heap_push(Search *search, Offer offer) {
    if (!ARRAY_PUSH(&search->heap, offer)) {
        search->failed = true;
        return;
    }
    Offer *items = search->heap.items;
    size_t at = search->heap.count - 1;
    for (; at > 0 && is_before(&offer, &items[(at - 1) / 2]); at = (at - 1) / 2)
        items[at] = items[(at - 1) / 2];
    items[at] = offer;
}

static Offer heap_pop(Search *search) {
    Offer *items = search->heap.items, first = items[0], last = items[--search->heap.count];
    size_t at = 0, count = search->heap.count;
    for (size_t child; (child = 2 * at + 1) < count; at = child) {
        child += child + 1 < count && is_before(&items[child + 1], &items[child]);
        if (!is_before(&items[child], &last)) break;
        items[at] = items[child];
    }
    items[at] = last;
    return first;
}

/* INFINITY if the foothold touches none of its triggers of that sort. */
static double delay_from(const Foothold *hold, const NavMover *mover, bool recalls) {
    double delay = INFINITY;
    for (size_t i = 0; i < mover->triggers.count; i++)
        for (int k = 0; k < hold->trigger_count; k++)
            if (hold->triggers[k] == mover->triggers.items[i].zone &&
                mover->triggers.items[i].recalls == recalls)
                delay = lesser(delay, mover->triggers.items[i].delay);
    return delay;
}

static uint32_t touch_before(const NavTimes *times, uint32_t visit) {
    uint32_t parent = times->visits.items[visit].parent;
    return parent == NO_INDEX ? NO_INDEX : times->visits.items[parent].last_touch;
}

MoverSchedule mover_schedule(const NavGraph *graph, const NavTimes *times, uint32_t visit,
                             const NavMover *mover) {
    MoverSchedule schedule = {.touch = NO_INDEX, .starts = INFINITY};
    double latest = 0;
    for (uint32_t at = times->visits.items[visit].last_touch; at != NO_INDEX;
         at = touch_before(times, at)) {
        const SpotVisit *touch = &times->visits.items[at];
        double starts =
            touch->time + delay_from(&graph->spots.items[touch->spot].hold, mover, false);
        if (starts == INFINITY) continue;
        if (schedule.touch == NO_INDEX) {
            schedule.touch = at;
            latest = touch->time;
        } else if (starts + mover->seconds + mover->wait < schedule.starts) {
            break;
        }
        schedule.starts = lesser(schedule.starts, starts);
    }
    schedule.arrives = schedule.starts + mover->seconds;
    schedule.returns = greater(schedule.arrives, latest) + mover->wait;
    return schedule;
}

/* When a link that depends on movers can begin, or INFINITY. For a ride, when it ends. */
static double time_past_gates(const Search *search, uint32_t visit, const Link *link) {
    const NavGraph *graph = search->graph;
    double now = search->times->visits.items[visit].time, time = now;
    for (int i = 0; i < link->gates.count; i++) {
        const NavMover *mover = &graph->level.movers.items[link->gates.movers[i]];
        MoverSchedule schedule = mover_schedule(graph, search->times, visit, mover);
        if (schedule.touch == NO_INDEX || now > schedule.returns) return INFINITY;
        bool recalls = delay_from(&graph->spots.items[link->from].hold, mover, true) < INFINITY;
        if (link->kind == LINK_RIDE_AWAY)
            return now <= schedule.starts + BOARDING && !recalls ? greater(now, schedule.arrives)
                                                                 : INFINITY;
        if (link->kind == LINK_RIDE_BACK && recalls) return now + mover->seconds;
        if (link->kind == LINK_RIDE_BACK)
            return schedule.touch == visit ? INFINITY : schedule.returns + mover->seconds;
        bool is_floor = graph->spots.items[link->to].hold.support == mover->serial;
        time = greater(time, schedule.starts + (is_floor ? 1 : AJAR) * mover->seconds);
    }
    return time;
}

/* Two walks that go almost the same way can be made as one, which takes the zigzag of the lattice
 * out of the times. */
static double time_cutting_corner(const Search *search, const SpotVisit *visit, const Link *link) {
    const NavGraph *graph = search->graph;
    if (visit->link == NO_INDEX || link->kind != LINK_WALK) return INFINITY;
    const Link *last = &graph->links.items[visit->link];
    if (last->kind != LINK_WALK || last->gates.count > 0) return INFINITY;
    const Foothold *from = &graph->spots.items[last->from].hold;
    Vec3 way = vec3_sub(graph->spots.items[link->to].hold.feet, from->feet);
    double seconds = vec3_length(from->swimming ? way : horizontal(way)) / graph->level.speed;
    double least = from->swimming ? 0.7 : 0.9;
    if (seconds < least * (last->seconds + link->seconds)) return INFINITY;
    return greater(search->times->visits.items[visit->parent].time + seconds, visit->time);
}

static bool is_idle(const Search *search, uint32_t spot, double time) {
    uint32_t soonest = search->times->soonest[spot];
    return time > search->useful_until && soonest != NO_INDEX &&
           time >= search->times->visits.items[soonest].time;
}

static void offer_links(Search *search, uint32_t number) {
    const NavGraph *graph = search->graph;
    const SpotVisit *visit = &search->times->visits.items[number];
    const bool *is_banned = search->request->is_banned;
    const Link *link;
    for (uint32_t at = graph->spots.items[visit->spot].last_link; at != NO_INDEX;
         at = link->previous) {
        link = &graph->links.items[at];
        double time = link->gates.count > 0 ? time_past_gates(search, number, link) : visit->time;
        if (time == INFINITY) search->failed |= !ARRAY_PUSH(&search->refused, at);
        if (time == INFINITY || (is_banned && is_banned[at])) continue;
        search->times->is_used[at] = true;
        if (search->settled[link->to]) continue;
        time += link->seconds;
        if (link->gates.count == 0) time = lesser(time, time_cutting_corner(search, visit, link));
        if (time >= search->offered[link->to] || is_idle(search, link->to, time)) continue;
        search->offered[link->to] = time;
        heap_push(search, (Offer){time, at, number});
    }
}

static void settle(Search *search, uint32_t number) {
    NavTimes *times = search->times;
    const SpotVisit *visit = &times->visits.items[number];
    const Foothold *hold = &search->graph->spots.items[visit->spot].hold;
    uint32_t *soonest = &times->soonest[visit->spot];
    /* From somewhere new it may have to go back a long way, to a door that has now been opened. */
    if (*soonest == NO_INDEX) search->useful_until = INFINITY;
    if (*soonest == NO_INDEX || visit->time < times->visits.items[*soonest].time) *soonest = number;
    search->settled[visit->spot] = true;
    for (int i = 0; i < hold->trigger_count; i++)
        if (search->first_touch[hold->triggers[i]] == NO_INDEX)
            search->first_touch[hold->triggers[i]] = number;
    offer_links(search, number);
}

static void visit_spot(Search *search, uint32_t spot, Offer offer) {
    NavTimes *times = search->times;
    uint32_t number = (uint32_t)times->visits.count;
    if (search->settled[spot]) return;
    if (!ARRAY_PUSH(&times->visits,
                    (SpotVisit){spot, offer.link, offer.parent, number, offer.time})) {
        search->failed = true;
        return;
    }
    if (search->graph->spots.items[spot].hold.trigger_count == 0)
        times->visits.items[number].last_touch = touch_before(times, number);
    settle(search, number);
}

static void begin_run(Search *search) {
    for (size_t i = 0; i < search->graph->spots.count; i++) {
        search->offered[i] = INFINITY;
        search->settled[i] = false;
    }
    memset(search->first_touch, 0xff, search->graph->level.zones.count * sizeof(uint32_t));
    search->refused.count = 0;
}

static void plan_errand(Search *search, const Link *link, uint32_t number) {
    const NavMover *mover = &search->graph->level.movers.items[number];
    const NavTimes *times = search->times;
    uint32_t touch = NO_INDEX, soonest = times->soonest[link->to];
    for (size_t i = 0; i < mover->triggers.count; i++) {
        uint32_t first = search->first_touch[mover->triggers.items[i].zone];
        if (first < touch && !mover->triggers.items[i].recalls) touch = first;
    }
    if (touch == NO_INDEX || search->errand_count[number] == ERRANDS_PER_MOVER) return;
    bool can_gain = soonest == NO_INDEX || (search->errand_count[number] == 0 &&
                                            times->visits.items[soonest].time >
                                                times->visits.items[touch].time + mover->seconds);
    for (size_t i = 0; i < search->errands.count && can_gain; i++)
        can_gain = search->errands.items[i] != touch;
    if (!can_gain) return;
    search->errand_count[number]++;
    search->failed |= !ARRAY_PUSH(&search->errands, touch);
}

/* Keeps only the visits from `first` on that lead to a soonest one or to an errand. */
static void drop_idle_visits(Search *search, uint32_t first) {
    NavTimes *times = search->times;
    size_t count = times->visits.count;
    uint32_t *moved = calloc(count + 1, sizeof *moved), kept = first;
    search->failed |= !moved;
    if (!moved) return;
    SpotVisit *visits = times->visits.items;
    for (size_t i = 0; i < search->errands.count; i++) moved[search->errands.items[i]] = 1;
    for (size_t i = count; i-- > first;)
        if ((moved[i] |= times->soonest[visits[i].spot] == i) && visits[i].parent != NO_INDEX)
            moved[visits[i].parent] = 1;
    for (uint32_t i = first; i < count; i++) {
        if (!moved[i]) continue;
        SpotVisit visit = visits[i];
        moved[i] = kept;
        if (visit.parent != NO_INDEX && visit.parent >= first) visit.parent = moved[visit.parent];
        if (visit.last_touch != NO_INDEX && visit.last_touch >= first)
            visit.last_touch = moved[visit.last_touch];
        if (times->soonest[visit.spot] == i) times->soonest[visit.spot] = kept;
        visits[kept++] = visit;
    }
    for (size_t i = 0; i < search->errands.count; i++)
        if (search->errands.items[i] >= first)
            search->errands.items[i] = moved[search->errands.items[i]];
    times->visits.count = kept;
    free(moved);
}

static void finish_run(Search *search, uint32_t first_visit) {
    while (search->heap.count > 0 && !search->failed) {
        Offer offer = heap_pop(search);
        visit_spot(search, search->graph->links.items[offer.link].to, offer);
    }
    for (size_t i = 0; i < search->refused.count; i++) {
        const Link *link = &search->graph->links.items[search->refused.items[i]];
        for (int k = 0; k < link->gates.count; k++)
            plan_errand(search, link, link->gates.movers[k]);
    }
    if (first_visit > 0) drop_idle_visits(search, first_visit);
}

/* By then all that the visit sets off has long been back at rest. */
static double end_of_errand(const NavGraph *graph, const SpotVisit *visit) {
    double longest = 0;
    for (size_t i = 0; i < graph->level.movers.count; i++) {
        const NavMover *mover = &graph->level.movers.items[i];
        double delay = delay_from(&graph->spots.items[visit->spot].hold, mover, false);
        if (delay < INFINITY) longest = greater(longest, delay + 2 * mover->seconds + mover->wait);
    }
    return visit->time + longest + 1;
}

static void run_all(Search *search) {
    begin_run(search);
    for (size_t i = 0; i < search->request->start_count; i++) {
        NavStart start = search->request->starts[i];
        visit_spot(search, start.spot, (Offer){start.time, NO_INDEX, NO_INDEX});
    }
    finish_run(search, 0);
    for (size_t i = 0; i < search->errands.count && !search->failed; i++) {
        uint32_t first_visit = (uint32_t)search->times->visits.count;
        begin_run(search);
        search->useful_until =
            end_of_errand(search->graph, &search->times->visits.items[search->errands.items[i]]);
        settle(search, search->errands.items[i]);
        finish_run(search, first_visit);
    }
}

/* Floods backwards from the starts. */
typedef struct {
    const NavGraph *graph;
    NavTimes *times;
    TriangleList queue; /* It has room for every spot. */
    bool *is_passed;    /* For each mover. */
} BackFlood;

static void mark_returning(BackFlood *flood, uint32_t spot) {
    if (flood->times->returns[spot] || flood->times->soonest[spot] == NO_INDEX) return;
    flood->times->returns[spot] = true;
    flood->queue.items[flood->queue.count++] = spot;
}

/* A door that shuts again is a way back only for those who can get to one of its triggers. */
static void flood_link(BackFlood *flood, const Link *link) {
    const NavGraph *graph = flood->graph;
    bool is_open = true;
    for (int i = 0; i < link->gates.count; i++) {
        const NavMover *mover = &graph->level.movers.items[link->gates.movers[i]];
        if (mover->wait == INFINITY) continue;
        is_open = false;
        if (flood->is_passed[link->gates.movers[i]]) continue;
        flood->is_passed[link->gates.movers[i]] = true;
        for (uint32_t spot = 0; spot < graph->spots.count; spot++)
            if (graph->spots.items[spot].hold.trigger_count > 0 &&
                delay_from(&graph->spots.items[spot].hold, mover, false) < INFINITY)
                mark_returning(flood, spot);
    }
    if (is_open || graph->spots.items[link->from].needs_mover) mark_returning(flood, link->from);
}

/* A level walk can be retraced, though a coarse lattice may have no link that does so. */
static void flood_level_walks(BackFlood *flood, uint32_t spot) {
    const Link *links = flood->graph->links.items;
    for (uint32_t at = flood->graph->spots.items[spot].last_link; at != NO_INDEX;
         at = links[at].previous)
        if (links[at].is_level) mark_returning(flood, links[at].to);
}

static bool find_returns(const NavGraph *graph, const TimesRequest *request, NavTimes *times) {
    size_t spots = graph->spots.count;
    BackFlood flood = {graph, times, .is_passed = calloc(graph->level.movers.count + 1, 1)};
    uint32_t *last_into = malloc((spots + 1) * sizeof *last_into);
    uint32_t *previous = malloc((graph->links.count + 1) * sizeof *previous);
    bool has_room = flood.is_passed && last_into && previous && ARRAY_RESERVE(&flood.queue, spots);
    if (has_room) {
        memset(last_into, 0xff, spots * sizeof *last_into);
        for (uint32_t at = 0; at < graph->links.count; at++) {
            if (!times->is_used[at]) continue;
            previous[at] = last_into[graph->links.items[at].to];
            last_into[graph->links.items[at].to] = at;
        }
        for (size_t i = 0; i < request->start_count; i++)
            mark_returning(&flood, request->starts[i].spot);
        for (size_t i = 0; i < flood.queue.count; i++) {
            for (uint32_t at = last_into[flood.queue.items[i]]; at != NO_INDEX; at = previous[at])
                flood_link(&flood, &graph->links.items[at]);
            if (is_coarse(graph)) flood_level_walks(&flood, flood.queue.items[i]);
        }
    }
    ARRAY_FREE(&flood.queue);
    free(flood.is_passed);
    free(last_into);
    free(previous);
    return has_room;
}

bool times_find(const NavGraph *graph, const TimesRequest *request, NavTimes *times) {
    size_t spots = graph->spots.count + 1;
    times->soonest = malloc(spots * sizeof *times->soonest);
    times->returns = calloc(spots, sizeof *times->returns);
    times->is_used = calloc(graph->links.count + 1, sizeof *times->is_used);
    Search search = {.graph = graph,
                     .request = request,
                     .times = times,
                     .offered = malloc(spots * sizeof *search.offered),
                     .settled = malloc(spots * sizeof *search.settled),
                     .first_touch = calloc(graph->level.zones.count + 1, sizeof(uint32_t)),
                     .errand_count = calloc(graph->level.movers.count + 1, 1)};
    search.failed = !times->soonest || !times->returns || !times->is_used || !search.offered ||
                    !search.settled || !search.first_touch || !search.errand_count;
    if (!search.failed) {
        memset(times->soonest, 0xff, spots * sizeof *times->soonest);
        run_all(&search);
    }
    ARRAY_FREE(&search.heap);
    ARRAY_FREE(&search.refused);
    ARRAY_FREE(&search.errands);
    free(search.offered);
    free(search.settled);
    free(search.first_touch);
    free(search.errand_count);
    return !search.failed && find_returns(graph, request, times);
}

void times_free(NavTimes *times) {
    ARRAY_FREE(&times->visits);
    free(times->soonest);
    free(times->returns);
    free(times->is_used);
    *times = (NavTimes){0};
}
