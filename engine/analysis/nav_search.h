/* Finding everywhere that an actor can get to, a slice of time at a time. The result does not
 * depend on the slices, or on the number of threads. */
#pragma once

#include "analysis/nav_perches.h"

enum { SCOUT_BATCH = 256 };

typedef struct {
    /* Fill in the graph's level and perhaps the area, and leave the rest zeroed. */
    NavGraph graph;
    double floor_area; /* If not 0, the spacing grows until so much floor takes only seconds. */

    ARRAY(Origin) origins;
    ARRAY(NavStart) starts;
    bool is_done;

    uint32_t scouted; /* So many spots have had their moves tried. */
    Perches perches;
    TriangleList round; /* The tiles that this round of aimed jumps has yet to do. */
    size_t links_when_timed, work;
    Findings findings[SCOUT_BATCH];
} NavSearch;

/* `spacing` is about how far apart the spots should be. False if memory runs out. */
bool search_begin(NavSearch *search, double spacing, const Origin *origins, size_t count);

/* Works for about so long, or until it is done. */
bool search_advance(NavSearch *search, double seconds, Error *error);

/* Finds the spot of a finished graph on which the actor lands, or NO_INDEX. False if memory runs
 * out. */
bool find_start(const NavGraph *graph, const Origin *origin, NavStart *start);

void origin_begins(Rehearsal *rehearsal, const Origin *origin);

/* Begins, and lets the actor land. False if it never does. `legs` may be NULL. */
bool origin_lands(Rehearsal *rehearsal, const Origin *origin, LegList *legs);

void search_free(NavSearch *search);
