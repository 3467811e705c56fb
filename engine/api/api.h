/* What stands behind carom.h. The files of this folder check what a caller passes in, and hand it
 * on to the parts of the simulation, which take only what is valid. */
#pragma once

#include "actors/presence.h"
#include "bullets/context.h"
#include "world/query.h"
#include "world/valid.h"

struct CaromWorld {
    World world;
    Bullets bullets;
    Presences presences;
    bool is_stepping;

    /* What calls return. */
    ARRAY(CaromEvent) events;
    ARRAY(CaromId) ids;
    ARRAY(CaromHit) hits;
    ARRAY(CaromImpact) impacts;
};

static inline bool valid_world(Error *error, const CaromWorld *world) {
    return valid_pointer(error, "world", world);
}

/* For a call that cannot be made from a callback. `what` completes "a callback cannot". */
bool valid_between_ticks(Error *error, const CaromWorld *world, const char *what);

/* Both are NULL after a failure. The second also finds one that was removed but is still held. */
void *find_living(const CaromWorld *world, CaromId id, CaromType type, Error *error);
void *find_held(const CaromWorld *world, CaromId id, CaromType type, Error *error);

/* The ids must be of bodies and actors, which may be gone. */
bool valid_ignore_list(Error *error, const CaromId *ids, size_t count);

/* The batch has so many segments from `first` on. */
bool valid_batch(Error *error, const CaromBatch *batch, size_t first, size_t count);

bool valid_shot(Error *error, const CaromWorld *world, const CaromShot *shot);

/* The rules that a shot follows, with a reference. `values` may be NULL, or `projectile` 0. */
Rules *rules_for_shot(CaromWorld *world, CaromProjectileId projectile, const CaromRules *values,
                      Error *error);

void hit_to_caller(const Hit *hit, const Collider *collider, CaromHit *out);

void events_forget(CaromWorld *world);
void snapshots_free(CaromWorld *world);
