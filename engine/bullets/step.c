#include "bullets/step.h"

#include <string.h>

#include "base/parallel.h"
#include "bullets/blast.h"
#include "bullets/detection.h"
#include "bullets/disturbance.h"
#include "bullets/events.h"
#include "bullets/launch.h"
#include "bullets/response.h"
#include "bullets/sliding.h"

static void set_alarm(Bullets *bullets, const Bullet *bullet, int64_t earliest) {
    bool waits = bullet->due > earliest && !rules_report(bullet->rules, CAROM_EVENT_TICK);
    *alarm_of(&bullets->pool, bullet) = alarm_for(waits ? bullet->due : earliest);
    pool_mark(&bullets->pool, bullet, MARK_WATCHED, true);
}

/* For a bullet to which nothing more happens in this tick. */
static void see_through_tick(const StepContext *step, Bullet *bullet) {
    const uint32_t at_close = 1U << CAROM_EVENT_TICK | 1U << CAROM_EVENT_COUNTDOWN;
    bullet->needs_look |= bullet->due <= step->tick;
    bullet->was_written = false;
    if (step->is_rehearsal) return;
    if (bullet->rules->values.events & at_close)
        pool_mark(&step->bullets->pool, bullet, MARK_CLOSING, true);
    set_alarm(step->bullets, bullet, step->tick + 1);
}

static bool enqueue(const StepContext *step, Bullet *bullet, const BulletEvent *event,
                    int earlier_events) {
    QueuedEvent queued = {
        *event,         bullet->id,   event->contact.collider ? event->contact.collider->id : 0,
        bullet->number, bullet->plan, earlier_events};
    *alarm_of(&step->bullets->pool, bullet) = 0;
    return step->found ? ARRAY_PUSH(step->found, queued)
                       : queue_push(&step->bullets->queue, &queued);
}

bool bullet_fly(StepContext *step, Bullet *bullet, int earlier_events) {
    bullet->plan++;
    for (; earlier_events < EVENTS_PER_TICK; earlier_events++) {
        look_ahead(step, bullet);
        BulletEvent event;
        if (!next_event(step, bullet, &event)) {
            see_through_tick(step, bullet);
            return true;
        }
        if (!step->keeps_order) {
            if (!handle_event(step, bullet, &event)) return false;
        } else if (enqueue(step, bullet, &event, earlier_events)) {
            return false;
        } else {
            *step->out_of_memory = true;
            break;
        }
    }
    bullet_stall(step, bullet);
    see_through_tick(step, bullet);
    return true;
}

static void handle_queued(StepContext *step, const QueuedEvent *queued) {
    Bullets *all = step->bullets;
    Bullet *bullet = pool_find(&all->pool, queued->bullet);
    if (!bullet || bullet->plan != queued->plan) return;
    if (queued->collider && !collider_by_id(step->world, queued->collider)) {
        bullet_fly(step, bullet, queued->earlier_events);
        return;
    }
    step->world->now = queued->event.state.time;
    all->earlier_events = queued->earlier_events;
    bullet->held = true;
    if (!handle_event(step, bullet, &queued->event)) return;
    bullet->held = false;
    bullet_fly(step, bullet, queued->earlier_events + 1);
}

/* The part of a tick that any thread can do, a few pages at a time. */
typedef struct {
    _Alignas(CACHE_LINE) StepContext step;
    Ledger ledger;
    QueuedEvents found;
    EventRecords records;
} Worker;

typedef struct {
    Disturbance disturbance;
    Worker *workers;
} Pass;

enum { PAGES_AT_A_TIME = 8 };

static void wake(StepContext *step, Bullet *bullet) {
    bullet_begin_tick(step, bullet);
    bullet_fly(step, bullet, 0);
}

