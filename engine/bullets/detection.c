#include "bullets/detection.h"

#include "bullets/contact.h"
#include "bullets/disturbance.h"
#include "bullets/immersion.h"
#include "bullets/launch.h"
#include "bullets/piercing.h"

/* An event that needs no contact. */
typedef struct {
    EventKind kind;
    double time;
} Deadline;

/* A lifetime of one second should end on a tick, not a rounding error into the next. */
static double snapped_to_tick(const World *world, double time) {
    double ticks = time * world->tick_rate;
    if (ticks > 0x1p52) return time;
    double edge = world_time_at(world, (int64_t)(ticks + 0.5));
    return fabs(time - edge) <= 0x1p-46 * time ? edge : time;
}

static void keep_earlier(Deadline *first, EventKind kind, double time) {
    if (time < first->time) *first = (Deadline){kind, time};
}

/* When the flight has come `distance`, or INFINITY. The answer must not depend on the horizon,
 * which differs between detection modes, so that only spares the work. */
static double time_at_distance(const World *world, const Flight *flight, double distance,
                               double horizon, double last) {
    const Arc *arc = &flight->arc;
    double left = distance - flight->distance, soon = greater(horizon - flight->start, 0) + 1e-6;
    double top_speed = vec3_length(arc->velocity) + vec3_length(arc->acceleration) * soon;
    if (left > top_speed * soon) return INFINITY;
    double duration = greater(lesser(flight->end, last) - flight->start, 0);
    if (arc_length(arc, duration) < left) return INFINITY;
    double time = flight->start + arc_time_at_length(arc, left, duration);
    return lesser(snapped_to_tick(world, time), flight->end);
}

static double expiry_of(const World *world, const Bullet *bullet) {
    return snapped_to_tick(world, bullet->birth + bullet->rules->values.lifetime);
}

/* The first deadline. It is right if it falls on this arc by `horizon`, and otherwise merely later
 * than that. Without an arc, those that go by distance are left out. */
static Deadline first_deadline(const World *world, const Bullet *bullet, const Flight *arc,
                               double horizon) {
    const CaromRules *rules = &bullet->rules->values;
    double last = expiry_of(world, bullet);
    Deadline first = {EVENT_LIFETIME, last};
    if (bullet_is_at_rest(bullet)) return first;
    horizon = lesser(horizon, last);
    if (arc && rules->max_distance != CAROM_NONE)
        keep_earlier(&first, EVENT_DISTANCE,
                     time_at_distance(world, arc, rules->max_distance, horizon, last));
    if (arc && !bullet->decayed)
        keep_earlier(&first, EVENT_DECAY,
                     time_at_distance(world, arc, rules->decay_distance, horizon, last));
    if (bullet->extras) {
        keep_earlier(&first, EVENT_REST, bullet->extras->rest_time);
        keep_earlier(&first, EVENT_REVIEW, bullet->extras->review_time);
    }
    return first;
}

static ContactSearch search_along(const StepContext *step, Bullet *bullet, const Flight *arc,
                                  Span span) {
    return (ContactSearch){
        .step = step,
        .bullet = bullet,
        .query = {arc->arc, span.begin - arc->start, span.end - arc->start, bullet_radius(bullet),
                  false},
        .start = arc->start,
        .distance = arc->distance,
        .proximity = bullet->rules->values.proximity,
    };
}

/* When a ball that is larger by `slack` first touches what stands still, on an arc that starts at
 * the span's beginning. The bullet itself touches no earlier. INFINITY if it does not. */
static double first_touch(const StepContext *step, Bullet *bullet, Arc arc, Span span,
                          double slack) {
    ContactSearch search =
        search_along(step, bullet, &(Flight){.arc = arc, .start = span.begin}, span);
    search.query.radius += slack + ARC_SKIN;
    search.query.any_touch = search.still = true;
    search_world(&search);
    return search.first.collider ? span.begin + search.first.at.time : INFINITY;
}

#define CORRIDOR_RADIUS 0.08
#define CORRIDOR_SECONDS 0.35

/* The arc starts at the span's beginning, and the bullet is within `slack` of it. Its difference
 * from the axis is no larger than at the ends, and its sag. */
static bool stays_in_corridor(const Corridor *corridor, const Arc *arc, Span span, double slack) {
    if (span.begin < corridor->start || span.end >= corridor->end) return false;
    const Arc *axis = &corridor->arc;
    double duration = span.end - span.begin;
    Vec3 first = vec3_sub(arc->origin, arc_position(axis, span.begin - corridor->start));
    Vec3 last =
        vec3_sub(arc_position(arc, duration), arc_position(axis, span.end - corridor->start));
    double sag =
        vec3_magnitude(vec3_sub(arc->acceleration, axis->acceleration)) * duration * duration / 4;
    double room = greater(CORRIDOR_RADIUS - slack - sag, 0);
    return greater(vec3_dot(first, first), vec3_dot(last, last)) < room * room;
}

