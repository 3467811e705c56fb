/* A way for an actor to go, and the steering that follows it. A search rehearses its routes with
 * this same steering, which is why they arrive. */
#pragma once

#include "actors/gait.h"
#include "base/shared.h"

/* In metres: the slack of a leg that must end just where it aims. */
#define EXACTLY 1e-3

typedef enum {
    LEG_WALK,  /* Heads for `aim`, on foot or swimming, until it is within `slack` of it. */
    LEG_DROP,  /* Heads for `aim` until it lands. */
    LEG_JUMP,  /* Jumps first, and then does the same. */
    LEG_COAST, /* Does nothing until it lands. */
    LEG_RIDE,  /* Stands until what it stands on has taken it to `end`. */
} LegKind;

/* What ends a leg, if not what its kind says. */
typedef enum {
    UNTIL_DONE,
    UNTIL_LAUNCHED,
    UNTIL_TELEPORTED,
    UNTIL_TOUCHING, /* Its capsule is within `slack` of `end`. */
} LegEnding;

typedef struct {
    LegKind kind;
    LegEnding until;
    Vec3 aim;
    Vec3 end; /* Where the feet are expected to be afterwards. */
    double slack;
    double leave_at; /* It waits until so many seconds after the route began. */
} RouteLeg;

/* It never changes, so snapshots share it. */
typedef struct {
    Shared shared;
    uint64_t hash;
    size_t count;
    RouteLeg legs[];
} Route;

/* With one reference. NULL if memory runs out. */
Route *route_new(const RouteLeg *legs, size_t count);

/* How far along a route an actor is. Zeroed, it is at the start. */
typedef struct {
    uint32_t leg;
    double clock;
    bool has_begun; /* This leg. */
    bool has_flown; /* In this leg it has been in the air, or been carried. */
} RouteCursor;

typedef struct {
    const Physique *physique;
    double speed, jump_speed, tick_rate;
} Follower;

/* The velocity to move at in the coming tick. It may make the gait jump. */
Vec3 steer_along_leg(const RouteLeg *leg, const Follower *follower, RouteCursor *cursor, Vec3 feet,
                     Gait *gait);

/* After a tick. A leg that a teleporter ends is never over by this test. */
bool leg_is_over(const RouteLeg *leg, const Follower *follower, RouteCursor *cursor, Vec3 feet,
                 const Gait *gait);

/* Whether being put at that place is what the leg was waiting for. */
bool leg_expects_place(const RouteLeg *leg, Vec3 feet);

static inline void cursor_next_leg(RouteCursor *cursor) {
    *cursor = (RouteCursor){.leg = cursor->leg + 1, .clock = cursor->clock};
}