static void alarm_disturbed(StepContext *step, const Disturbance *disturbance, size_t slot,
                            size_t end) {
    const BulletPool *pool = &step->bullets->pool;
    for (Bullet *bullet; (bullet = pool_next_before(pool, MARK_WATCHED, &slot, end));)
        if (disturb(step, disturbance, bullet)) *alarm_of(pool, bullet) = alarm_for(step->tick);
}

/* The bullets are listed first, so that their memory is on its way while earlier ones fly. */
static void wake_due(StepContext *step, const BulletPage *pages, size_t page_count) {
    Bullet *due[PAGES_AT_A_TIME * BULLETS_PER_PAGE];
    size_t count = 0;
    unsigned char alarm = alarm_for(step->tick);
    for (const BulletPage *page = pages; page < pages + page_count; page++) {
        const unsigned char *at = page->alarms, *end = at + BULLETS_PER_PAGE;
        while ((at = memchr(at, alarm, (size_t)(end - at))))
            for (; at < end && *at == alarm; at++) due[count++] = &page->bullets[at - page->alarms];
    }
    enum { AHEAD = 8, EXTRAS_LAG = 5 };
    for (size_t i = 0; i < count + AHEAD; i++) {
        if (i < count) prefetch(due[i], sizeof(Bullet));
        const Extras *extras = i - EXTRAS_LAG < count ? due[i - EXTRAS_LAG]->extras : NULL;
        if (extras) prefetch(extras, offsetof(Extras, supports) + CACHE_LINE);
        if (i >= AHEAD) wake(step, due[i - AHEAD]);
    }
}

static void wake_pages(void *context, size_t begin, size_t end, int worker) {
    const Pass *pass = context;
    StepContext *step = &pass->workers[worker].step;
    if (pass->disturbance.has_edits || step->world->colliders.moving.count > 0)
        alarm_disturbed(step, &pass->disturbance, begin * BULLETS_PER_PAGE, end * BULLETS_PER_PAGE);
    wake_due(step, &step->bullets->pool.pages.items[begin], end - begin);
}

/* A thread takes a while to start, and an observer or a script's index cannot be shared. */
static int threads_for(const StepContext *step) {
    enum { BULLETS_PER_THREAD = 10000 };
    const Bullets *all = step->bullets;
    size_t worth = all->pool.living / BULLETS_PER_THREAD;
    if (all->threads == 1 || worth < 2 || step->observer) return 1;
    Colliders *colliders = &step->world->colliders;
    colliders_refresh(step->world);
    for (int kind = 0; kind < COLLIDER_KINDS; kind++) {
        for (size_t i = 0; i < colliders->living[kind].count; i++) {
            const Index *index = colliders->living[kind].items[i]->shape->index;
            if (index && !index_allows_threads(index)) return 1;
        }
    }
    size_t threads = (size_t)(all->threads ? all->threads : parallel_cores());
    return (int)(threads < worth ? threads : worth);
}

static void collect(StepContext *step, Worker *worker) {
    tally_add(step->tally, worker->ledger.tally);
    *step->hits += worker->ledger.hits;
    *step->out_of_memory |= worker->ledger.out_of_memory;
    for (size_t i = 0; i < worker->found.count; i++) {
        const QueuedEvent *queued = &worker->found.items[i];
        if (!queue_push(&step->bullets->queue, queued))
            bullet_fly(step, pool_find(&step->bullets->pool, queued->bullet), 0);
    }
    bool fits = ARRAY_RESERVE(step->records, step->records->count + worker->records.count);
    *step->out_of_memory |= !fits;
    if (!fits) records_clear(&worker->records);
    for (size_t i = 0; i < worker->records.count; i++)
        step->records->items[step->records->count++] = worker->records.items[i];
    ARRAY_FREE(&worker->found);
    ARRAY_FREE(&worker->records);
}

