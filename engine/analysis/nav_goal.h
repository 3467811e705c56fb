/* Where a route should end, and the last moves that take it from a spot to there. */
#pragma once

#include "analysis/nav_times.h"

typedef enum {
    GOAL_POINT,  /* It stands or swims there, or as near as walls let it if that touches the point.
                  */
    GOAL_PICKUP, /* Coming within arm's length will do, also in flight. */
    GOAL_REGION, /* Its feet are in the box, or under it by less than its height. */
} GoalKind;

typedef struct {
    GoalKind kind;
    Box box; /* A point's has no size. */
} Goal;

typedef struct {
    uint32_t spot; /* NO_INDEX if the goal cannot be reached. */
    double time;
    RouteLeg legs[MOVE_LEG_LIMIT];
    uint32_t leg_count;
} Arrival;

/* The soonest that does not set out from one of the `avoided` spots. False if memory runs out. */
bool find_arrival(const NavGraph *graph, const NavTimes *times, const Goal *goal,
                  const TriangleList *avoided, Arrival *arrival);
