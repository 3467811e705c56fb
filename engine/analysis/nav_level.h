/* A copy of a level as one actor meets it, on which searches run. It shares nothing with the world,
 * so the world may go on meanwhile, and any number of threads may read it.
 *
 * Doors, lifts, teleporters and jump pads are scripts, so the copy holds what they say they do. */
#pragma once

#include "actors/nearby.h"
#include "index/index.h"

typedef enum { ZONE_TRIGGER, ZONE_TELEPORTER, ZONE_PAD, ZONE_HAZARD, ZONE_AMBIENCE } NavZoneKind;

/* Some triangles, in the world's coordinates. */
typedef struct {
    ObstacleList faces;
    Box bounds;
} NavShape;

typedef struct {
    NavZoneKind kind;
    uint64_t serial; /* Of its volume. */
    NavShape shape;
    Vec3 exit;     /* A teleporter's. */
    Vec3 velocity; /* With which a pad or a teleporter launches. */
    Ambience ambience;
} NavZone;

typedef struct {
    uint32_t zone;
    double delay;

    /* It does nothing until another has set the mover off, and then calls it back for a while. That
     * is how a lift works that starts at the top, held until something lets it down. */
    bool recalls;
} NavTrigger;

/* A body that goes from its place of rest to another when an actor touches a trigger. */
typedef struct {
    uint64_t serial;
    NavShape shape; /* At rest. */
    Vec3 travel, turn_deg, pivot;
    bool turns_away; /* It turns backwards if that takes it away from whoever sets it off. */
    double seconds;  /* One way. */
    double wait;     /* Before it comes back. INFINITY if it never does. */
    double recall_wait;
    double first_share; /* Of its way, when the level was copied. */
    bool is_returning;  /* Then. */
    ARRAY(NavTrigger) triggers;

    Box away_bounds, swept_bounds;
    uint32_t group; /* The first mover that has the same triggers. */
} NavMover;

/* What an obstacle holds besides its triangle of the fixed mesh. */
typedef struct {
    Vec3 normal;
    uint64_t serial;
    uint32_t number;
    Layers layers;
} NavOwner;

typedef struct {
    Physique physique;
    double speed, jump_speed, tick_rate;
    double gravity; /* The actor's own, along Y. */

    Mesh *mesh; /* All that stands still. */
    Index *index;
    ARRAY(NavOwner) owners;
    ObstacleList bystanders; /* Actors that stand in the way. */
    ARRAY(NavMover) movers;
    ARRAY(NavZone) zones;
    bool has_ambience; /* Some zone is of that kind. */
    Box bounds;
} NavLevel;

/* A level is filled in from zero and then finished. All of these are false when memory runs out. */
bool nav_level_add_fixed(NavLevel *level, const NavShape *shape);
bool nav_level_finish(NavLevel *level);
void nav_level_free(NavLevel *level);

/* Appends the fixed triangles that touch the box. `numbers` is scratch. */
bool nav_level_gather(const NavLevel *level, Box box, TriangleList *numbers, ObstacleList *found);

/* Whether no fixed triangle lies between the points. */
bool nav_level_is_clear(const NavLevel *level, Vec3 from, Vec3 to);

/* Where a point that belongs to the mover is once it has gone that share of its way. */
Vec3 mover_point(const NavMover *mover, Vec3 at_rest, double share);
Triangle mover_triangle(const NavMover *mover, const Triangle *at_rest, double share);

/* NULL if no mover has that serial. */
const NavMover *nav_level_mover(const NavLevel *level, uint64_t serial);

/* The shape must be closed. */
bool nav_shape_holds(const NavShape *shape, Vec3 point);
bool nav_shape_touches(const NavShape *shape, const Capsule *capsule);

/* The height of a jump from level ground. */
static inline double jump_height(const NavLevel *level) {
    return level->jump_speed * level->jump_speed / (-2 * level->gravity);
}