static void run_pass(StepContext *step) {
    Worker workers[THREAD_LIMIT];
    Pass pass = {disturbance_of(step), workers};
    int threads = threads_for(step);
    for (Worker *worker = workers; worker < workers + threads; worker++) {
        *worker = (Worker){.step = *step};
        worker->step.keeps_order = step->bullets->on_event && step->bullets->may_call_back;
        if (threads == 1) break;
        step_book_to(&worker->step, &worker->ledger);
        worker->step.found = &worker->found;
        worker->step.records = &worker->records;
    }
    parallel_for(step->bullets->pool.pages.count, PAGES_AT_A_TIME, threads, wake_pages, &pass);
    for (int i = 0; i < threads; i++) collect(step, &workers[i]);
}

/* Blasts push actors, and sums depend on their order, so those wait their turn. */
static void finish_ended(StepContext *step) {
    BulletPool *pool = &step->bullets->pool;
    size_t slot = 0;
    for (Bullet *bullet; (bullet = pool_next(pool, MARK_ENDING, &slot));) {
        if (bullet_explodes(bullet)) {
            BulletEvent end = {.kind = EVENT_END, .state = flight_origin(&bullet->flight)};
            if (enqueue(step, bullet, &end, 0)) continue;
        }
        step->world->now = step->now = bullet->flight.start;
        bullet_finish(step, bullet);
    }
}

void bullets_fly(Bullets *bullets) {
    StepContext step = step_context(bullets);
    size_t first_record = bullets->records.count;
    run_pass(&step);
    colliders_forget_edits(step.world);
    finish_ended(&step);
    for (QueuedEvent queued; queue_pop(&bullets->queue, &bullets->pool, &queued);)
        handle_queued(&step, &queued);
    records_sort(&bullets->records, first_record);
}

static void announce(const StepContext *step, Bullet *bullet, bool *is_alive) {
    if (!rules_report(bullet->rules, CAROM_EVENT_COUNTDOWN)) return;
    look_ahead(step, bullet);
    if (!bullet->unannounced) return;
    bullet->unannounced = false;
    *is_alive = tell(step, bullet, CAROM_EVENT_COUNTDOWN, NULL);
}

typedef struct {
    uint64_t number;
    CaromBulletId id;
} Closing;

static int compare_closings(const void *left, const void *right) {
    const Closing *a = left, *b = right;
    return (a->number > b->number) - (a->number < b->number);
}

/* Oldest bullet first. */
void bullets_close_tick(Bullets *bullets) {
    for (size_t i = 0; i < bullets->postponed.count; i++) {
        Bullet *bullet = pool_find(&bullets->pool, bullets->postponed.items[i].bullet);
        if (bullet) bullet_write(bullets, bullet, &bullets->postponed.items[i]);
    }
    bullets->postponed.count = 0;

    StepContext step = step_context(bullets);
    ARRAY(Closing) closing = {0};
    size_t slot = 0;
    for (Bullet *bullet; (bullet = pool_next(&bullets->pool, MARK_CLOSING, &slot));) {
        pool_mark(&bullets->pool, bullet, MARK_CLOSING, false);
        *step.out_of_memory |= !ARRAY_PUSH(&closing, (Closing){bullet->number, bullet->id});
    }
    if (closing.count > 1) qsort(closing.items, closing.count, sizeof(Closing), compare_closings);
    for (size_t i = 0; i < closing.count; i++) {
        Bullet *bullet = pool_find(&bullets->pool, closing.items[i].id);
        bool is_alive = bullet && tell(&step, bullet, CAROM_EVENT_TICK, NULL);
        if (is_alive) announce(&step, bullet, &is_alive);
    }
    ARRAY_FREE(&closing);
}

/* For a bullet whose course has just changed. */
static void schedule_afresh(StepContext *step, Bullet *bullet) {
    if (step->world->handling_events)
        bullet_fly(step, bullet, step->bullets->earlier_events + 1);
    else
        set_alarm(step->bullets, bullet, step->tick);
}

