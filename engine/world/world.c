#include "world/world.h"

#include "actors/actor.h"
#include "world/body.h"

World *world_new(const WorldDef *def, Error *error) {
    World *world = calloc(1, sizeof *world);
    if (!world) {
        fail_memory(error);
        return NULL;
    }
    world->tick_rate = def->tick_rate;
    world->gravity = def->gravity;
    world->random = random_seeded(def->seed);
    world->bullets.next_id = 1;
    return world;
}

void world_free(World *world) {
    if (!world) return;
    bullets_free(&world->bullets);
    colliders_free(&world->colliders);
    materials_free(&world->materials);
    layer_names_free(&world->layer_names);
    free(world);
}

bool world_step(World *world, Error *error) {
    world->out_of_memory = false;
    colliders_begin_moves(world);
    bodies_advance(world);
    actors_advance(world);
    colliders_end_moves(world);

    world->handling_contacts = true;
    bullets_fly(world);
    world->handling_contacts = false;
    colliders_show_edits(world);

    world->now = world_time_at(world, ++world->tick);
    bullets_close_tick(world);
    return !world->out_of_memory || fail_memory(error);
}