/* A turn that goes on is a circle, whose acceleration turns too. */
static Arc expected_course(const Arc *arc, Vec3 steering) {
    double squared_rate =
        vec3_dot(steering, steering) / (vec3_dot(arc->velocity, arc->velocity) + 1);
    Vec3 later =
        vec3_add_scaled(arc->acceleration, arc->velocity, -squared_rate * CORRIDOR_SECONDS / 4);
    return (Arc){arc->origin, arc->velocity, later};
}

/* A homing bullet gets a new arc on every tick, so it cannot count down. But it needs no search
 * while it keeps within a corridor that one search has found to be free. */
static bool is_in_free_corridor(const StepContext *step, Bullet *bullet, const Path *path) {
    const double seconds_between_tries = 0.05;
    Span span = {path->stride.start, step->end};
    if (!bullet_is_homing(bullet) || bullet->extras->passages.count > 0 ||
        span.begin < step->begin || path->stride.end < span.end ||
        bullet->rules->values.detection == CAROM_DETECT_EVERY_TICK)
        return false;
    double slack;
    Arc arc = path_opening(path, span.end, &slack);
    Corridor *corridor = &bullet->extras->corridor;
    if (stays_in_corridor(corridor, &arc, span, slack)) return true;
    if (span.begin < corridor->next_try) return false;
    Span ahead = {span.begin, span.begin + CORRIDOR_SECONDS};
    Arc axis = expected_course(&arc, bullet->extras->homing.steering);
    double touch = first_touch(step, bullet, axis, ahead, CORRIDOR_RADIUS);
    *corridor = (Corridor){axis, ahead.begin, lesser(touch, ahead.end),
                           ahead.begin + seconds_between_tries};
    return stays_in_corridor(corridor, &arc, span, slack);
}

static bool is_motionless(const Arc *arc) {
    return vec3_is_zero(arc->velocity) && vec3_is_zero(arc->acceleration);
}

static bool is_free_through(const Bullet *bullet, double time) {
    return bullet->knows_free_time && time < bullet->free_until;
}

/* What the countdown foresaw is all that the bullet can meet of what stands still, unless that has
 * changed since. A new obstacle in its way would have voided the countdown. */
static void search_tick(ContactSearch *search, const Flight *arc, Span span) {
    const StepContext *step = search->step;
    Bullet *bullet = search->bullet;
    bool is_due =
        bullet->due <= step->tick && !(bullet_is_at_rest(bullet) && is_motionless(&arc->arc));
    Collider *foreseen =
        is_due && bullet->has_foresight ? collider_by_id(step->world, bullet->foreseen) : NULL;
    bool knows_all = foreseen && !step_sees_moving(step, foreseen) && !is_news_to(foreseen, bullet);
    search->still &= is_due && !knows_all && !is_free_through(bullet, span.end);
    if (search->still || search->moving) search_world(search);
    if (knows_all) search_foreseen(search, foreseen);
}

/* What a bullet may meet in this tick, as far as is plain without a search. */
typedef struct {
    bool still, moving;
} Hazards;

static bool event_on_arc(const StepContext *step, Bullet *bullet, const Path *path,
                         const Flight *arc, Hazards hazards, BulletEvent *event) {
    Span span = {greater(step->begin, arc->start), lesser(step->end, arc->end)};
    Deadline deadline = first_deadline(step->world, bullet, arc, span.end);
    bool meets_deadline = deadline.time <= span.end;
    if (meets_deadline) span.end = greater(deadline.time, span.begin);
    ContactSearch search = search_along(step, bullet, arc, span);
    search.still = hazards.still;
    search.moving = hazards.moving;
    /* What is left of its velocity as it comes to rest is rounding, and makes no contact. */
    bool is_resting = deadline.kind == EVENT_REST && deadline.time <= span.begin;
    if (!is_resting && bullet->motion != MOTION_STUCK) search_tick(&search, arc, span);

    double contact = search.first.collider ? search.first.at.time : INFINITY;
    /* One that is stuck to a mover is launched on every tick, and finds its volumes then. */
    bool may_cross = bullet->due <= step->tick && bullet->motion != MOTION_STUCK;
    double crossing = may_cross ? next_crossing(step, &search.query) : INFINITY;
    if (contact == INFINITY && crossing == INFINITY && !meets_deadline) return false;
    event->contact = crossing < contact ? (Contact){0} : search.first;
    event->kind = crossing < contact    ? EVENT_REVIEW
                  : contact == INFINITY ? deadline.kind
                  : search.is_fuse      ? EVENT_FUSE
                                        : EVENT_CONTACT;
    double elapsed = lesser(contact, crossing);
    event->state = path_state(path, arc, elapsed < INFINITY ? elapsed : search.query.end);
    event->state.time = clamp(arc->start + elapsed, span.begin, span.end);
    return true;
}

