#include "world/bullets/disturbance.h"

#include "world/bullets/launch.h"
#include "world/bullets/mover_map.h"
#include "world/bullets/support.h"
#include "world/world.h"

/* Whatever launches a bullet afresh here must happen in every detection mode alike, since it
 * changes the flight's last bits. Waking one changes nothing, and may be done at will. */

static void wake(const Stage *stage, Bullet *bullet) {
    wheel_move(&stage->world->bullets.wheel, bullet, stage->tick);
}

static void relaunch(const Stage *stage, Bullet *bullet) {
    bullet_relaunch(stage, bullet);
    wake(stage, bullet);
}

static void take_up_new_rules(const Stage *stage, Bullet *bullet) {
    /* The way here was flown under the old rules. */
    FlightState state = bullet_state(stage->world, bullet);
    Rules *old = bullet->rules;
    while (bullet->rules->successor) bullet->rules = bullet->rules->successor;
    rules_retain(bullet->rules);
    rules_release(old);
    if (state.distance < bullet->rules->decay_distance - ARC_SKIN) bullet->decayed = false;
    if (bullet->rules->decay_distance == 0) bullet->decayed = true;
    bullet_launch(stage, bullet, state);
    wake(stage, bullet);
}

static Vec3 reach_of(const Bullet *bullet) {
    return vec3_splat(bullet->rules->radius + 1e3 * ARC_SKIN);
}

static bool stands_in_way(const Collider *collider, const Bullet *bullet) {
    return collider->alive && !collider->moving && bullet->id < collider->first_informed_bullet &&
           collider->entry.layers & bullet->rules->layers;
}

/* Whether a flight that is within reach of the box somewhere before `end` really enters it. */
static bool enters(const Stage *stage, const Bullet *bullet, Box box, double end) {
    const Flight *flight = &bullet->flight;
    if (flight->end < end) return true;
    double from = greater(stage->begin - flight->start, 0), to = end - flight->start;
    return arc_clip(&flight->arc, box, &from, &to);
}

static void heed_edits(const Stage *stage, Bullet *bullet, const Forces *forces) {
    const ColliderList *edited = &stage->world->colliders.edited;
    Vec3 reach = reach_of(bullet), position = bullet_position(stage->world, bullet);
    double end = greater(world_time_at(stage->world, bullet->due), stage->begin);
    Box here = box_padded((Box){position, position}, reach);
    Box ahead = box_padded(flight_bounds(&bullet->flight, forces, stage->begin, end), reach);
    for (size_t i = 0; i < edited->count; i++) {
        const Collider *collider = edited->items[i];
        Box box = collider->entry.box;
        if (!box_touches(ahead, box) || !stands_in_way(collider, bullet)) continue;

        /* An arc that began elsewhere would not see that it is in contact already. */
        if (box_touches(here, box)) {
            relaunch(stage, bullet);
            return;
        }
        if (bullet->due > stage->tick && enters(stage, bullet, box_padded(box, reach), end)) {
            bullet->due = 0;
            bullet->trusts_foresight = false;
            wake(stage, bullet);
        }
    }
}

static bool has_new_obstacle(const World *world) {
    const ColliderList *edited = &world->colliders.edited;
    for (size_t i = 0; i < edited->count; i++)
        if (edited->items[i]->alive && !edited->items[i]->moving) return true;
    return false;
}

static void heed_movers(const Stage *stage, Bullet *bullet, const Forces *forces,
                        const MoverMap *movers) {
    Box path = flight_bounds(&bullet->flight, forces, stage->begin, stage->end);
    if (mover_map_touches(movers, box_padded(path, reach_of(bullet)))) wake(stage, bullet);
}

void disturb_bullets(const Stage *stage) {
    World *world = stage->world;
    bool has_movers = world->colliders.moving.count > 0, has_obstacle = has_new_obstacle(world);
    if (!has_movers && !world->colliders.edited.count && !world->bullets.rules_changed) return;
    world->bullets.rules_changed = false;

    MoverMap movers;
    mover_map_draw(&movers, world);
    BulletCursor cursor = {0};
    for (Bullet *bullet; (bullet = pool_next(&world->bullets.pool, &cursor));) {
        if (bullet->rules->successor) take_up_new_rules(stage, bullet);
        if (bullet->extras && bullet_is_at_rest(bullet) && supports_are_disturbed(bullet))
            relaunch(stage, bullet);
        Forces forces = bullet_forces(world, bullet);
        flight_catch_up(&bullet->flight, &forces, stage->begin);
        if (has_obstacle) heed_edits(stage, bullet, &forces);
        if (has_movers && bullet->due > stage->tick) heed_movers(stage, bullet, &forces, &movers);
    }
}
