#include "actors/actor.h"

#include "actors/walk.h"
#include "math/elementary.h"
#include "world/world.h"

/* A slope of exactly max_slope_deg is walked on even if its corners were saved as floats. */
#define SLOPE_TOLERANCE 1e-5

/* Whatever max_slope_deg says, an upright face is a wall. */
#define LEAST_SLOPE_COSINE 0.01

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
        .slope_cosine = greater(cos_deg(def->max_slope_deg) - SLOPE_TOLERANCE, LEAST_SLOPE_COSINE),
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
    Gait *gait = &actor->gait;
    if (!walks(actor) || (gait->grounded && speed <= 0)) return;
    gait->grounded = false;
    gait->velocity.y = gait->rise = speed;
}

void actor_push(Actor *actor, Vec3 velocity) {
    if (!walks(actor)) return;
    actor->gait.knock = vec3_add(actor->gait.knock, horizontal(velocity));
    actor->gait.velocity = vec3_add(actor->gait.velocity, horizontal(velocity));
    actor_jump(actor, actor->gait.rise + velocity.y);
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
    const Gait *gait = &actor->gait;
    Vec3 wanted = actor->wanted_velocity;
    double state[] = {actor->def.step_height,
                      actor->def.max_slope_deg,
                      actor->def.kinematic,
                      wanted.x,
                      wanted.y,
                      wanted.z,
                      gait->knock.x,
                      gait->knock.z,
                      gait->drift.x,
                      gait->drift.z,
                      gait->rise,
                      gait->grounded};
    for (size_t i = 0; i < COUNT_OF(state); i++) hash = hash_double(hash, state[i]);
    return hash;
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
    Nearby nearby = {.world = world};
    for (size_t i = 0; i < actors->count; i++)
        if (walks(as_actor(actors->items[i]))) actor_walk(as_actor(actors->items[i]), &nearby);
    nearby_free(&nearby);
}