/* From `time` to the end of the tick. */
static bool event_on_path(const StepContext *step, Bullet *bullet, Path *path, double time,
                          Hazards hazards, BulletEvent *event) {
    for (;;) {
        path_seek(path, time);
        Flight arc = path_arc(path, time);
        if (event_on_arc(step, bullet, path, &arc, hazards, event)) return true;
        if (arc.end >= step->end) return false;
        time = arc.end;
    }
}

/* What the last launch found to be due at that very instant. */
static bool event_at_launch(const StepContext *step, const Bullet *bullet, BulletEvent *event) {
    const Extras *extras = bullet->extras;
    if (!extras && !bullet->misplaced) return false;
    Collider *in_the_way = extras ? collider_by_id(step->world, extras->before_muzzle) : NULL;
    if (!in_the_way && !bullet->misplaced && !bullet_is_leaving(bullet)) return false;
    *event = (BulletEvent){.kind = bullet->misplaced ? EVENT_VOLUME : EVENT_EXIT,
                           .state = flight_origin(&bullet->flight)};
    if (in_the_way) {
        event->kind = EVENT_CONTACT;
        event->contact = (Contact){in_the_way, extras->muzzle_contact};
    }
    return true;
}

/* For a homing bullet. It may answer yes in vain. */
static bool has_deadline_in_tick(const StepContext *step, const Bullet *bullet) {
    const CaromRules *rules = &bullet->rules->values;
    double first = lesser(bullet->extras->rest_time, bullet->extras->review_time);
    return rules->max_distance != CAROM_NONE ||
           lesser(first, (bullet->birth + rules->lifetime) * (1 - 0x1p-40)) <= step->end;
}

bool next_event(const StepContext *step, Bullet *bullet, BulletEvent *event) {
    bool is_near_mover = may_meet_mover(step, bullet);
    if (bullet->due > step->tick && !is_near_mover) return false;
    if (event_at_launch(step, bullet, event)) return true;
    double begin = greater(step->begin, bullet->flight.start);
    if (bullet->knows_free_time && !is_near_mover) {
        double expiry = expiry_of(step->world, bullet);
        event->kind = EVENT_LIFETIME;
        event->state.time = greater(expiry, begin);
        event->contact.collider = NULL;
        if (is_free_through(bullet, expiry) && expiry <= step->end) return true;
        begin = greater(begin, lesser(bullet->free_until, step->end) * (1 - 0x1p-40));
    }
    Path path;
    bullet_path(step, bullet, &path);
    Hazards hazards = {!is_in_free_corridor(step, bullet, &path), is_near_mover};
    bool is_quiet = !hazards.still && !hazards.moving && !has_volumes(step) &&
                    !has_deadline_in_tick(step, bullet);
    if (!is_quiet && event_on_path(step, bullet, &path, begin, hazards, event)) return true;

    /* Where no hook can ask for an earlier moment, the stride need not be integrated again. */
    if (path.stride.end == step->end && !step->keeps_order) {
        FlightState state = path_state_at(&path, step->end);
        flight_begin(&bullet->flight, &state, &path.forces);
    }
    return false;
}

/* The first tick whose test covers the moment `elapsed` after `start`. It compares just as that
 * test will, so rounding cannot make it late. */
static int64_t tick_holding(const World *world, double start, double elapsed) {
    int64_t tick = (int64_t)((start + elapsed) * world->tick_rate);
    while (world_time_at(world, tick) - start < elapsed) tick++;
    return tick;
}

/* Nothing that stands still happens to the bullet before that time. */
static void set_free_until(const World *world, Bullet *bullet, double time) {
    bullet->knows_free_time = true;
    bullet->free_until = time;
    bullet->due = tick_holding(world, 0, time);
}

/* Nor does anything at that time, but for the deadline that falls on it. */
static void set_free_through(const World *world, Bullet *bullet, double deadline) {
    set_free_until(world, bullet, deadline);
    bullet->free_until = nextafter(deadline, INFINITY);
}

