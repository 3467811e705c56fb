/* A world: colliders and a clock. It knows nothing of who walks or flies in it. Two worlds share
 * nothing but meshes and indexes, which never change. */
#pragma once

#include "math/random.h"
#include "world/collider.h"
#include "world/ids.h"

struct World {
    double tick_rate;
    Vec3 gravity;
    int64_t tick; /* How many are done. */
    double now;   /* Seconds. Within a step, the time of the event being handled. */
    Random random;

    Ids ids;
    LayerNames layer_names;
    Colliders colliders;
    Tally tally;
    uint64_t hits; /* Contacts of bullets. */

    void (*on_release)(void *context, CaromId id, void *user); /* May be NULL. */
    void *context;

    bool handling_events; /* Bullets are in mid-tick, and see colliders by their stances. */
    bool out_of_memory;   /* Some work of this step had to be dropped. */
};

/* When that many ticks are done. */
static inline double world_time_at(const World *world, int64_t tick) {
    return (double)tick / world->tick_rate;
}

static inline void world_release_user(const World *world, CaromId id, void *user) {
    if (user && world->on_release) world->on_release(world->context, id, user);
}
