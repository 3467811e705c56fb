#include "bullets/disturbance.h"

#include "bullets/launch.h"
#include "bullets/mover_map.h"
#include "bullets/support.h"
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

/* Holds the ball from the start of the tick to `end`. */
static Box path_until(const Stage *stage, Bullet *bullet, double end) {
    Flight *flight = &bullet->flight;
    Forces forces = bullet_forces(stage->world, bullet);
    flight_catch_up(flight, &forces, stage->begin);
    return box_padded(flight_bounds(flight, &forces, stage->begin, end), reach_of(bullet));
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

static void heed_obstacles(const Stage *stage, Bullet *bullet) {
    const ColliderList *edited = &stage->world->colliders.edited;
    Vec3 reach = reach_of(bullet), position = bullet_position(stage->world, bullet);
    double end = greater(world_time_at(stage->world, bullet->due), stage->begin);
    Box here = box_padded((Box){position, position}, reach);
    Box ahead = path_until(stage, bullet, end);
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
            bullet->has_foresight = false;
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

static void heed_supports(const Stage *stage, Bullet *bullet) {
    if (bullet->extras && bullet_is_at_rest(bullet) && supports_are_disturbed(bullet))
        relaunch(stage, bullet);
}

static void heed_edits(const Stage *stage) {
    World *world = stage->world;
    bool has_obstacle = has_new_obstacle(world);
    BulletCursor cursor = {0};
    for (Bullet *bullet; (bullet = pool_next(&world->bullets.pool, &cursor));) {
        if (bullet->rules->successor) take_up_new_rules(stage, bullet);
        heed_supports(stage, bullet);
        if (has_obstacle) heed_obstacles(stage, bullet);
    }
    world->bullets.rules_changed = false;
}

/* Most bullets are on one arc for the whole tick, and are judged from the middle of it. */
static inline bool may_meet_mover(const Stage *stage, Bullet *bullet, const MoverMap *movers) {
    const Flight *flight = &bullet->flight;
    if (flight->end < stage->end)
        return mover_map_touches(movers, path_until(stage, bullet, stage->end));
    double half = (stage->end - stage->begin) / 2, middle = stage->begin + half - flight->start;
    Vec3 position = arc_position(&flight->arc, middle);
    Vec3 speeds = vec3_add_scaled(vec3_abs(arc_velocity(&flight->arc, middle)),
                                  vec3_abs(flight->arc.acceleration), half / 2);
    Vec3 reach = vec3_add_scaled(reach_of(bullet), speeds, half);
    return !mover_map_is_clear(movers, position, reach) &&
           mover_map_touches(movers, box_padded((Box){position, position}, reach));
}

static void heed_movers(const Stage *stage) {
    MoverMap movers;
    mover_map_draw(&movers, stage->world);
    BulletCursor cursor = {0};
    for (Bullet *bullet; (bullet = pool_next(&stage->world->bullets.pool, &cursor));) {
        heed_supports(stage, bullet);
        if (bullet->due > stage->tick && may_meet_mover(stage, bullet, &movers))
            wake(stage, bullet);
    }
}

void disturb_bullets(const Stage *stage) {
    const World *world = stage->world;
    if (world->colliders.edited.count > 0 || world->bullets.rules_changed) heed_edits(stage);
    if (world->colliders.moving.count > 0 && world->bullets.pool.living > 0) heed_movers(stage);
}
