#include "bullets/countdown.h"

#include "bullets/contact_search.h"
#include "bullets/incident.h"
#include "bullets/launch.h"
#include "world/world.h"

bool counts_down(const Bullet *bullet) {
    return bullet->rules->detection != DETECTION_EVERY_TICK && !bullet_is_restless(bullet);
}

/* The first tick whose test covers the moment `elapsed` after `start`. It compares just as that
 * test will, so rounding cannot make it late. */
static int64_t tick_holding(const World *world, double start, double elapsed) {
    int64_t tick = (int64_t)((start + elapsed) * world->tick_rate);
    while (world_time_at(world, tick) - start < elapsed) tick++;
    return tick;
}

static ContactSearch search_ahead(const Stage *stage, Bullet *bullet, ArcQuery query,
                                  double start) {
    ContactSearch search = {
        .stage = stage, .bullet = bullet, .query = query, .start = start, .still = true};
    search_world(&search);
    return search;
}

/* Without drag the whole flight is one arc, and one query finds its very contact. */
static int64_t look_along_arc(const Stage *stage, Bullet *bullet, double now) {
    const World *world = stage->world;
    const Flight *flight = &bullet->flight;
    double deadline = greater(first_deadline(world, bullet, flight, INFINITY).time, now);
    if (bullet_is_at_rest(bullet)) return tick_holding(world, 0, deadline);

    ArcQuery query = {flight->arc, greater(now - flight->start, 0), deadline - flight->start,
                      bullet->rules->radius, false};
    Contact first = search_ahead(stage, bullet, query, flight->start).first;
    bullet->has_foresight = true;
    bullet->foreseen = first.collider;
    bullet->foreseen_triangle = first.at.triangle;
    bullet->foreseen_at_edit = world->colliders.edit_count;
    return first.collider ? tick_holding(world, flight->start, first.at.time)
                          : tick_holding(world, 0, deadline);
}

/* Under drag, one query covers this many arcs, and one look this many queries. */
enum { ARCS_PER_QUERY = 16, QUERIES_PER_LOOK = 64 };

/* Consecutive arcs of a flight, the first of them cut to begin at the present. */
typedef struct {
    Arc arcs[ARCS_PER_QUERY];
    double times[ARCS_PER_QUERY + 1];
    int count;
    bool meets_deadline;
} Run;

static Run next_run(const World *world, const Bullet *bullet, Course *course, double begin) {
    const Flight *flight = &course->flight;
    Forces forces = bullet_forces(world, bullet);
    Run run = {.times = {begin}};
    while (run.count < ARCS_PER_QUERY && !run.meets_deadline) {
        double from = run.times[run.count];
        double deadline = first_deadline(world, bullet, flight, flight->end).time;
        run.meets_deadline = deadline <= flight->end;
        run.arcs[run.count++] = arc_from(&flight->arc, from - flight->start);
        run.times[run.count] = clamp(deadline, from, flight->end);
        course_advance(course, &forces);
    }
    return run;
}

static Vec3 run_position(const Run *run, double time) {
    int i = 0;
    while (i + 1 < run->count && run->times[i + 1] < time) i++;
    return arc_position(&run->arcs[i], time - run->times[i]);
}

/* The arc through the run's ends and its middle. */
static Arc fit_arc(const Run *run) {
    double duration = run->times[run->count] - run->times[0];
    if (run->count == 1 || duration < 1e-6) return run->arcs[0];
    Vec3 origin = run->arcs[0].origin;
    Vec3 half = vec3_sub(run_position(run, run->times[0] + duration / 2), origin);
    Vec3 whole = vec3_sub(run_position(run, run->times[run->count]), origin);
    return (Arc){origin, vec3_divide(vec3_sub(vec3_scale(half, 4), whole), duration),
                 vec3_scale(vec3_add_scaled(whole, half, -2), 4 / (duration * duration))};
}

/* At no moment is the run further than this from the fitted arc. */
static double misfit(const Run *run, const Arc *fit) {
    double worst = 0;
    for (int i = 0; i < run->count; i++) {
        const Arc *real = &run->arcs[i];
        Arc fitted = arc_from(fit, run->times[i] - run->times[0]);
        Arc gap = {vec3_sub(real->origin, fitted.origin), vec3_sub(real->velocity, fitted.velocity),
                   vec3_sub(real->acceleration, fitted.acceleration)};
        Box bounds = arc_bounds(&gap, 0, run->times[i + 1] - run->times[i]);
        worst = greater(worst, vec3_length(vec3_max(vec3_abs(bounds.min), vec3_abs(bounds.max))));
    }
    return worst;
}

/* Under drag, a ball that is larger by the misfit flies the fitted arcs, and touches no later. */
static double look_along_runs(const Stage *stage, Bullet *bullet, double now) {
    Forces forces = bullet_forces(stage->world, bullet);
    Course course = course_of(&bullet->flight);
    flight_catch_up(&course.flight, &forces, now);
    for (int i = 0; i < QUERIES_PER_LOOK; i++) {
        Run run = next_run(stage->world, bullet, &course, now);
        Arc fit = fit_arc(&run);
        double radius = bullet->rules->radius + misfit(&run, &fit) + ARC_SKIN;
        ArcQuery query = {fit, 0, run.times[run.count] - now, radius, true};
        Contact first = search_ahead(stage, bullet, query, now).first;
        if (first.collider) return now + first.at.time;
        now = run.times[run.count];
        if (run.meets_deadline) break;
    }
    return now;
}

void countdown_set(const Stage *stage, Bullet *bullet, double now) {
    now = greater(now, bullet->flight.start);
    bullet->due = bullet->flight.end == INFINITY
                      ? look_along_arc(stage, bullet, now)
                      : tick_holding(stage->world, 0, look_along_runs(stage, bullet, now));
    bullet->unannounced =
        rules_have_hook(bullet->rules, HOOK_PREDICT) && !bullet_is_at_rest(bullet);
}