static Bullet *create(StepContext *step, Rules *rules, const CaromShot *shot, Error *error) {
    Bullets *all = step->bullets;
    /* No bullet is left to whom the world's edits could be news. */
    if (all->pool.living == 0 && !step->world->handling_events) colliders_forget_edits(step->world);
    Bullet *bullet = pool_take(&all->pool, &step->world->ids, error);
    if (!bullet) return NULL;
    if (!bullet_begin(step, bullet, all->next_number, rules, shot, &step->world->random)) {
        extras_free(bullet->extras);
        pool_return(&all->pool, bullet);
        fail_memory(error);
        return NULL;
    }
    all->next_number++;
    retain(rules);
    retain(bullet->owner);
    all->may_call_back |= rules->values.events != 0;
    all->rules_changed |= newer_rules(&all->projectiles, rules) != NULL;
    return bullet;
}

CaromBulletId bullets_fire(StepContext *step, Rules *rules, const CaromShot *shot, Error *error) {
    CaromBulletId first = 0;
    for (int pellet = 0; pellet < (int)rules->values.pellets; pellet++) {
        Bullet *bullet = create(step, rules, shot, error);
        if (!bullet) return 0;
        if (!first) first = bullet->id;
        bullet->held = true;
        bool is_alive = tell(step, bullet, CAROM_EVENT_SPAWN, NULL);
        if (is_alive) announce(step, bullet, &is_alive);
        if (!is_alive) continue;
        bullet->held = false;
        schedule_afresh(step, bullet);
    }
    return first;
}

void bullet_destroy(Bullets *bullets, Bullet *bullet) {
    if (bullet->end_reason != CAROM_END_NOT_YET) return;
    StepContext step = step_context(bullets);
    bullet_arrive(bullet, bullet_state(&step, bullet, step.now));
    bullet_end(&step, bullet, CAROM_END_DESTROYED, 0);
}

static bool apply_write(const StepContext *step, Bullet *bullet, const Write *write) {
    bool is_motion = write->kind == WRITE_POSITION || write->kind == WRITE_VELOCITY;
    if (!is_motion && !bullet_extras(step, bullet)) return false;
    FlightState state = bullet_state(step, bullet, step->now);
    if (write->kind == WRITE_POSITION) state.position = write->vector;
    if (write->kind == WRITE_VELOCITY) state.velocity = write->vector;
    if (write->kind == WRITE_PENETRATION)
        bullet->extras->penetration_spent = bullet->rules->values.penetration - write->penetration;
    if (write->kind == WRITE_TARGET)
        bullet->extras->homing = (Homing){.has_target = write->has_target,
                                          .is_drawn_in = bullet->extras->homing.is_drawn_in ||
                                                         vec3_is_zero(state.velocity),
                                          .target = write->target,
                                          .point = write->vector};
    if (is_motion) {
        bullet_arrive(bullet, state);
        supports_shake(bullet, state.velocity);
    }
    bullet_launch(step, bullet, state);
    return true;
}

bool bullet_write(Bullets *bullets, Bullet *bullet, const Write *write) {
    const World *world = bullets->world;
    if (bullet->end_reason != CAROM_END_NOT_YET) return true;
    if (world->handling_events && !bullet->held && bullet->birth != world->now)
        return ARRAY_PUSH(&bullets->postponed, *write);
    StepContext step = step_context(bullets);
    if (!apply_write(&step, bullet, write)) return false;
    bullet->plan++;
    bullet->was_written = !bullet->held;
    if (!bullet->held) schedule_afresh(&step, bullet);
    return true;
}

/* A look is put off until the step needs it, where threads can share the work, or until now. */
int64_t bullet_countdown(Bullets *bullets, Bullet *bullet) {
    const World *world = bullets->world;
    if (!world->handling_events && !bullet->held) {
        StepContext step = step_context(bullets);
        look_ahead(&step, bullet);
    }
    return bullet->due > world->tick ? bullet->due - world->tick - 1 : 0;
}
