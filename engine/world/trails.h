/* Where a world's bullets have been, and what they met. A trail keeps only the launches and is
 * flown again when it is wanted, so it is exact and costs nothing while its bullet just flies. */
#pragma once

#include "world/world.h"

/* Old trails go once there are more than TRAILS_KEPT, unless their bullets still live. */
enum { TRAILS_KEPT = 2048, TRAIL_LIMIT = 65536, TRAIL_LEG_LIMIT = 4096 };

/* From one change of course to the next. */
typedef struct {
    Flight flight;
    Forces forces;
} Leg;

typedef struct {
    Contact contact; /* Its collider is retained. */
    FlightState arrival;
    Vec3 departure; /* The velocity. */
    Outcome outcome;
} Touch;

typedef struct {
    BulletRef ref;
    Rules *rules;    /* Retained: those that it last followed. */
    Collider *owner; /* Retained. May be NULL. */
    ARRAY(Leg) legs; /* Never empty. */
    ARRAY(Touch) touches;
    double known_until; /* When it ended, or outgrew its limit; until then, infinity. */

    /* These hold once the bullet has ended. */
    EndReason reason;
    Vec3 last_position;
    double end_time;
    uint32_t bounces, queries;
} Trail;

typedef struct Trails Trails;

/* Starts recording unless it has already. The world owns the trails. NULL when memory runs out,
 * which later on only loses trails. */
Trails *trails_record(World *world);

/* NULL if the world records none. */
Trails *trails_of(const World *world);

/* The trail so many before the newest, and the trail of a bullet. NULL if it is not kept. */
const Trail *trails_recent(const Trails *trails, size_t rank);
const Trail *trails_find(const Trails *trails, uint64_t id);

typedef ARRAY(Vec3) PointList;

/* Replaces `points` with the path up to the world time `until`. False when memory runs out. */
bool trail_path(const Trail *trail, double until, PointList *points);
