/* A flood of ordinary moves alternates with rounds of aimed jumps. Threads try the moves of a batch
 * of spots or tiles, and what they found is then entered in the batch's order. */
#include "analysis/nav_search.h"

#include "base/parallel.h"
#include "os/machine.h"

/* In seconds: an actor that has not landed by then never will. */
#define LANDING_LIMIT 30

/* In a rehearsal's units. It is about five seconds of one core. */
#define WORK_BUDGET 1e8

/* In radii. A wider lattice misses whole rooms and saves little, unless the level is so vast that
 * it would still have more than so many cells. */
enum { WIDEST_PITCH = 13, FEWEST_CELLS = 10000 };

enum { TILE_BATCH = 8, LANDING_LEG_LIMIT = 8 };

void origin_begins(Rehearsal *rehearsal, const Origin *origin) {
    rehearsal_put(rehearsal, origin->feet, &origin->gait);
    RehearsalState *state = &rehearsal->state;
    state->clock = 0;
    state->mover_count = 0;

    /* One that stands away is taken to have just arrived. A sketch knows only its ends. */
    const NavLevel *level = rehearsal->level;
    for (uint32_t i = 0; i < level->movers.count && state->mover_count < ACTIVE_MOVER_LIMIT; i++) {
        const NavMover *mover = &level->movers.items[i];
        double share = rehearsal->is_sketch ? trunc(mover->first_share) : mover->first_share;
        double returns_at =
            mover->is_returning ? 0 : (1 - fabs(share)) * mover->seconds + mover->wait;
        if (share != 0)
            state->movers[state->mover_count++] =
                (MoverState){i, share, share, share < 0, .returns_at = returns_at};
    }
}

bool origin_lands(Rehearsal *rehearsal, const Origin *origin, LegList *legs) {
    origin_begins(rehearsal, origin);
    if (is_supported(&origin->gait) && !origin->gait.just_placed) return true;
    for (int i = 0; i < LANDING_LEG_LIMIT; i++) {
        RouteLeg leg = {.kind = LEG_COAST, .aim = rehearsal->state.walker.feet};
        LegOutcome outcome = rehearse_leg(rehearsal, &leg, LANDING_LIMIT);
        if (legs) rehearsal->failed |= !ARRAY_PUSH(legs, leg);
        if (outcome != LAUNCHED && outcome != TELEPORTED)
            return outcome == PLAYED && !rehearsal->state.walker.gait.stuck;
    }
    return false;
}

bool find_start(const NavGraph *graph, const Origin *origin, NavStart *start) {
    Rehearsal rehearsal;
    rehearsal_init(&rehearsal, &graph->level, true);
    *start = (NavStart){*origin, .spot = NO_INDEX};
    if (origin_lands(&rehearsal, origin, NULL)) {
        Foothold hold = foothold_of(&rehearsal);
        start->time = rehearsal.state.clock;
        start->spot = graph_find_spot(graph, &rehearsal, &hold);
    }
    rehearsal_free(&rehearsal);
    return !rehearsal.failed;
}

/* A slim actor gets a finer lattice than was asked for, within reason. */
static double pitch_for(const Physique *physique, double spacing) {
    return greater(lesser(spacing, FINE_PITCH * physique->radius),
                   greater(spacing / 3, spacing - 1));
}

static bool enter_starts(NavSearch *search) {
    NavGraph *graph = &search->graph;
    const Origin *origins = search->origins.items;
    Rehearsal rehearsal;
    rehearsal_init(&rehearsal, &graph->level, true);
    for (size_t i = 0; i < search->origins.count && !rehearsal.failed; i++) {
        if (!origin_lands(&rehearsal, &origins[i], NULL)) continue;
        Foothold hold = foothold_of(&rehearsal);
        NavStart start = {origins[i], .time = rehearsal.state.clock};
        start.spot = graph_find_spot(graph, &rehearsal, &hold);
        if (start.spot == NO_INDEX) start.spot = graph_add_spot(graph, &hold);
        rehearsal.failed |= start.spot == NO_INDEX || !ARRAY_PUSH(&search->starts, start);
    }
    rehearsal_free(&rehearsal);
    return !rehearsal.failed;
}

bool search_begin(NavSearch *search, double spacing, const Origin *origins, size_t count) {
    NavGraph *graph = &search->graph;
    if (!nav_level_finish(&graph->level)) return false;
    for (size_t i = 0; i < count; i++)
        if (!ARRAY_PUSH(&search->origins, origins[i])) return false;
    graph->spacing = spacing;
    graph->pitch = pitch_for(&graph->level.physique, spacing);
    return enter_starts(search);
}

/* Forgets all but the level, and what was asked. */
static void clear(NavSearch *search) {
    graph_clear(&search->graph);
    perches_free(&search->perches);
    search->perches = (Perches){0};
    ARRAY_FREE(&search->starts);
    ARRAY_FREE(&search->round);
    search->scouted = 0;
    search->links_when_timed = search->work = 0;
}

/* Begins again on a wider lattice if, at its pace so far, that is cheaper than going on. The work
 * falls with the square of the pitch for as long as each walk is a single stride, and then with
 * the pitch, and the start of a search is its cheapest part. A coarse lattice is judged later,
 * since it has fewer spots to go by. */
