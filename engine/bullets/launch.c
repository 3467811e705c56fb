#include "bullets/launch.h"

#include "bullets/passage.h"
#include "bullets/support.h"
#include "world/world.h"

static bool is_homing(const Bullet *bullet) {
    const Extras *extras = bullet->extras;
    return extras->has_target && bullet->rules->homing > 0 && bullet->decayed &&
           !bullet_is_at_rest(bullet);
}

static bool steers_each_tick(const Bullet *bullet) {
    bool is_carried =
        bullet->motion == MOTION_RESTING && !vec3_is_zero(bullet->flight.arc.velocity);
    return bullet->motion == MOTION_SLIDING || is_carried || is_homing(bullet);
}

bool bullet_is_restless(const Bullet *bullet) {
    if (!bullet->extras || bullet->motion == MOTION_STUCK) return false;
    return steers_each_tick(bullet) || is_inside_a_body(bullet, false) ||
           bullet->extras->before_muzzle.collider;
}

/* A passage through a still body keeps its own times, so that it does not depend on the ticks. */
void bullet_begin_tick(const Stage *stage, Bullet *bullet) {
    if (!bullet_is_restless(bullet)) return;
    if (steers_each_tick(bullet) || (!stage->frozen && is_inside_a_body(bullet, true)))
        bullet_relaunch(stage, bullet);
}

static Vec3 target_position(const Stage *stage, const Extras *extras, double time) {
    if (!extras->target || box_is_empty(extras->target->bounds)) return extras->target_point;
    Sighting sighting = stage_sight(stage, extras->target, time);
    return point_to_world(&sighting.placement, box_center(extras->target->bounds));
}

/* The acceleration that turns the velocity towards the target over a tick and keeps its size. */
static Vec3 steering(const Stage *stage, const Bullet *bullet, const FlightState *state) {
    const Extras *extras = bullet->extras;
    double speed = vec3_length(state->velocity), rate = stage->world->tick_rate;
    Vec3 wanted =
        vec3_normalized(vec3_sub(target_position(stage, extras, state->time), state->position));
    if (vec3_is_zero(wanted)) return wanted;

    /* One that was released at rest has no speed to keep, and gathers it towards the target. */
    if (extras->is_drawn_in || speed == 0) {
        double closing = greater(vec3_dot(state->velocity, wanted), 0);
        Vec3 change =
            vec3_sub(vec3_scale(wanted, closing + bullet->rules->homing / rate), state->velocity);
        return vec3_scale(vec3_normalized(change), bullet->rules->homing);
    }

    Vec3 heading = vec3_divide(state->velocity, speed), turn = vec3_sub(wanted, heading);
    double chord = bullet->rules->homing / (rate * speed); /* Of the unit circle, in one tick. */
    if (vec3_length(turn) > chord) {
        Vec3 aside = vec3_reject(wanted, heading);
        aside = vec3_length(aside) > 1e-9 ? vec3_normalized(aside) : vec3_perpendicular(heading);
        turn = vec3_add_scaled(vec3_scale(heading, -chord * chord / 2), aside,
                               chord * sqrt(greater(1 - chord * chord / 4, 0)));
    }
    return vec3_scale(turn, speed * rate);
}

static Forces forces_with_extras(const Stage *stage, Bullet *bullet, FlightState *state) {
    Extras *extras = bullet->extras;
    extras->rest_time = extras->review_time = INFINITY;
    if (extras->target && !extras->target->alive) extras->has_target = false;
    extras->steering = is_homing(bullet) ? steering(stage, bullet, state) : vec3_splat(0);
    Forces forces = bullet_forces(stage->world, bullet);
    supports_constrain(stage, bullet, state, &forces);
    passages_review(stage, bullet, state, &forces);
    return forces;
}

void bullet_launch(const Stage *stage, Bullet *bullet, FlightState state) {
    double squared_speed = vec3_dot(state.velocity, state.velocity);
    if (squared_speed > SPEED_LIMIT * SPEED_LIMIT)
        state.velocity = vec3_scale(state.velocity, SPEED_LIMIT / sqrt(squared_speed));
    Forces forces = bullet->extras ? forces_with_extras(stage, bullet, &state)
                                   : bullet_forces(stage->world, bullet);
    bullet->flight = flight_from(&state, &forces);
    bullet->due = 0;
    bullet->has_foresight = bullet->unannounced = false;
    if (!stage->frozen) report_bullet(stage->world, NEWS_LAUNCH, bullet, END_NOT_YET);
}

void bullet_relaunch(const Stage *stage, Bullet *bullet) {
    Forces forces = bullet_forces(stage->world, bullet);
    Flight *flight = &bullet->flight;
    flight_catch_up(flight, &forces, stage->begin);
    double time = greater(stage->begin, flight->start);
    FlightState state = flight_state(flight, &forces, time - flight->start);
    state.time = time;
    if (bullet_is_at_rest(bullet)) state.distance = flight->distance;
    bullet_launch(stage, bullet, state);
}

void bullet_arrive(Bullet *bullet, FlightState state) {
    if (bullet_is_at_rest(bullet)) state.distance = bullet->flight.distance;
    bullet->flight = flight_from(&state, &(Forces){0});
    bullet->due = 0;
    if (!bullet->extras) return;
    collider_release(bullet->extras->before_muzzle.collider);
    bullet->extras->before_muzzle.collider = NULL;
}
