/* From the soonest way through the graph to a route that has been played from end to end. */
#pragma once

#include "analysis/nav_goal.h"
#include "analysis/nav_search.h"

typedef struct {
    bool is_found, one_way;
    double time;
    LegList legs;
    Trace trace; /* Straight lines between these follow the walker closely. */
} PlannedRoute;

/* Fills a zeroed route. `times` are those of the request. False if memory runs out. */
bool plan_route(const NavGraph *graph, const TimesRequest *request, const NavTimes *times,
                const Goal *goal, PlannedRoute *route);
void planned_route_free(PlannedRoute *route);
