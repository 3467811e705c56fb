#include "analysis/nav_report.h"

#include <string.h>

/* Tarjan's method, with a stack of its own in place of recursion. */
typedef struct {
    uint32_t order, lowest; /* From 1. */
    uint32_t link, caller;  /* The next to follow, and the spot to go back to. */
    uint32_t under;         /* The spot below it on the stack of those without a component. */
    uint32_t component;     /* From 1. */
    bool has_way_on;
} Mark;

static void find_components(const NavGraph *graph, const NavTimes *times, Mark *marks,
                            uint32_t *components, uint32_t root) {
    uint32_t order = 0, top = NO_INDEX, spot = root;
    marks[root].caller = NO_INDEX;
    while (spot != NO_INDEX) {
        Mark *mark = &marks[spot];
        if (mark->order == 0) {
            order++;
            *mark = (Mark){order, order, graph->spots.items[spot].last_link, mark->caller,
                           .under = top};
            top = spot;
        }
        if (mark->link == NO_INDEX) {
            for (bool is_head = mark->lowest == mark->order;
                 is_head && components[spot] == NO_INDEX; top = marks[top].under)
                components[top] = spot;
            spot = mark->caller;
            continue;
        }
        const Link *link = &graph->links.items[mark->link];
        bool counts = times->is_used[mark->link] && components[link->to] == NO_INDEX;
        if (counts && marks[link->to].order == 0) {
            marks[link->to].caller = spot;
            spot = link->to;
            continue;
        }
        if (counts && marks[link->to].lowest < mark->lowest) mark->lowest = marks[link->to].lowest;
        mark->link = link->previous;
    }
}

/* Until the reports are sorted, `parent` holds their own visit, which comes after its parent's. */
static int compare_reports(const void *first, const void *second) {
    const SpotReport *a = first, *b = second;
    if (a->time != b->time) return a->time < b->time ? -1 : 1;
    return (a->parent > b->parent) - (a->parent < b->parent);
}

/* `places` is scratch, with room for every spot. */
static bool list_reports(const NavGraph *graph, const NavTimes *times, uint32_t *places,
                         SpotReports *reports) {
    for (uint32_t spot = 0; spot < graph->spots.count; spot++) {
        uint32_t visit = places[spot] = times->soonest[spot];
        if (visit != NO_INDEX &&
            !ARRAY_PUSH(reports, (SpotReport){spot, times->visits.items[visit].time, visit,
                                              .fall = NO_INDEX}))
            return false;
    }
    if (reports->count > 0)
        qsort(reports->items, reports->count, sizeof(SpotReport), compare_reports);
    for (uint32_t i = 0; i < reports->count; i++) places[reports->items[i].spot] = i;
    for (size_t i = 0; i < reports->count; i++) {
        uint32_t parent = times->visits.items[reports->items[i].parent].parent;
        reports->items[i].parent =
            parent == NO_INDEX ? NO_INDEX : places[times->visits.items[parent].spot];
    }
    for (uint32_t i = 0; i < graph->falls.count; i++)
        if (places[graph->falls.items[i].from] != NO_INDEX)
            reports->items[places[graph->falls.items[i].from]].fall = i;
    return true;
}

/* A component goes by one of its spots, whose mark says whether there is a way on from it. */
static void report_components(const NavGraph *graph, const NavTimes *times, Mark *marks,
                              uint32_t *heads, SpotReports *reports) {
    size_t count = graph->spots.count;
    memset(heads, 0xff, count * sizeof *heads);
    for (uint32_t spot = 0; spot < count; spot++)
        if (marks[spot].order == 0) find_components(graph, times, marks, heads, spot);
    for (uint32_t spot = 0; spot < count; spot++)
        marks[heads[spot]].has_way_on |=
            graph->spots.items[spot].can_die || graph->spots.items[spot].has_way_down;
    for (size_t at = 0; at < graph->links.count; at++) {
        const Link *link = &graph->links.items[at];
        marks[heads[link->from]].has_way_on |=
            times->is_used[at] && heads[link->from] != heads[link->to];
    }
    uint32_t components = 0;
    for (size_t i = 0; i < reports->count; i++) {
        Mark *head = &marks[heads[reports->items[i].spot]];
        if (head->component == 0) head->component = ++components;
        reports->items[i].component = head->component - 1;
        reports->items[i].is_trapped = !head->has_way_on;
    }
}

/* Where the lattice is finer than was asked for, the soonest spot of a square stands for the others
 * of its storey and component. `places` is scratch. */
static bool thin_reports(const NavGraph *graph, uint32_t *places, SpotReports *reports) {
    HashTable squares = {0};
    uint32_t kept = 0, done = 0;
    for (; done < reports->count; done++) {
        SpotReport report = reports->items[done];
        Vec3 feet = graph->spots.items[report.spot].hold.feet;
        double storey = floor(feet.y / greater(graph->level.physique.height, graph->spacing) + 0.5);
        uint64_t key = hash_double(cell_key(cell_at(feet, graph->spacing)), storey);
        uint32_t *number = table_number(&squares, hash_integer(key, report.component));
        if (!number) break;
        if (*number == 0) {
            report.parent = report.parent < done ? places[report.parent] : NO_INDEX;
            reports->items[kept] = report;
            *number = ++kept;
        }
        places[done] = *number - 1;
        if (report.fall != NO_INDEX) reports->items[places[done]].fall = report.fall;
    }
    table_free(&squares);
    bool is_whole = done == reports->count;
    reports->count = kept;
    return is_whole;
}

bool report_spots(const NavGraph *graph, const NavTimes *times, SpotReports *reports) {
    uint32_t *scratch = calloc(graph->spots.count + 1, sizeof *scratch);
    Mark *marks = calloc(graph->spots.count + 1, sizeof *marks);
    bool is_whole = scratch && marks && list_reports(graph, times, scratch, reports);
    if (is_whole) report_components(graph, times, marks, scratch, reports);
    if (is_whole && graph->pitch < graph->spacing) is_whole = thin_reports(graph, scratch, reports);
    free(scratch);
    free(marks);
    return is_whole;
}
