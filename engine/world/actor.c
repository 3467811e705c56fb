#include "world/actor.h"

#include "world/world.h"

Actor *actor_add(World *world, const ActorDef *def, Vec3 feet, const char *name, Error *error) {
    if (world->colliders.living[COLLIDER_ACTOR].count == ACTOR_LIMIT) {
        fail(error, "a world holds at most %d actors", ACTOR_LIMIT);
        return NULL;
    }
    Actor *actor = malloc(sizeof *actor);
    if (!actor) {
        fail_memory(error);
        return NULL;
    }
    double radius = def->radius;
    *actor = (Actor){
        .collider = {.kind = COLLIDER_ACTOR,
                     .bounds = {vec3(-radius, 0, -radius), vec3(radius, def->height, radius)},
                     .placement.position = feet,
                     .entry.layers = def->layers},
        .def = *def,
    };
    return collider_add(world, &actor->collider, name, error) ? actor : NULL;
}

void actors_advance(World *world) {
    const ColliderList *actors = &world->colliders.living[COLLIDER_ACTOR];
    for (size_t i = 0; i < actors->count; i++) {
        Actor *actor = as_actor(actors->items[i]);
        Vec3 move = vec3_divide(actor->wanted_velocity, world->tick_rate);
        collider_glide(world, &actor->collider, vec3_add(actor->collider.placement.position, move),
                       actor->wanted_velocity);
    }
}
