#include "actors/actor.h"

#include "actors/walk.h"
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
        .physique = physique_of(radius, def->height, def->step_height, def->max_slope_deg),
        .gait.just_placed = true,
    };
    return collider_add(world, &actor->collider, name, error) ? actor : NULL;
}

void actor_move(Actor *actor, Vec3 velocity) {
    if (!actor->collider.alive) return;
    actor->wanted_velocity = velocity;
    if (actor->def.kinematic) actor->gait.velocity = velocity;
}

void actor_place(World *world, Actor *actor, Vec3 feet) {
    if (!actor->collider.alive) return;
    if (!actor->def.kinematic) actor->gait = (Gait){.just_placed = true};
    collider_place(world, &actor->collider, (Placement){.position = feet});
}

static bool walks(const Actor *actor) {
    return actor->collider.alive && !actor->def.kinematic;
}

void actor_jump(Actor *actor, double speed) {
    if (walks(actor)) gait_jump(&actor->gait, speed);
}

void actor_push(Actor *actor, Vec3 velocity) {
    if (walks(actor)) gait_push(&actor->gait, velocity);
}

void actor_launch(Actor *actor, Vec3 velocity) {
    if (walks(actor)) gait_launch(&actor->gait, velocity);
}

static int compare_serial(const void *serial, const void *collider) {
    uint64_t wanted = *(const uint64_t *)serial, found = (*(Collider *const *)collider)->serial;
    return (wanted > found) - (wanted < found);
}

Collider *living_collider(const World *world, uint64_t serial) {
    for (int kind = 0; kind < COLLIDER_KINDS && serial; kind++) {
        const ColliderList *living = &world->colliders.living[kind];
        if (living->count == 0) continue;
        Collider **found =
            bsearch(&serial, living->items, living->count, sizeof *living->items, compare_serial);
        if (found) return *found;
    }
    return NULL;
}

uint64_t hash_actor(uint64_t hash, const Actor *actor) {
    hash = hash_double(hash_double(hash, actor->def.step_height), actor->def.max_slope_deg);
    hash = hash_vec3(hash_double(hash, actor->def.kinematic), actor->wanted_velocity);
    return hash_gait(hash, &actor->gait);
}

static void glide(World *world, Actor *actor) {
    Vec3 move = vec3_divide(actor->wanted_velocity, world->tick_rate);
    collider_glide(world, &actor->collider, vec3_add(actor->collider.placement.position, move),
                   actor->wanted_velocity);
}

/* Kinematic actors go first, since they push the others as bodies do. */
void actors_advance(World *world) {
    const ColliderList *actors = &world->colliders.living[COLLIDER_ACTOR];
    for (size_t i = 0; i < actors->count; i++)
        if (!walks(as_actor(actors->items[i]))) glide(world, as_actor(actors->items[i]));
    actors_walk(world);
}
