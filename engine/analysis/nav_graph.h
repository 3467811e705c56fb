/* The places where an actor can be, and the moves between them that a rehearsal has made.
 *
 * Spots are filed by the cells of a lattice. A spot is wherever the walker first stood in its cell,
 * so the lattice says only how many there are, and not where the walker fits. */
#pragma once

#include "analysis/nav_rehearsal.h"
#include "base/table.h"

enum { SPOT_LIMIT = 4000000, SPOT_TRIGGER_LIMIT = 3, GATE_LIMIT = 3, MOVE_LEG_LIMIT = 6 };

/* Where the walker is between two moves, with as much of its gait as lasts. */
typedef struct {
    Vec3 feet, slope;
    FloorPlane floor;
    uint64_t support;
    uint32_t triggers[SPOT_TRIGGER_LIMIT]; /* The zones that it touches. */
    uint8_t trigger_count;
    bool grounded, swimming, surfaced;
} Foothold;

typedef struct {
    Foothold hold;
    uint32_t next_in_cell, last_link;
    bool is_rim;       /* Some way from it ends at a wall or an edge. */
    bool can_die;      /* Some move from it ends in a hazard or under the level. */
    bool has_way_down; /* To a place that was too crowded to become a spot. */
    bool needs_mover;  /* It is there only while some mover is away. */
} Spot;

/* The movers that must be away for a move to work. */
typedef struct {
    uint16_t count, movers[GATE_LIMIT];
} Gates;

typedef enum { LINK_WALK, LINK_LEGS, LINK_RIDE_AWAY, LINK_RIDE_BACK } LinkKind;

typedef struct {
    uint32_t from, to;
    uint32_t previous; /* Of those from the same spot. */
    uint32_t first_leg;
    float seconds;
    Gates gates; /* For a ride, the first is what it rides. */
    uint8_t kind, leg_count;
    bool is_level, is_reversible;
} Link;

/* Something that the walker did, starting from a spot. */
typedef struct {
    uint32_t from, to; /* See graph_match. */
    LinkKind kind;
    Foothold end;
    Gates gates;
    double seconds;
    uint32_t first_leg, leg_count;
    bool is_level;      /* A walk on which nothing was higher than a step. */
    bool is_reversible; /* And it went in a straight line. */
} Move;

typedef ARRAY(RouteLeg) LegList;

/* Where the walker leaves the ground, to fall until it is under the whole level. */
typedef struct {
    uint32_t from;
    Vec3 brink;
} Fall;

/* What one thread found, before it is entered in the graph. */
typedef struct {
    ARRAY(Move) moves;
    LegList legs;
    ARRAY(Fall) falls;
    uint32_t spots_known;
} Findings;

typedef struct {
    NavLevel level;
    double spacing; /* That was asked for. */
    double pitch;   /* Of the lattice, which may be finer. */
    double area;    /* About how much floor the spots cover. */
    ARRAY(Spot) spots;
    ARRAY(Link) links;
    LegList legs;
    ARRAY(Fall) falls;
    HashTable cells; /* The last spot in each, counted from 1. */
} NavGraph;

typedef struct {
    int64_t x, z;
} Cell;

static inline Cell cell_at(Vec3 point, double pitch) {
    return (Cell){(int64_t)floor(point.x / pitch + 0.5), (int64_t)floor(point.z / pitch + 0.5)};
}

static inline uint64_t cell_key(Cell cell) {
    return (uint64_t)cell.x << 32 | (uint32_t)cell.z;
}

/* Go on by `next_in_cell`, until NO_INDEX. */
static inline uint32_t first_in_cell(const NavGraph *graph, Cell cell) {
    return table_find(&graph->cells, cell_key(cell)) - 1;
}

static inline double level_distance(Vec3 a, Vec3 b) {
    return vec3_length(horizontal(vec3_sub(a, b)));
}

/* In radii: a lattice that is no coarser finds every door that the actor fits through. */
#define FINE_PITCH 1.3

static inline bool is_coarse(const NavGraph *graph) {
    return graph->pitch > FINE_PITCH * graph->level.physique.radius;
}

/* Swimmers keep to layers that are this far apart. */
static inline double layer_height(const NavGraph *graph) {
    return greater(graph->level.physique.height / 2, graph->pitch);
}

Foothold foothold_of(Rehearsal *rehearsal);

/* Puts the walker there, and starts the clock. */
void stand_at(Rehearsal *rehearsal, const Foothold *hold);

/* The spot that stands for the foothold, or NO_INDEX. The rehearsal is scratch. */
uint32_t graph_find_spot(const NavGraph *graph, Rehearsal *rehearsal, const Foothold *hold);

/* NO_INDEX if memory runs out. */
uint32_t graph_add_spot(NavGraph *graph, const Foothold *hold);

/* Gives each move the spot on which it ends, if there is one yet. Threads may do this at once. */
void graph_match(const NavGraph *graph, Rehearsal *rehearsal, Findings *findings);

/* Enters findings that have been matched, and empties them. False if memory runs out. */
bool graph_take(NavGraph *graph, Rehearsal *rehearsal, Findings *findings);

/* Fills an empty list with the spots that are at most so far from the box, seen from above. */
bool graph_spots_near(const NavGraph *graph, Box box, double distance, TriangleList *found);

void findings_free(Findings *findings);

/* Frees all but the level. */
void graph_clear(NavGraph *graph);
