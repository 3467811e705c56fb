/* A firing range: a private copy of all that a weapon can meet in a world, in which a stand-in can
 * be put anywhere and shot at. The world itself may meanwhile go on, or go away.
 *
 * Each thread has a lane: a stand-in on a layer of its own, and rules that meet that layer. */
#pragma once

#include "analysis/zone.h"
#include "bullets/context.h"
#include "world/query.h"

enum { LANE_LIMIT = 16 };

/* Everything that was copied is on this layer. */
#define RANGE_LAYER ((Layers)1)

typedef struct {
    Rules *rules;
    Collider *stand_in;
} RangeLane;

typedef struct {
    World world;
    Bullets bullets;
    Rules *rules;             /* These meet no stand-in. */
    ARRAY(CaromId) originals; /* Of the copy's colliders, in order of their serials. */
    RangeLane lanes[LANE_LIMIT];
} ShotRange;

/* Takes a zeroed range, which then must not move, and must be closed after a failure too. It leaves
 * out what the filter ignores. Meshes are shared, not copied. */
bool range_open(ShotRange *range, const Bullets *source, const Rules *rules, const Filter *ignoring,
                Error *error);

/* `number` is below LANE_LIMIT. */
bool range_open_lane(ShotRange *range, int number, Stature stature, Error *error);

void range_close(ShotRange *range);

/* Touches nothing that another lane reads. */
void lane_place_stand_in(const RangeLane *lane, Vec3 feet);

static inline CaromId range_original(const ShotRange *range, const Collider *copy) {
    return range->originals.items[copy->serial - 1];
}