/* Where the whole flight is one arc, one search finds its very contact. */
static void look_along_arc(const StepContext *step, Bullet *bullet, double now) {
    const World *world = step->world;
    const Flight *arc = &bullet->flight;
    double deadline = first_deadline(world, bullet, arc, INFINITY).time;
    Span span = {now, greater(deadline, now)};
    if (bullet_is_at_rest(bullet)) {
        bullet->due = tick_holding(world, 0, span.end);
        return;
    }
    ContactSearch search = search_along(step, bullet, arc, span);
    search.still = true;
    search_world(&search);
    const Contact *first = &search.first;
    if (first->collider) span.end = lesser(span.end, arc->start + first->at.time);
    double near_volume =
        has_volumes(step) ? first_near_volume(step, arc_from(&arc->arc, now - arc->start), span, 0)
                          : INFINITY;
    if (first->collider) {
        bullet->due = tick_holding(world, arc->start, first->at.time);
        bullet->has_foresight =
            near_volume == INFINITY || tick_holding(world, 0, near_volume) >= bullet->due;
        bullet->foreseen = first->collider->id;
        bullet->foreseen_triangle = first->at.triangle;
        if (!bullet->has_foresight) set_free_until(world, bullet, near_volume);
    } else if (near_volume < INFINITY) {
        set_free_until(world, bullet, near_volume);
    } else {
        set_free_through(world, bullet, deadline);
    }
}

/* The distance flown at which the bullet next has an event, or INFINITY. */
static double next_mark(const Bullet *bullet) {
    const CaromRules *rules = &bullet->rules->values;
    double mark = rules->max_distance == CAROM_NONE ? INFINITY : rules->max_distance;
    return bullet->decayed ? mark : lesser(mark, rules->decay_distance);
}

/* Deadlines that go by distance need the true arcs, so they are looked for only when near. */
static double deadline_in_stride(const World *world, const Bullet *bullet, const Path *path,
                                 double now) {
    const Flight *stride = &path->stride;
    double mark = next_mark(bullet);
    if (mark == INFINITY || stride->distance +
                                    arc_length(&stride->arc, stride->end - stride->start) +
                                    8 * STRIDE_SLACK <
                                mark)
        return first_deadline(world, bullet, NULL, stride->end).time;
    for (;;) {
        Flight arc = path_arc(path, now);
        double deadline = first_deadline(world, bullet, &arc, arc.end).time;
        if (deadline <= arc.end || arc.end >= stride->end) return deadline;
        now = arc.end;
    }
}

/* Whether the flight keeps away from all that is in the world, from the end of this stride until
 * `end`. A mark by distance would need the strides all the same. */
static bool has_left_for_good(World *world, const Bullet *bullet, const Path *path, double end) {
    if (next_mark(bullet) < INFINITY) return false;
    const CaromRules *rules = &bullet->rules->values;
    const Flight *stride = &path->stride;
    Vec3 position = arc_position(&stride->arc, stride->end - stride->start);
    Flight rest = {{position, path->end_velocity, vec3_splat(0)}, stride->end, stride->end, 0};
    Box ahead = box_padded(flight_bounds(&rest, &path->forces, (Span){rest.start, end}),
                           vec3_splat(rules->radius + rules->proximity));
    for (int kind = 0; kind < COLLIDER_KINDS; kind++)
        if (box_touches(ahead, box_tree_bounds(&world->colliders.trees[kind]))) return false;
    return true;
}

/* A stride at a time, so that a bullet which hits soon is never integrated far. */
static void look_along_strides(const StepContext *step, Bullet *bullet, Path *path, double now) {
    enum { STRIDES_PER_LOOK = 64 };
    for (int i = 0; i < STRIDES_PER_LOOK && flight_is_integrated(&path->stride); i++) {
        double deadline = deadline_in_stride(step->world, bullet, path, now), slack;
        Span span = {now, clamp(deadline, now, path->stride.end)};
        Arc outline = path_outline(path, now, &slack);
        double touch = lesser(first_touch(step, bullet, outline, span, slack),
                              first_near_volume(step, outline, span, slack));
        now = lesser(touch, span.end);
        if (touch < INFINITY) break;
        if (deadline <= path->stride.end ||
            has_left_for_good(step->world, bullet, path, deadline)) {
            set_free_through(step->world, bullet, deadline);
            return;
        }
        path_advance(path);
    }
    set_free_until(step->world, bullet, now);
}

void look_ahead(const StepContext *step, Bullet *bullet) {
    if (!bullet->needs_look || bullet->was_written || bullet_is_restless(step, bullet) ||
        (bullet->rules->values.detection == CAROM_DETECT_EVERY_TICK && !step->is_rehearsal))
        return;
    bullet_void_countdown(bullet);
    bullet->needs_look = false;
    Path path;
    bullet_path(step, bullet, &path);
    double now = greater(step->begin, path.stride.start);
    if (flight_is_integrated(&path.stride))
        look_along_strides(step, bullet, &path, now);
    else
        look_along_arc(step, bullet, now);
    bullet->unannounced =
        rules_report(bullet->rules, CAROM_EVENT_COUNTDOWN) && !bullet_is_at_rest(bullet);
}
