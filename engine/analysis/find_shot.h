/* Looking for a shot from one zone into another. */
#pragma once

#include "analysis/zone.h"
#include "bullets/context.h"
#include "world/query.h"

typedef struct {
    World *world;
    Bullets *bullets;
    Rules *rules;
    Zone from, to;
    Filter ignoring; /* Only its list of ignored colliders counts. */
    uint64_t seed;
    int64_t shot_limit;
} ShotRequest;

typedef struct {
    bool found;
    Vec3 position, direction;
    Collider *owner; /* The actor in whom the shot starts, or NULL. */
    int64_t tried;
} ShotAnswer;

/* Fails if `from` has no room outside solids, or memory runs out. */
bool find_shot(const ShotRequest *request, ShotAnswer *answer, Error *error);
