/* The bullets' part of a tick: incidents in order, with their hooks, and then the tick's close. */
#include "bullets/countdown.h"
#include "bullets/disturbance.h"
#include "bullets/launch.h"
#include "bullets/schedule.h"
#include "world/world.h"

static Response run_contact_hook(World *world, Hook hook, Bullet *bullet,
                                 const Incident *incident) {
    bool is_watched = hook == HOOK_HIT && incident->contact.collider->watches_hits;
    if (!is_watched && !rules_have_hook(bullet->rules, hook)) return RESPONSE_BY_RULES;
    HookCall call = {
        .hook = hook, .bullet = bullet, .contact = &incident->contact, .arrival = &incident->state};
    return world->bullets.hooks.call(world->bullets.hooks.context, &call);
}

static void handle_contact(const Stage *stage, Bullet *bullet, const Incident *incident) {
    World *world = stage->world;
    BulletRef ref = bullet_ref(bullet);
    world->hits++;
    News news = {.bullet = bullet, .contact = &incident->contact, .arrival = incident->state};
    report(world, NEWS_ARRIVAL, &news);
    Response asked = run_contact_hook(world, HOOK_HIT, bullet, incident);
    if (!ref_is_alive(ref)) return;

    Outcome outcome = respond_to_contact(stage, bullet, &incident->contact, asked);
    news.outcome = outcome;
    report(world, NEWS_CONTACT, &news);
    if (outcome.response == RESPONSE_STOP) bullet_end(world, bullet, END_HIT);
    if (outcome.response == RESPONSE_BOUNCE) run_contact_hook(world, HOOK_BOUNCE, bullet, incident);
    if (outcome.response == RESPONSE_PIERCE) run_contact_hook(world, HOOK_PIERCE, bullet, incident);
    if (outcome.response == RESPONSE_STICK) run_hook(world, HOOK_REST, bullet);
}

static void handle_deadline(const Stage *stage, Bullet *bullet, IncidentKind kind) {
    EndReason reason = respond_to_deadline(stage, bullet, kind);
    if (reason != END_NOT_YET)
        bullet_end(stage->world, bullet, reason);
    else if (kind == INCIDENT_DECAY)
        run_hook(stage->world, HOOK_DECAY, bullet);
    else if (kind == INCIDENT_REST && bullet_is_at_rest(bullet))
        run_hook(stage->world, HOOK_REST, bullet);
}

static void handle(const Stage *stage, const Queued *queued) {
    World *world = stage->world;
    Bullet *bullet = queued->ref.bullet;
    const Incident *incident = &queued->incident;
    world->now = incident->state.time;
    world->bullets.earlier_incidents = queued->earlier_incidents;
    bullet->held = true;
    bullet_arrive(bullet, incident->state);
    if (incident->kind == INCIDENT_CONTACT)
        handle_contact(stage, bullet, incident);
    else
        handle_deadline(stage, bullet, incident->kind);
    if (!ref_is_alive(queued->ref)) return;

    bullet->held = false;
    if (counts_down(bullet)) countdown_set(stage, bullet, world->now);
    schedule_in_tick(stage, bullet, queued->earlier_incidents + 1);
}

static void handle_unless_stale(const Stage *stage, const Queued *queued) {
    Collider *collider = queued->incident.contact.collider;
    if (ref_is_alive(queued->ref) && queued->plan == queued->ref.bullet->plan) {
        if (collider && !collider->alive)
            schedule_in_tick(stage, queued->ref.bullet, queued->earlier_incidents);
        else
            handle(stage, queued);
    }
    collider_release(collider);
}

static void empty_queue(const Stage *stage) {
    for (Queued queued; queue_pop(&stage->world->bullets.queue, &queued);)
        handle_unless_stale(stage, &queued);
}

/* Bullets affect each other only through hooks. Without any, the order of incidents cannot show. */
static bool order_can_show(const World *world) {
    const ColliderList *actors = &world->colliders.living[COLLIDER_ACTOR];
    for (size_t i = 0; i < actors->count; i++)
        if (actors->items[i]->watches_hits) return true;
    return world->bullets.have_had_hooks;
}

static void wake_due_bullets(const Stage *stage) {
    bool keeps_order = order_can_show(stage->world);

    /* Taken off the wheel first, since a bullet may be put back on this very list. */
    Bullet **list = wheel_list(&stage->world->bullets.wheel, stage->tick);
    Bullet *waiting = *list;
    *list = NULL;
    if (waiting) waiting->link = &waiting;
    while (waiting) {
        Bullet *bullet = waiting;
        wheel_take_first(&waiting);
        bullet_begin_tick(stage, bullet);
        schedule_in_tick(stage, bullet, 0);
        if (!keeps_order) empty_queue(stage); /* While the bullet is still in the cache. */
    }
}

void bullets_fly(World *world) {
    Stage stage = stage_of(world);
    disturb_bullets(&stage);
    colliders_forget_edits(world);
    wake_due_bullets(&stage);
    empty_queue(&stage);
}

static void apply_postponed_writes(World *world) {
    Bullets *all = &world->bullets;
    for (size_t i = 0; i < all->postponed.count; i++) {
        const Write *write = &all->postponed.items[i];
        if (ref_is_alive(write->ref))
            bullet_write(world, write->ref.bullet, write->kind, write->value);
    }
    all->postponed.count = 0;
}

/* A bullet that was written to is left due: whoever wrote is likely to write again. */
static void close_bullet(World *world, Closing closing) {
    Bullet *bullet = closing.ref.bullet;
    if (!ref_is_alive(closing.ref) || !run_hook(world, HOOK_TICK, bullet)) return;
    if (bullet->plan == closing.plan && bullet->due <= world->tick && counts_down(bullet)) {
        Stage stage = stage_of(world);
        countdown_set(&stage, bullet, world->now);
        schedule_wake(world, bullet, stage.tick);
    }
    if (!bullet->unannounced) return;
    bullet->unannounced = false;
    run_hook(world, HOOK_PREDICT, bullet);
}

/* Oldest bullet first, and of one bullet's entries the latest. */
static int compare_closings(const void *left, const void *right) {
    const Closing *a = left, *b = right;
    if (a->ref.id != b->ref.id) return a->ref.id < b->ref.id ? -1 : 1;
    return (a->plan < b->plan) - (a->plan > b->plan);
}

void bullets_close_tick(World *world) {
    apply_postponed_writes(world);
    Closing *closing = world->bullets.closing.items;
    size_t count = world->bullets.closing.count;
    if (count > 1) qsort(closing, count, sizeof *closing, compare_closings);
    for (size_t i = 0; i < count; i++)
        if (i == 0 || closing[i].ref.id != closing[i - 1].ref.id) close_bullet(world, closing[i]);
    world->bullets.closing.count = 0;
}
