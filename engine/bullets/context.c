#include "bullets/context.h"

#include "bullets/events.h"
#include "math/elementary.h"

void step_go_to_tick(StepContext *step, int64_t tick) {
    step->tick = tick;
    step->begin = world_time_at(step->world, tick - 1);
    step->end = world_time_at(step->world, tick);
}

StepContext step_context(Bullets *bullets) {
    World *world = bullets->world;
    StepContext step = {.world = world,
                        .bullets = bullets,
                        .air = bullets->air,
                        .now = world->now,
                        .keeps_order = true,
                        .observer = bullets->observer,
                        .tally = &world->tally,
                        .hits = &world->hits,
                        .out_of_memory = &world->out_of_memory,
                        .records = &bullets->records};
    step_go_to_tick(&step, world->tick + 1);
    return step;
}

void step_book_to(StepContext *step, Ledger *ledger) {
    step->tally = &ledger->tally;
    step->hits = &ledger->hits;
    step->out_of_memory = &ledger->out_of_memory;
}

StepContext rehearsal_context(Bullets *bullets, Ledger *ledger) {
    StepContext step = step_context(bullets);
    step.air.wind = bullets->next_wind;
    step.is_rehearsal = true;
    step.keeps_order = false;
    step.observer = NULL;
    step_book_to(&step, ledger);
    return step;
}

const Stance *step_sight_changing(const StepContext *step, const Collider *collider, double time,
                                  Stance *room) {
    *room = collider->stance;
    if (step->is_rehearsal || !step->world->handling_events) {
        room->pose = collider->pose;
        room->shape = collider->shape;
        if (step->is_rehearsal) room->movement = (Movement){0};
    } else if (collider->moving) {
        Movement *movement = &room->movement;
        room->pose = pose_after(&room->pose, movement, time - step->begin);
        movement->velocity =
            vec3_add_scaled(movement->velocity, movement->acceleration, time - step->begin);
    }
    return room;
}

Extras *bullet_extras(const StepContext *step, Bullet *bullet) {
    if (!bullet->extras) bullet->extras = extras_new();
    *step->out_of_memory |= !bullet->extras;
    return bullet->extras;
}

static void add_air(const StepContext *step, const Bullet *bullet, Forces *forces) {
    const double kg_per_square_metre = 703.0696; /* One pound to the square inch. */
    const Rules *rules = bullet->rules;
    double coefficient = rules->values.ballistic_coefficient;
    if (!bullet->extras || !bullet->extras->medium.liquid) forces->wind = step->air.wind;
    forces->drag += rules->values.drag;
    if (coefficient == CAROM_NONE) return;
    forces->curve = rules->drag_curve;
    forces->curve_scale = step->air.density * PI / (8 * kg_per_square_metre * coefficient);
    forces->mach_per_speed = 1 / step->air.sound_speed;
}

static double or_infinity(double rule) {
    return rule == CAROM_NONE ? INFINITY : rule;
}

static void follow_steering(const Homing *homing, Forces *forces) {
    forces->review = homing->review;
    if (!homing->is_governed) return;
    forces->thrust = homing->thrust;
    forces->max_speed = INFINITY;
}

void bullet_forces(const StepContext *step, const Bullet *bullet, Forces *forces) {
    const CaromRules *rules = &bullet->rules->values;
    const Extras *extras = bullet->extras;
    double weight = bullet->decayed ? rules->gravity_scale : 0;
    if (extras) weight *= extras->medium.gravity_scale;
    Vec3 pull = vec3_scale(step->world->gravity, weight);
    forces->pull = vec3_add(pull, extras ? extras->homing.steering : vec3_splat(0));
    forces->vary = bullet->rules->needs_integration || (extras && extras->medium.drag > 0);
    if (!forces->vary) return;
    *forces = (Forces){.pull = forces->pull,
                       .vary = true,
                       .drag = extras ? extras->medium.drag : 0,
                       .thrust = rules->thrust,
                       .burn_end = bullet->birth + or_infinity(rules->burn_time),
                       .max_speed = or_infinity(rules->max_speed)};
    if (bullet->decayed) add_air(step, bullet, forces);
    if (extras && extras->homing.review > 0) follow_steering(&extras->homing, forces);
}

/* The bullet keeps the stride, so that no earlier one is integrated again. */
static void path_until(const StepContext *step, Bullet *bullet, Path *path, double time) {
    Forces forces;
    bullet_forces(step, bullet, &forces);
    path_begin(path, &bullet->flight, &forces);
    path_seek(path, time);
    bullet->flight = path->stride;
}

void bullet_path(const StepContext *step, Bullet *bullet, Path *path) {
    if (flight_is_integrated(&bullet->flight))
        path_until(step, bullet, path, step->begin);
    else
        path->stride = bullet->flight;
}

FlightState bullet_state(const StepContext *step, Bullet *bullet, double time) {
    if (time <= bullet->flight.start) return flight_origin(&bullet->flight);
    if (!flight_is_integrated(&bullet->flight)) {
        FlightState state = arc_state(&bullet->flight, time - bullet->flight.start);
        if (bullet_is_at_rest(bullet)) state.distance = bullet->flight.distance;
        state.time = time;
        return state;
    }
    Path path;
    path_until(step, bullet, &path, nextafter(step->begin, 0));
    return path_state_at(&path, time);
}

CaromBulletInfo bullet_info(const Bullet *bullet, const FlightState *state) {
    CaromBulletInfo info = {.id = bullet->id,
                            .number = bullet->number,
                            .projectile = bullet->rules->projectile,
                            .position = vec3_out(state->position),
                            .velocity = vec3_out(state->velocity),
                            .age = state->time - bullet->birth,
                            .distance = state->distance,
                            .radius = bullet_radius(bullet),
                            .penetration = bullet_penetration(bullet),
                            .bounces = bullet->bounces,
                            .queries = bullet->queries,
                            .owner = bullet->owner ? bullet->owner->id : 0,
                            .user = bullet->user,
                            .rules_user = bullet->rules->values.user};
    const Homing *homing = bullet->extras ? &bullet->extras->homing : NULL;
    if (!homing || !homing->has_target) return info;
    info.has_target = !homing->target || collider_by_id(bullet->rules->world, homing->target);
    info.target = info.has_target ? homing->target : 0;
    info.target_point = vec3_out(homing->point);
    return info;
}

void bullets_free(Bullets *bullets) {
    if (bullets->observer) bullets->observer->destroy(bullets->observer);
    pool_free(&bullets->pool);
    for (size_t i = 0; i < bullets->projectiles.count; i++)
        release(bullets->projectiles.items[i].rules);
    ARRAY_FREE(&bullets->projectiles);
    release(bullets->materials);
    records_clear(&bullets->records);
    ARRAY_FREE(&bullets->records);
    ARRAY_FREE(&bullets->queue.heap);
    ARRAY_FREE(&bullets->queue.places);
    ARRAY_FREE(&bullets->postponed);
    ARRAY_FREE(&bullets->unreported);
    free(bullets->mover_map);
}
