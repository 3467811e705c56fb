/* What can stand in an actor's way, gathered from the world once and then asked many questions.
 *
 * A question that reaches past what was gathered gathers again. Obstacles are in order of collider
 * and then of triangle, so no answer depends on an index or on how much was gathered. */
#pragma once

#include "actors/actor.h"
#include "geometry/gap.h"
#include "index/index.h"

/* An overlap that is no deeper is left alone. */
#define HARMLESS_OVERLAP 1e-6

/* A triangle or another actor, in world coordinates, where it stands at the end of the tick. */
typedef struct {
    Box bounds;
    const Collider *collider;
    uint32_t number;
    Triangle triangle;
    Vec3 normal; /* Zero for an actor. */
    Vec3 shift;  /* How far it came in this tick, if it is the kind that pushes. */
} Obstacle;

/* Set `world`, zero the rest, and use it for one actor after another. */
typedef struct {
    World *world;
    const Actor *actor;
    Box covered;
    ARRAY(Obstacle) obstacles;
    bool has_movers;
    bool passes_actors; /* Sweeps leave them out. */
    bool overlapped;    /* Some sweep began inside something. */
    bool failed;        /* Memory ran out, so obstacles are missing. */

    ColliderList colliders;
    TriangleList numbers;
} Nearby;

typedef struct {
    Hit hit;
    const Collider *collider;
    Vec3 shift;
    bool on_face; /* Not on an edge, a corner or an actor. */
} Bump;

void nearby_begin(Nearby *nearby, const Actor *actor, Box expected);
void nearby_cover(Nearby *nearby, Box box);
void nearby_free(Nearby *nearby);

/* The first contact of the actor on its way from `feet`. Meanwhile obstacles make the last `lag`
 * of their shifts. What it already overlaps only keeps it from going deeper. */
bool nearby_sweep(Nearby *nearby, Vec3 feet, Vec3 motion, double lag, Bump *first);

/* Part of a vertical line. */
typedef struct {
    double x, z, low, high;
    Layers layers;
} Column;

/* The highest or lowest surface in the column, by the XZ test. Its normal points up. Where ground
 * and another layer hold one surface, ground is found. */
bool nearby_highest(Nearby *nearby, Column column, Bump *found);
bool nearby_lowest(Nearby *nearby, Column column, Bump *found);

Gap obstacle_gap(const Obstacle *obstacle, const Capsule *capsule);

/* How far a body or a kinematic actor came in this tick. */
Vec3 collider_shift(const Collider *collider);

static inline bool is_ground(const Collider *collider) {
    return collider->kind == COLLIDER_BODY && (collider->entry.layers & LAYER_GROUND);
}
