#include "actors/actor.h"
#include "world/body.h"
#include "world/world.h"

static uint64_t hash_collider(uint64_t hash, const Collider *collider) {
    hash = hash_integer(hash, collider->entry.layers);
    hash = hash_vec3(hash, collider->placement.position);
    hash = hash_vec3(hash, collider->stance.velocity);
    if (!box_is_empty(collider->bounds))
        hash = hash_vec3(hash_vec3(hash, collider->bounds.min), collider->bounds.max);
    const Body *body = as_body(collider);
    if (!body) return hash_actor(hash, as_actor(collider));
    hash = hash_integer(hash, index_mesh(body->index)->faces.count);
    return hash_vec3(hash_vec3(hash, body->rotation_deg), body->velocity);
}

static uint64_t hash_bullet(World *world, Bullet *bullet) {
    FlightState state = bullet_state(world, bullet);
    uint64_t hash = hash_integer(hash_integer(bullet->id, bullet->bounces), bullet->motion);
    hash = hash_double(hash_double(hash, bullet->birth), state.distance);
    return hash_vec3(hash_vec3(hash, state.position), state.velocity);
}

uint64_t world_hash(World *world) {
    uint64_t hash = hash_integer(hash_integer(0, world->tick), world->random.state);
    for (int kind = 0; kind < COLLIDER_KINDS; kind++) {
        const ColliderList *living = &world->colliders.living[kind];
        for (size_t i = 0; i < living->count; i++) hash = hash_collider(hash, living->items[i]);
    }

    /* A sum, so that the order of the pool does not matter. */
    uint64_t bullets = world->bullets.next_id;
    BulletCursor cursor = {0};
    for (Bullet *bullet; (bullet = pool_next(&world->bullets.pool, &cursor));)
        bullets += hash_bullet(world, bullet);
    return hash_integer(hash_integer(hash, bullets), world->bullets.history);
}
