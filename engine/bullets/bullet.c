#include "bullets/bullet.h"

#include "world/world.h"

Extras *bullet_extras(World *world, Bullet *bullet) {
    if (bullet->extras) return bullet->extras;
    bullet->extras = malloc(sizeof *bullet->extras);
    if (bullet->extras) *bullet->extras = (Extras){.rest_time = INFINITY, .review_time = INFINITY};
    world->out_of_memory |= !bullet->extras;
    return bullet->extras;
}

static void free_extras(Extras *extras) {
    for (int i = 0; i < extras->support_count; i++) collider_release(extras->supports[i].collider);
    for (size_t i = 0; i < extras->passages.count; i++)
        collider_release(extras->passages.items[i].collider);
    ARRAY_FREE(&extras->passages);
    ARRAY_FREE(&extras->paid);
    collider_release(extras->target);
    collider_release(extras->before_muzzle.collider);
    free(extras);
}

void bullet_release_parts(Bullet *bullet) {
    if (bullet->extras) free_extras(bullet->extras);
    collider_release(bullet->owner);
    rules_release(bullet->rules);
}

Forces bullet_forces(const World *world, const Bullet *bullet) {
    if (!bullet->decayed) return (Forces){0};
    Vec3 pull = vec3_scale(world->gravity, bullet->rules->gravity_scale);
    if (bullet->extras) pull = vec3_add(pull, bullet->extras->steering);
    return (Forces){pull, bullet->rules->drag};
}

/* The bullet keeps the arc that the tick began on, from which its next event is worked out. */
static Flight present_flight(const World *world, Bullet *bullet, const Forces *forces) {
    flight_catch_up(&bullet->flight, forces, world_time_at(world, world->tick));
    Flight flight = bullet->flight;
    flight_catch_up(&flight, forces, world->now);
    return flight;
}

FlightState bullet_state(const World *world, Bullet *bullet) {
    Forces forces = bullet_forces(world, bullet);
    Flight flight = present_flight(world, bullet, &forces);
    FlightState state = flight_state(&flight, &forces, greater(world->now - flight.start, 0));
    if (bullet_is_at_rest(bullet)) state.distance = flight.distance;
    state.time = world->now;
    return state;
}

Vec3 bullet_position(const World *world, Bullet *bullet) {
    if (bullet->flight.end <= world->now) return bullet_state(world, bullet).position;
    return arc_position(&bullet->flight.arc, greater(world->now - bullet->flight.start, 0));
}

int64_t bullet_countdown(const World *world, const Bullet *bullet) {
    return bullet->due > world->tick ? bullet->due - world->tick - 1 : 0;
}
