/* How soon each spot of a graph is reached from some starts, and whether there is a way back. */
#pragma once

#include "analysis/nav_graph.h"

/* One way of getting to a spot. A spot can have several, because the way through a door may lead
 * past it to a button and back. */
typedef struct {
    uint32_t spot;
    uint32_t link, parent; /* NO_INDEX at a start. A parent comes earlier in the list. */
    uint32_t last_touch;   /* The latest visit on this way that touches a trigger. */
    double time;
} SpotVisit;

/* An actor as it is when the search begins. */
typedef struct {
    Vec3 feet;
    Gait gait;
} Origin;

typedef struct {
    Origin origin;
    uint32_t spot; /* On which it lands, */
    double time;   /* and when. */
} NavStart;

typedef struct {
    ARRAY(SpotVisit) visits;
    uint32_t *soonest; /* For each spot, a visit or NO_INDEX. */
    bool *returns;     /* For each spot, whether a start can be reached from it. */
    bool *is_used;     /* For each link, whether some way can take it. */
} NavTimes;

typedef struct {
    const NavStart *starts;
    size_t start_count;
    const bool *is_banned; /* For each link. May be NULL. */
} TimesRequest;

/* Fills zeroed times. False if memory runs out. Free them either way. */
bool times_find(const NavGraph *graph, const TimesRequest *request, NavTimes *times);
void times_free(NavTimes *times);

/* When a mover that the way has set off is, and stays, away. */
typedef struct {
    uint32_t touch; /* The visit that last set it off, or NO_INDEX. */
    double starts, arrives, returns;
} MoverSchedule;

MoverSchedule mover_schedule(const NavGraph *graph, const NavTimes *times, uint32_t visit,
                             const NavMover *mover);
