/* A bullet's birth. */
#include "bullets/contact_search.h"
#include "bullets/countdown.h"
#include "bullets/launch.h"
#include "bullets/schedule.h"
#include "math/elementary.h"
#include "world/world.h"

/* Even over the cone's solid angle, in which the cosine of the angle to the axis is uniform. */
static Vec3 spread(Random *random, Vec3 velocity, double spread_deg) {
    double drop = random_between(random, 0, 1 - cos_deg(spread_deg));
    double around = random_between(random, 0, 360);
    Vec3 side = vec3_perpendicular(velocity);
    Vec3 aside = vec3_add_scaled(vec3_scale(side, vec3_length(velocity) * cos_deg(around)),
                                 vec3_cross(velocity, side), sin_deg(around));
    return vec3_add_scaled(vec3_scale(velocity, 1 - drop), aside, sqrt(drop * (2 - drop)));
}

/* Moves the muzzle back to whatever stands between it and the eye. */
static bool check_muzzle(const Stage *stage, Bullet *bullet, Vec3 eye, Vec3 *muzzle) {
    Stage instant = *stage;
    instant.frozen = true;
    Arc line = {eye, vec3_sub(*muzzle, eye), vec3_splat(0)};
    ContactSearch search = {.stage = &instant,
                            .bullet = bullet,
                            .query = {line, 0, 1, bullet->rules->radius, false},
                            .still = true,
                            .spares_owner = true};
    search_world(&search);
    stage->world->tally.queries += !stage->frozen;
    if (!search.first.collider) return true;
    if (!bullet_extras(stage->world, bullet)) return false;
    *muzzle = arc_position(&line, search.first.at.time);
    bullet->extras->before_muzzle = search.first;
    collider_retain(search.first.collider);
    return true;
}

static bool set_target(World *world, Bullet *bullet, const Shot *shot) {
    Extras *extras = bullet_extras(world, bullet);
    if (!extras) return false;
    extras->has_target = true;
    extras->is_drawn_in = vec3_is_zero(shot->velocity);
    extras->target = collider_retain(shot->target);
    extras->target_point = shot->target_point;
    return true;
}

static bool fill_in(const Stage *stage, Bullet *bullet, Rules *rules, const Shot *shot,
                    uint64_t id) {
    World *world = stage->world;
    *bullet = (Bullet){.id = id,
                       .rules = rules_retain(rules),
                       .owner = collider_retain(shot->owner),
                       .birth = world->now,
                       .page = bullet->page,
                       .decayed = rules->decay_distance == 0};
    FlightState state = {shot->position, shot->velocity, 0, world->now};
    if (shot->has_target && !set_target(world, bullet, shot)) return false;
    if (shot->has_eye && !check_muzzle(stage, bullet, shot->eye, &state.position)) return false;
    bullet_launch(stage, bullet, state);
    return true;
}

bool bullet_init(const Stage *stage, Bullet *bullet, Rules *rules, const Shot *shot) {
    bullet->page = 0;
    return fill_in(stage, bullet, rules, shot, 0);
}

Bullet *bullet_create(World *world, Rules *rules, const Shot *shot, Error *error) {
    Bullet *bullet = pool_take(&world->bullets.pool, error);
    if (!bullet) return NULL;
    while (rules->successor) rules = rules->successor;
    Shot pellet = *shot;
    if (rules->spread_deg > 0)
        pellet.velocity = spread(&world->random, shot->velocity, rules->spread_deg);

    Stage stage = stage_of(world);
    if (!fill_in(&stage, bullet, rules, &pellet, world->bullets.next_id)) {
        bullet_release_parts(bullet);
        pool_return(&world->bullets.pool, bullet);
        fail_memory(error);
        return NULL;
    }
    world->bullets.next_id++;
    world->bullets.have_had_hooks |= rules->hooks != 0;
    bullet->held = true;
    return bullet;
}

void bullet_spawn(World *world, Bullet *bullet) {
    if (!run_hook(world, HOOK_SPAWN, bullet)) return;
    Stage stage = stage_of(world);
    if (counts_down(bullet)) countdown_set(&stage, bullet, world->now);
    bool announces = bullet->unannounced;
    bullet->unannounced = false;
    if (announces && !run_hook(world, HOOK_PREDICT, bullet)) return;
    bullet->held = false;
    schedule_afresh(world, bullet);
}

bool world_fire(World *world, Rules *rules, const Shot *shot, Error *error) {
    for (int pellet = 0; pellet < (int)rules->pellets; pellet++) {
        Bullet *bullet = bullet_create(world, rules, shot, error);
        if (!bullet) return false;
        bullet_spawn(world, bullet);
    }
    return true;
}
