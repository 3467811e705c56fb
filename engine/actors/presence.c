#include "actors/presence.h"

#include "actors/actor.h"
#include "world/volume.h"

/* One who only stands on a volume, or leans on a wall that it lies behind, is not in it. */
#define LEAST_DEPTH 1e-6

bool presences_find(World *world, Presences *found) {
    if (world->colliders.living[COLLIDER_VOLUME].count == 0) return true;
    const ColliderList *actors = &world->colliders.living[COLLIDER_ACTOR];
    VolumeQuery query = {.world = world, .noticed_by = NOTICED_BY_ACTORS};
    ColliderList around = {0};
    for (size_t i = 0; i < actors->count; i++) {
        const Collider *actor = actors->items[i];
        Capsule capsule = actor_capsule(as_actor(actor), actor->pose.position);
        capsule.radius -= LEAST_DEPTH;
        around.count = 0;
        volumes_holding(&query, &capsule, &around);
        for (size_t j = 0; j < around.count; j++)
            query.out_of_memory |=
                !ARRAY_PUSH(found, (Presence){actor->serial, around.items[j]->serial});
    }
    ARRAY_FREE(&around);
    return !query.out_of_memory;
}

static int compare_presences(const void *left, const void *right) {
    const Presence *a = left, *b = right;
    if (a->actor != b->actor) return a->actor < b->actor ? -1 : 1;
    return (a->volume > b->volume) - (a->volume < b->volume);
}

bool presences_include(const Presences *presences, Presence wanted) {
    return presences->count > 0 &&
           bsearch(&wanted, presences->items, presences->count, sizeof wanted, compare_presences);
}
