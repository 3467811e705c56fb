#include "world/body.h"

#include <string.h>

#include "world/world.h"

static Placement placement_of(Vec3 position, Vec3 rotation_deg) {
    return (Placement){position, rotation_from_degrees(rotation_deg), !vec3_is_zero(rotation_deg)};
}

static void free_parts(Collider *collider) {
    Body *body = as_body(collider);
    index_release(body->index);
    free(body->material);
    free(body->closed);
}

Body *body_add(World *world, const BodyDef *def, Error *error) {
    if (world->colliders.living[COLLIDER_BODY].count == BODY_LIMIT) {
        fail(error, "a world holds at most %d bodies", BODY_LIMIT);
        return NULL;
    }
    Body *body = malloc(sizeof *body);
    char *material = def->material ? strdup(def->material) : NULL;
    if (!body || (def->material && !material)) {
        free(body);
        free(material);
        fail_memory(error);
        return NULL;
    }
    *body = (Body){
        .collider = {.kind = COLLIDER_BODY,
                     .bounds = index_mesh(def->index)->bounds,
                     .placement = placement_of(def->position, def->rotation_deg),
                     .entry.layers = def->layers,
                     .free_parts = free_parts},
        .index = index_retain(def->index),
        .material = material,
        .rotation_deg = def->rotation_deg,
        .pivot = def->pivot,
    };
    return collider_add(world, &body->collider, def->name, error) ? body : NULL;
}

void body_place(World *world, Body *body, Vec3 position, Vec3 rotation_deg) {
    if (!body->collider.alive) return;
    body->rotation_deg = rotation_deg;
    collider_place(world, &body->collider, placement_of(position, rotation_deg));
}

void body_move(World *world, Body *body, Vec3 velocity) {
    if (!body->collider.alive) return;
    body->velocity = velocity;
    world->has_driven_bodies |= !vec3_is_zero(velocity);
}

void body_set_index(Body *body, Index *index) {
    Index *old = body->index;
    body->index = index_retain(index);
    index_release(old);
}

const char *body_material(const Body *body, uint32_t triangle) {
    if (body->material) return body->material;
    return mesh_surface(index_mesh(body->index), triangle)->material;
}

void bodies_advance(World *world) {
    if (!world->has_driven_bodies) return;
    world->has_driven_bodies = false;
    const ColliderList *bodies = &world->colliders.living[COLLIDER_BODY];
    for (size_t i = 0; i < bodies->count; i++) {
        Body *body = as_body(bodies->items[i]);
        if (vec3_is_zero(body->velocity)) continue;
        world->has_driven_bodies = true;
        Vec3 move = vec3_divide(body->velocity, world->tick_rate);
        collider_glide(world, &body->collider, vec3_add(body->collider.placement.position, move),
                       body->velocity);
    }
}
