#include "bullets/schedule.h"

#include "bullets/countdown.h"
#include "world/world.h"

void schedule_wake(World *world, Bullet *bullet, int64_t earliest) {
    bool waits = bullet->due > earliest && !rules_have_hook(bullet->rules, HOOK_TICK);
    wheel_move(&world->bullets.wheel, bullet, waits ? bullet->due : earliest);
}

static void see_through_tick(const Stage *stage, Bullet *bullet) {
    World *world = stage->world;
    bool has_run_out = bullet->due <= stage->tick && counts_down(bullet);
    if (has_run_out || bullet->unannounced || rules_have_hook(bullet->rules, HOOK_TICK))
        world->out_of_memory |=
            !ARRAY_PUSH(&world->bullets.closing, (Closing){bullet_ref(bullet), bullet->plan});
    schedule_wake(world, bullet, stage->tick + 1);
}

void schedule_in_tick(const Stage *stage, Bullet *bullet, int earlier_incidents) {
    World *world = stage->world;
    wheel_remove(bullet);
    Queued queued;
    queued.ref = bullet_ref(bullet);
    queued.plan = ++bullet->plan;
    queued.earlier_incidents = earlier_incidents;
    bool is_cut_short = earlier_incidents >= INCIDENTS_PER_TICK;
    if (!is_cut_short && next_incident(stage, bullet, &queued.incident)) {
        if (queue_push(&world->bullets.queue, &queued)) {
            collider_retain(queued.incident.contact.collider);
            return;
        }
        world->out_of_memory = is_cut_short = true;
    }
    if (is_cut_short) bullet_stall(stage, bullet);
    see_through_tick(stage, bullet);
}

void schedule_afresh(World *world, Bullet *bullet) {
    if (world->handling_contacts) {
        Stage stage = stage_of(world);
        schedule_in_tick(&stage, bullet, world->bullets.earlier_incidents + 1);
    } else {
        schedule_wake(world, bullet, world->tick + 1);
    }
}
