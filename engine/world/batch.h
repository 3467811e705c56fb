/* Many queries on a world at once. */
#pragma once

#include "index/batch.h"
#include "world/query.h"

/* Returns how many hit. The owner of each hit is the id of its collider. */
size_t world_batch(World *world, const Filter *filter, Batch *batch, const BatchQuery *query);
