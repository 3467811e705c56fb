/* What the walker can do from one spot. */
#pragma once

#include "analysis/nav_graph.h"

/* One thread's means of trying moves. It reads the graph and writes only its findings. */
typedef struct {
    const NavGraph *graph;
    Rehearsal *rehearsal;
    Findings *findings;
    uint32_t from;
    bool is_near_movers;
    unsigned brinks;                   /* A bit for each way that has ended at one. */
    bool is_rim, can_die, needs_mover; /* What it has learnt of that spot. */
} Scout;

/* Walks to each neighbouring cell. Where a wall or an edge is in the way it jumps or drops, and it
 * rides whatever the spot stands on. */
void scout_around(Scout *scout);

/* Tries to land on the point: by a drop, by a jump from the brink, and by a jump from the spot. */
bool scout_towards(Scout *scout, Vec3 target);

/* The time until a walker that leaves at that upward speed has come down to that height above where
 * it left. NaN if it never gets so high. */
double flight_seconds(const NavLevel *level, double upward_speed, double height);
