#include "world/body.h"

#include "world/world.h"

Body *body_add(World *world, const CaromBodyDef *def, Error *error) {
    ColliderDef collider = {
        .kind = COLLIDER_BODY,
        .size = sizeof(Body),
        .limit = BODY_LIMIT,
        .plural = "bodies",
        .shape = shape_of_mesh((Index *)def->mesh, def->material, error),
        .pose = pose_from_degrees(vec3_in(def->position), vec3_in(def->rotation_deg)),
        .layers = def->layers,
        .name = def->name,
        .user = def->user,
    };
    Body *body = collider_add(world, &collider, error);
    if (!body) return NULL;
    body->rotation_deg = vec3_in(def->rotation_deg);
    body->movement.pivot = vec3_in(def->pivot);
    return body;
}

void body_place(Body *body, Vec3 position, const Vec3 *rotation_deg) {
    Pose pose = body->collider.pose;
    pose.position = position;
    if (rotation_deg) {
        pose = pose_from_degrees(position, *rotation_deg);
        body->rotation_deg = *rotation_deg;
        body->has_spun = false;
    }
    collider_place(&body->collider, pose);
}

void body_drive(Body *body, Vec3 velocity, Vec3 spin) {
    Movement *movement = &body->movement;
    if (vec3_equal(velocity, movement->velocity) && vec3_equal(spin, movement->spin)) return;
    movement->velocity = velocity;
    movement->spin = spin;
    collider_stir(&body->collider);
}

/* The shape is changed in place: no answer depends on its index, so no snapshot need keep that. */
void body_set_index(Body *body, Index *index) {
    Shape *shape = body->collider.shape;
    Index *old = shape->index;
    shape->index = index_retain(index);
    index_release(old);
    if (!body->collider.alive) return;
    groups_update(&body->collider);
    groups_note_change(&body->collider);
}

Vec3 body_rotation_deg(const Body *body) {
    return body->has_spun ? rotation_to_degrees(&body->collider.pose.rotation) : body->rotation_deg;
}

uint64_t hash_body(uint64_t hash, const Body *body) {
    const Movement *movement = &body->movement;
    return hash_vec3(hash_vec3(hash_vec3(hash, movement->velocity), movement->spin),
                     movement->pivot);
}

static void advance(Body *body, double seconds) {
    Pose end = pose_after(&body->collider.pose, &body->movement, seconds);
    if (is_spinning(&body->movement)) {
        end.rotation = rotation_squared_up(&end.rotation);
        body->has_spun = true;
    }
    collider_glide(&body->collider, end, body->movement);
}

/* A body that is driven is among the movers, so the rest of the map is not looked at. */
void bodies_advance(World *world) {
    const ColliderList *moving = &world->colliders.moving;
    for (size_t i = 0; i < moving->count; i++) {
        Body *body = as_body(moving->items[i]);
        if (body && !is_still(&body->movement)) advance(body, 1 / world->tick_rate);
    }
}