static bool keep_to_budget(NavSearch *search) {
    NavGraph *graph = &search->graph;
    double work = (double)search->work;
    if (search->floor_area == 0 || work < WORK_BUDGET / (is_coarse(graph) ? 8 : 32)) return true;
    double covered = graph->area * search->scouted / (double)graph->spots.count;
    /* An area that proves a little too small is no reason to throw a search away near its end. */
    double area = covered < 3 * search->floor_area ? search->floor_area : 2 * covered;
    double left = work * (area / covered - 1),
           widest = greater(WIDEST_PITCH * graph->level.physique.radius, sqrt(area / FEWEST_CELLS));
    if (left <= WORK_BUDGET * (is_coarse(graph) ? 2 : 1) || graph->pitch > 0.75 * widest)
        return true;
    double excess = (work + left) / WORK_BUDGET;
    double pitch = graph->pitch * (is_coarse(graph) ? 1.5 * excess : 2.6 * sqrt(excess));
    /* An odd number of tenths keeps the lattice out of step with the level's own grid. */
    graph->spacing = graph->pitch =
        ceil(5 * greater(lesser(pitch, widest), graph->spacing)) / 5 + 0.1;
    clear(search);
    return enter_starts(search);
}

/* The threads of one slice. */
typedef struct {
    NavSearch *search;
    Team team;
    Rehearsal *rehearsals; /* One for each. */
    const uint32_t *tiles; /* The batch, or NULL for the next spots. */
} Crew;

static void scout_batch(void *context, size_t begin, size_t end, int worker) {
    Crew *crew = context;
    NavSearch *search = crew->search;
    for (size_t i = begin; i < end; i++) {
        Scout scout = {&search->graph, &crew->rehearsals[worker], &search->findings[i],
                       .from = search->scouted + (uint32_t)i};
        if (crew->tiles) {
            PerchTile *tile = &search->perches.tiles.items[crew->tiles[i]];
            scout.rehearsal->failed |= !perches_scout(&search->perches, tile, &scout);
        } else {
            scout_around(&scout);
            Spot *spot = &search->graph.spots.items[scout.from];
            spot->is_rim = scout.is_rim;
            spot->can_die = scout.can_die;
            spot->needs_mover = scout.needs_mover;
        }
        graph_match(&search->graph, scout.rehearsal, scout.findings);
    }
}

static bool run_batch(Crew *crew, size_t count, size_t grain) {
    NavSearch *search = crew->search;
    team_for(&crew->team, count, grain, scout_batch, crew);
    bool is_whole = true;
    for (size_t i = 0; i < count; i++)
        is_whole &= graph_take(&search->graph, &crew->rehearsals[0], &search->findings[i]);
    for (int i = 0; i < crew->team.size; i++) {
        is_whole &= !crew->rehearsals[i].failed;
        search->work += crew->rehearsals[i].work;
        crew->rehearsals[i].work = 0;
    }
    return is_whole;
}

static bool flood(Crew *crew) {
    NavSearch *search = crew->search;
    size_t count = search->graph.spots.count - search->scouted;
    if (count > SCOUT_BATCH) count = SCOUT_BATCH;
    crew->tiles = NULL;
    bool is_whole = run_batch(crew, count, 4);
    search->scouted += (uint32_t)count;
    return is_whole && keep_to_budget(search);
}

static bool jump(Crew *crew) {
    NavSearch *search = crew->search;
    size_t count = search->round.count < TILE_BATCH ? search->round.count : TILE_BATCH;
    search->round.count -= count;
    crew->tiles = search->round.items + search->round.count;
    bool is_whole = run_batch(crew, count, 1);
    for (size_t i = 0; i < count; i++)
        if (search->perches.tiles.items[crew->tiles[i]].is_due)
            is_whole &= ARRAY_PUSH(&search->perches.due, crew->tiles[i]);
    return is_whole;
}

/* Whether a spot is cut off or one-way is known only once all are timed, so that is done last, and
 * again for as long as it leads to new links. */
static bool plan_round(NavSearch *search) {
    Perches *perches = &search->perches;
    if (!perches_file_spots(perches, &search->graph)) return false;
    if (perches->due.count == 0 && search->links_when_timed < search->graph.links.count) {
        search->links_when_timed = search->graph.links.count;
        NavTimes times = {0};
        TimesRequest request = {.starts = search->starts.items,
                                .start_count = search->starts.count};
        bool is_whole = times_find(&search->graph, &request, &times) &&
                        perches_take_times(perches, &search->graph, &times);
        times_free(&times);
        if (!is_whole) return false;
    }
    TriangleList emptied = search->round;
    search->round = perches->due;
    perches->due = emptied;
    search->is_done = search->round.count == 0;
    return true;
}

static bool take_step(Crew *crew) {
    NavSearch *search = crew->search;
    if (search->scouted < search->graph.spots.count) return flood(crew);
    return search->round.count > 0 ? jump(crew) : plan_round(search);
}

bool search_advance(NavSearch *search, double seconds, Error *error) {
    double deadline = clock_seconds() + seconds;
    int threads = parallel_cores();
    Crew crew = {.search = search, .rehearsals = calloc((size_t)threads, sizeof(Rehearsal))};
    if (!crew.rehearsals) return fail_memory(error);
    for (int i = 0; i < threads; i++)
        rehearsal_init(&crew.rehearsals[i], &search->graph.level, true);
    team_start(&crew.team, threads);
    bool is_whole = true;
    while (is_whole && !search->is_done && search->graph.spots.count <= SPOT_LIMIT) {
        is_whole = take_step(&crew);
        if (clock_seconds() >= deadline) break;
    }
    team_dismiss(&crew.team);
    for (int i = 0; i < threads; i++) rehearsal_free(&crew.rehearsals[i]);
    free(crew.rehearsals);
    if (!is_whole) return fail_memory(error);
    if (search->graph.spots.count <= SPOT_LIMIT) return true;
    return fail(error, "the actor can get to more than %d spots; give a wider 'spacing'",
                SPOT_LIMIT);
}

void search_free(NavSearch *search) {
    clear(search);
    nav_level_free(&search->graph.level);
    ARRAY_FREE(&search->origins);
    for (int i = 0; i < SCOUT_BATCH; i++) findings_free(&search->findings[i]);
}
