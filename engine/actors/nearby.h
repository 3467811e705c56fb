/* What can stand in a walker's way, gathered once and then asked many questions. This is all that a
 * walker knows of its surroundings, so it can walk in a world or in a search's copy of one.
 *
 * A question that reaches past what was gathered gathers again. Obstacles are in order of collider
 * and then of triangle, so no answer depends on an index or on how much was gathered. */
#pragma once

#include "actors/gait.h"
#include "base/array.h"
#include "geometry/gap.h"
#include "world/layers.h"

/* An overlap that is no deeper is left alone. */
#define HARMLESS_OVERLAP 1e-6

enum { SOLID_LAYERS = LAYER_GROUND | LAYER_WALL };

typedef enum { OBSTACLE_TRIANGLE, OBSTACLE_KINEMATIC, OBSTACLE_WALKER } ObstacleKind;

/* A triangle or another actor, in world coordinates, where it stands at the end of the tick. */
typedef struct {
    Box bounds;
    union {
        Triangle triangle;
        Capsule capsule;
    };
    Vec3 normal; /* Zero for an actor. */
    Vec3 shift;  /* How far it came in this tick. Zero for a walker that nothing pushed. */
    uint64_t serial;
    uint32_t number; /* Of the triangle in its mesh. */
    Layers layers;
    ObstacleKind kind;
} Obstacle;

typedef ARRAY(Obstacle) ObstacleList;

/* What volumes do to a walker whose middle is in them. */
typedef struct {
    double gravity_scale;
    bool is_liquid;
} Ambience;

/* What a world, or a copy of one, tells a walker. */
typedef struct {
    /* Appends at least the obstacles that touch the box at some time in this tick. False when
     * memory runs out. */
    bool (*gather)(void *source, Box box, ObstacleList *found);

    /* How far a collider has carried a point that was fixed to it when this tick began. */
    Vec3 (*carry)(void *source, uint64_t serial, Vec3 point);

    Ambience (*ambience)(void *source, Vec3 point);
} Surroundings;

/* Set the first two fields, zero the rest, and use it for one walker after another. */
typedef struct {
    const Surroundings *surroundings;
    void *source;

    const Physique *physique;
    Box covered;
    ObstacleList obstacles;
    bool has_movers; /* Some obstacle that pushes has moved. Walkers do not push. */
    bool passes_walkers, passes_movers; /* Sweeps leave them out. */
    bool overlapped;                    /* Some sweep began inside something. */
    bool failed;                        /* Memory ran out, so obstacles are missing. */
    uint64_t triangle_tests;
} Nearby;

typedef struct {
    Hit hit;
    uint64_t serial;
    Vec3 shift;
    bool is_actor, is_ground;
    bool on_face; /* Not on an edge, a corner or an actor. */
} Bump;

/* Forgets what was gathered, since it may have moved. */
void nearby_begin(Nearby *nearby, const Physique *physique, Box expected);
void nearby_cover(Nearby *nearby, Box box);
void nearby_free(Nearby *nearby);

/* The first contact of the walker on its way from `feet`. Meanwhile obstacles make the last `lag`
 * of their shifts. What it already overlaps only keeps it from going deeper. Of the gait's crushers
 * it meets only faces that have not passed into it. */
bool nearby_sweep(Nearby *nearby, const Gait *gait, Vec3 feet, Vec3 motion, double lag,
                  Bump *first);

/* Part of a vertical line. */
typedef struct {
    double x, z, low, high;
    Layers layers;
} Column;

/* The highest or lowest surface in the column, by the XZ test. Its normal points up. Where ground
 * and another layer hold one surface, ground is found. */
bool nearby_highest(Nearby *nearby, Column column, Bump *found);
bool nearby_lowest(Nearby *nearby, Column column, Bump *found);

/* The straight shift that stands for a triangle's turn, for a capsule that has yet to move. The
 * point that is nearest the capsule goes where the turn takes it, and their gap begins as it was.
 */
Vec3 shift_for_turn(const Triangle *before, const Triangle *after, const Capsule *capsule);

Gap obstacle_gap(const Obstacle *obstacle, const Capsule *capsule);
Bump bump_into(const Obstacle *obstacle, Hit hit);
