/* A world: colliders, bullets and a clock. Two worlds share nothing but immutable meshes and
 * indexes. */
#pragma once

#include "bullets/bullets.h"
#include "index/index.h"
#include "math/random.h"
#include "world/collider.h"
#include "world/material.h"

typedef struct {
    double tick_rate;
    Vec3 gravity;
    uint64_t seed;
} WorldDef;

#define WORLD_DEFAULTS ((WorldDef){.tick_rate = 60, .gravity = {{0, -9.81, 0}}, .seed = 1})

struct World {
    double tick_rate;
    Vec3 gravity;
    int64_t tick; /* How many are done. */
    double now;   /* Seconds. Within a step, the time of the event being handled. */
    Random random;
    uint64_t last_serial;

    LayerNames layer_names;
    Materials materials;
    Colliders colliders;
    Bullets bullets;

    Tally tally;
    uint64_t hits; /* Contacts of bullets. */

    bool has_driven_bodies;
    bool handling_contacts;
    bool out_of_memory; /* Some work of this step had to be dropped. */
};

World *world_new(const WorldDef *def, Error *error);

/* Runs no hooks. Accepts NULL. */
void world_free(World *world);

/* One tick. Not from a hook. The tick is done, and the world sound, even if it fails. */
bool world_step(World *world, Error *error);

/* Of the simulated state: no index, detection mode or counter shows in it. */
uint64_t world_hash(World *world);

/* When that many ticks are done. */
static inline double world_time_at(const World *world, int64_t tick) {
    return (double)tick / world->tick_rate;
}
