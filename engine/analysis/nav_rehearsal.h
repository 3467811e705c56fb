/* The real walker, steered along legs of a route through a search's copy of a level. */
#pragma once

#include "actors/route.h"
#include "actors/walker.h"
#include "analysis/nav_level.h"

#define NO_INDEX UINT32_MAX

enum { ACTIVE_MOVER_LIMIT = 48 };

/* A mover that has been set off. The others are at rest. */
typedef struct {
    uint32_t mover;
    double share, earlier_share; /* Of its way, at the end and at the start of this tick. */
    bool is_backwards;           /* Its shares are then negative. */
    double starts_at, returns_at, recalled_until;
} MoverState;

/* All that changes in a rehearsal, so a copy of it is a place to start again from. */
typedef struct {
    Walker walker;
    double clock;
    int mover_count;
    MoverState movers[ACTIVE_MOVER_LIMIT];
} RehearsalState;

typedef struct {
    Vec3 feet;
    double time;
} TracePoint;

typedef ARRAY(TracePoint) Trace;

/* One thread's. Begin with rehearsal_init, and do not move it afterwards. */
typedef struct {
    const NavLevel *level;
    RehearsalState state;

    /* Movers hold still, and flights through open air take long steps. That is quick, and right but
     * for a graze. Otherwise every tick is as it will be in the world. */
    bool is_sketch;

    Box path;         /* Around the capsule wherever it has been since it was last put somewhere. */
    bool was_blocked; /* Since then. */
    Trace *trace;     /* If it is set, it gets a point for each tick. */
    bool failed;      /* Memory ran out. */
    size_t work;      /* Goes with the time that its ticks took, but is the same on every run. */

    Nearby nearby;
    Box cached; /* The lists below hold what touches this. */
    ObstacleList fixed;
    TriangleList numbers, near_movers, near_zones;
    Box district; /* A wider box, so that those lists are seldom made from the whole level's. */
    TriangleList district_movers, district_zones;
} Rehearsal;

typedef enum {
    PLAYED,     /* The leg ended as its kind says. */
    LAUNCHED,   /* A pad ended it. */
    TELEPORTED, /* The walker has been put at the exit. */
    STALLED,    /* It ran out of time, or made no more progress. */
    KILLED,     /* It touched a hazard. */
    FELL_OUT,   /* It is below everything. */
} LegOutcome;

void rehearsal_init(Rehearsal *rehearsal, const NavLevel *level, bool is_sketch);
void rehearsal_free(Rehearsal *rehearsal);

/* Leaves the clock and the movers alone. */
void rehearsal_put(Rehearsal *rehearsal, Vec3 feet, const Gait *gait);

/* Of the movers that come into the box, holds one group away, or all with NO_INDEX. Every other is
 * at rest. */
void rehearsal_hold_away(Rehearsal *rehearsal, Box box, uint32_t group);

/* Plays a leg until it is over, or can no longer be by the deadline. The leg's `end` becomes what
 * happened, and so does its `until` if a pad or a teleporter ended it. */
LegOutcome rehearse_leg(Rehearsal *rehearsal, RouteLeg *leg, double deadline);

/* Walks or swims towards a point in long strides, without counting time. It stops where it is
 * blocked, before it would leave the ground, and before it would set off a pad or a teleporter. */
typedef enum { STRODE_THERE, STRODE_INTO_WALL, STRODE_TO_BRINK, STRODE_TO_ZONE } StrideOutcome;
StrideOutcome rehearse_strides(Rehearsal *rehearsal, Vec3 aim);

/* In metres: a walker that goes as near an edge as it can stays this far short of falling. */
#define BRINK_PRECISION 0.015

/* After STRODE_TO_BRINK: goes on until it is within `precision` of falling. */
void rehearse_to_brink(Rehearsal *rehearsal, Vec3 aim, double precision);

/* The numbers of the triggers that it touches, at most `limit` of them. Returns how many. */
int rehearsal_triggers(Rehearsal *rehearsal, uint32_t *zones, int limit);

/* Whether it can be where it is with the movers where they are: held up, and inside none. */
bool rehearsal_has_footing(Rehearsal *rehearsal);
