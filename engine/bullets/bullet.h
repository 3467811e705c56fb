/* One bullet. A plain one is 192 bytes; whatever few bullets need lives in Extras. */
#pragma once

#include "base/prefetch.h"
#include "bullets/flight.h"
#include "bullets/rules.h"
#include "geometry/arc_contact.h"
#include "world/collider.h"

typedef struct {
    Collider *collider;
    ArcContact at; /* In world coordinates. */
} Contact;

/* A surface that a bullet slides or rests on. */
typedef struct {
    Collider *collider;
    Vec3 normal, velocity;
    double friction, rest_speed;
} Support;

enum { MAX_SUPPORTS = 3 };

/* A collider that a bullet is going through, or has gone through. */
typedef struct {
    Collider *collider;
    bool pierced; /* Otherwise it was ignored. */

    /* Bodies only. */
    Vec3 anchor;    /* Up to where crossings are counted, in the body's coordinates. */
    int depth;      /* How many of the body's solids the centre is inside. */
    bool crossed;   /* The centre has gone through a surface. */
    double skimmed; /* How far it has come touching the body but not inside. */
} Passage;

/* A length of the flight, by distance flown, for which penetration has been paid. */
typedef struct {
    double begin, end, hardness;
} Stretch;

/* Every collider in here is retained. */
typedef struct {
    Support supports[MAX_SUPPORTS];
    int support_count;
    Vec3 anchor;                   /* Where it is stuck, in the coordinates of its one support. */
    double rest_time, review_time; /* When it comes to rest, and when its path needs a new look. */

    ARRAY(Passage) passages;
    ARRAY(Stretch) paid;
    double penetration_spent;

    bool has_target, is_drawn_in;
    Collider *target; /* NULL for a fixed point. */
    Vec3 target_point, steering;

    Contact before_muzzle; /* What lay between the eye and the muzzle, until it is handled. */
} Extras;

typedef enum { MOTION_FLYING, MOTION_SLIDING, MOTION_RESTING, MOTION_STUCK } Motion;

/* What every bullet is asked on a tick in which something moves fills its first two cache lines. */
typedef struct Bullet Bullet;
struct Bullet {
    Flight flight;
    uint64_t id; /* From 1. 0 marks a free place in the pool. */
    Rules *rules;
    Extras *extras; /* May be NULL. */
    int64_t due;    /* The first tick in which it may end or meet something that stands still. */

    Bullet *next, **link; /* Its place on the wheel: `link` is what points at it, or NULL. */
    Collider *owner;      /* Retained. May be NULL. */
    double birth;

    /* What its countdown found ahead, if it `has_foresight`. It holds until the world's count of
     * edits changes. */
    Collider *foreseen;
    uint32_t foreseen_triangle, foreseen_at_edit;

    uint32_t bounces, queries;
    uint32_t plan; /* Counts its plans: whatever was queued under an older one is void. */
    uint16_t page;
    unsigned motion : 2;
    bool decayed : 1; /* Gravity and drag have begun. */
    bool has_foresight : 1;
    bool held : 1;        /* A hook has it, and its plan is made afterwards. */
    bool unannounced : 1; /* on_predict has yet to hear of its countdown. */
    bool watched : 1;     /* A script holds it, and must hear of its end. */
};

/* Names a bullet across a hook. A stale one is harmless: the id no longer matches. */
typedef struct {
    Bullet *bullet;
    uint64_t id;
} BulletRef;

static inline BulletRef bullet_ref(Bullet *bullet) {
    return (BulletRef){bullet, bullet->id};
}

static inline bool ref_is_alive(BulletRef ref) {
    return ref.bullet && ref.bullet->id == ref.id;
}

/* Has the processor fetch the bullet so many places after this one. Any address will do. */
static inline void bullet_prefetch(const Bullet *bullet, size_t places) {
    prefetch(address_after(bullet, places * sizeof *bullet), sizeof *bullet);
}

static inline bool bullet_is_at_rest(const Bullet *bullet) {
    return bullet->motion == MOTION_RESTING || bullet->motion == MOTION_STUCK;
}

/* Makes them on first use. NULL, noted in the world, when memory runs out. */
Extras *bullet_extras(World *world, Bullet *bullet);

/* Lets go of everything that the bullet holds. */
void bullet_release_parts(Bullet *bullet);

Forces bullet_forces(const World *world, const Bullet *bullet);

/* Where the bullet is at the world's present time. */
FlightState bullet_state(const World *world, Bullet *bullet);

/* Its position alone, which costs less. */
Vec3 bullet_position(const World *world, Bullet *bullet);

/* How many of the coming ticks are certainly free. */
int64_t bullet_countdown(const World *world, const Bullet *bullet);
