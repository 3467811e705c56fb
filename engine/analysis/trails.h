/* Where a world's bullets have been, and what they met. A trail keeps only the launches and is
 * flown again when it is wanted, so it is exact and costs nothing while its bullet just flies. */
#pragma once

#include "bullets/blast.h"

/* Old trails go once there are more than TRAILS_KEPT, unless their bullets still live. */
enum { TRAILS_KEPT = 2048, TRAIL_LIMIT = 65536, TRAIL_LEG_LIMIT = 4096 };

/* From one change of course to the next. */
typedef struct {
    Flight flight;
    Forces forces;
    Rules *rules; /* Retained, since the forces may point into them. */
} Leg;

typedef struct {
    CaromImpact *impact;
    Collider *collider; /* Retained. May be NULL. */
    Vec3 departure;     /* The velocity, after a contact. */
    /* From a blast to an actor within its radius: as in BlastTarget. */
    bool is_covered;
    Vec3 line_end, blocked_at;
} TrailHit;

typedef ARRAY(TrailHit) TrailHits;

typedef struct {
    CaromBulletId bullet;
    uint64_t number;
    int64_t changed_tick; /* The last in which anything was added. */
    Collider *owner;      /* Retained. May be NULL. */
    ARRAY(Leg) legs;      /* Never empty. */
    TrailHits contacts;
    double known_until; /* When it ended, or outgrew its limit; until then, infinity. */

    /* These hold once the bullet has ended. */
    CaromEndReason reason;
    CaromBulletInfo last;
    bool has_exploded;
    TrailHits blast;
} Trail;

typedef struct Trails Trails;

/* Starts recording unless it has already. The bullets own the trails. NULL when memory runs out,
 * which later on only loses trails. */
Trails *trails_record(Bullets *bullets);

/* NULL if none are recorded. */
Trails *trails_of(const Bullets *bullets);

/* In between, the world may be restored and stepped at will, and the trails stay as they are. It
 * must end at some moment of the same history, to which they are then cut back. */
void trails_pause(Trails *trails);
void trails_resume(Trails *trails);

/* The trail so many before the newest, and that of the bullet with that number. NULL if it is not
 * kept. */
const Trail *trails_recent(const Trails *trails, size_t rank);
const Trail *trails_find(const Trails *trails, uint64_t number);

/* Those that its bullet last followed. */
static inline const Rules *trail_rules(const Trail *trail) {
    return trail->legs.items[trail->legs.count - 1].rules;
}

typedef ARRAY(Vec3) PointList;

/* Replaces `points` with the path up to the world time `until`. False when memory runs out. */
bool trail_path(const Trail *trail, double until, PointList *points);
