/* What a script does to a bullet in flight. */
#include "bullets/bullets.h"

#include "bullets/launch.h"
#include "bullets/schedule.h"
#include "bullets/support.h"
#include "world/world.h"

static uint64_t hash_of_end(const Bullet *bullet, EndReason reason) {
    Vec3 place = bullet->flight.arc.origin;

    /* Folded into one number first, since this runs for every bullet. */
    double digest = place.x + 3 * place.y + 7 * place.z + 13 * bullet->flight.start;
    return hash_double(bullet->id * END_NOT_YET + reason, digest);
}

void bullet_end(World *world, Bullet *bullet, EndReason reason) {
    Bullets *all = &world->bullets;
    if (reason == END_DESTROYED) bullet_arrive(bullet, bullet_state(world, bullet));
    all->history += hash_of_end(bullet, reason);
    report_bullet(world, NEWS_END, bullet, reason);
    wheel_remove(bullet);
    Bullet ended = *bullet;
    pool_return(&all->pool, bullet);
    if (ended.watched || rules_have_hook(ended.rules, HOOK_END))
        all->hooks.call(
            all->hooks.context,
            &(HookCall){.hook = HOOK_END, .bullet = &ended, .reason = reason, .address = bullet});
    bullet_release_parts(&ended);
}

bool bullet_write(World *world, Bullet *bullet, WriteKind kind, Vec3 value) {
    if (world->handling_contacts && !bullet->held && bullet->birth != world->now)
        return ARRAY_PUSH(&world->bullets.postponed, (Write){bullet_ref(bullet), kind, value});

    FlightState state = bullet_state(world, bullet);
    *(kind == WRITE_POSITION ? &state.position : &state.velocity) = value;
    bullet_arrive(bullet, state);
    supports_shake(bullet, state.velocity);
    Stage stage = stage_of(world);
    bullet_launch(&stage, bullet, state);
    bullet->plan++;
    if (!bullet->held) schedule_afresh(world, bullet);
    return true;
}

void bullets_redefine(World *world, Rules *rules, Rules *successor) {
    rules->successor = rules_retain(successor);
    world->bullets.rules_changed = true;
    world->bullets.have_had_hooks |= successor->hooks != 0;
}

void bullets_free(Bullets *bullets) {
    if (bullets->observer.release) bullets->observer.release(bullets->observer.context);
    pool_free(&bullets->pool);
    queue_free(&bullets->queue);
    ARRAY_FREE(&bullets->postponed);
    ARRAY_FREE(&bullets->closing);
}
