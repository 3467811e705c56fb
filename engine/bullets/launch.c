#include "bullets/launch.h"

#include <string.h>

#include "actors/actor.h"
#include "bullets/contact.h"
#include "bullets/immersion.h"
#include "bullets/piercing.h"
#include "bullets/sliding.h"
#include "math/elementary.h"
#include "world/valid.h"

static bool steers_each_tick(const Bullet *bullet) {
    bool is_carried =
        bullet->motion == MOTION_RESTING && !vec3_is_zero(bullet->flight.arc.velocity);
    bool slides = bullet->motion == MOTION_SLIDING && !bullet->extras->slides_steadily;
    return slides || is_carried || bullet_is_homing(bullet);
}

bool bullet_is_restless(const StepContext *step, const Bullet *bullet) {
    if (bullet->misplaced) return true;
    if (!bullet->extras || bullet->motion == MOTION_STUCK) return false;
    return steers_each_tick(bullet) || is_inside_a_body(step, bullet, false) ||
           bullet_is_leaving(bullet) || bullet->extras->before_muzzle;
}

/* A passage through a still body keeps its own times, so that it does not depend on the ticks. */
void bullet_begin_tick(const StepContext *step, Bullet *bullet) {
    if (!bullet->extras || bullet->motion == MOTION_STUCK) return;
    if (steers_each_tick(bullet) || is_inside_a_body(step, bullet, true))
        bullet_relaunch(step, bullet);
}

/* Where the target is, and how near its centre counts as a hit. */
static Vec3 target_position(const StepContext *step, const Homing *homing, double time,
                            double *size) {
    const Collider *target = collider_by_id(step->world, homing->target);
    *size = 0;
    if (!target || box_is_empty(target->shape->bounds)) return homing->point;
    Stance room;
    const Stance *stance = step_sight(step, target, time, &room);
    const Actor *actor = as_actor(target);
    if (actor) *size = actor->def.radius;
    if (actor) return actor_capsule(actor, stance->pose.position).center;
    return point_to_world(&stance->pose, box_center(stance->shape->bounds));
}

/* A target inside the turning circle cannot be turned onto, and would be circled for ever. Once the
 * bullet has passed such a target it flies straight on, until the circle has room to spare. */
static bool flies_on(Homing *homing, Vec3 offset, Vec3 heading, double turning_radius,
                     double size) {
    double ahead = vec3_dot(offset, heading), aside = vec3_length(vec3_reject(offset, heading));
    double from_center = sqrt(ahead * ahead + (aside - turning_radius) * (aside - turning_radius));
    if (homing->is_extending)
        homing->is_extending = from_center < 1.1 * turning_radius;
    else
        homing->is_extending = ahead <= 0 && from_center < 0.99 * turning_radius - size / 2;
    return homing->is_extending;
}

/* The acceleration that turns the velocity towards the target over a tick and keeps its size. */
static Vec3 steering(const StepContext *step, Bullet *bullet, const FlightState *state) {
    Homing *homing = &bullet->extras->homing;
    double speed = vec3_length(state->velocity), rate = step->world->tick_rate;
    double most = bullet->rules->values.homing, size;
    Vec3 offset = vec3_sub(target_position(step, homing, state->time, &size), state->position);
    Vec3 wanted = vec3_normalized(offset);
    if (vec3_is_zero(wanted)) return wanted;
    /* One that was released at rest has no speed to keep, and gathers it towards the target. */
    if (homing->is_drawn_in || speed == 0) {
        double closing = greater(vec3_dot(state->velocity, wanted), 0);
        Vec3 change = vec3_sub(vec3_scale(wanted, closing + most / rate), state->velocity);
        return vec3_scale(vec3_normalized(change), most);
    }
    Vec3 heading = vec3_divide(state->velocity, speed), turn = vec3_sub(wanted, heading);
    if (flies_on(homing, offset, heading, speed * speed / most, size)) return vec3_splat(0);
    double chord = most / (rate * speed); /* Of the unit circle, in one tick. */
    if (vec3_length(turn) > chord) {
        Vec3 aside = vec3_reject(wanted, heading);
        aside = vec3_length(aside) > 1e-9 ? vec3_normalized(aside) : vec3_perpendicular(heading);
        turn = vec3_add_scaled(vec3_scale(heading, -chord * chord / 2), aside,
                               chord * sqrt(greater(1 - chord * chord / 4, 0)));
    }
    return vec3_scale(turn, speed * rate);
}

static void launch_with_extras(const StepContext *step, Bullet *bullet, FlightState *state,
                               Forces *forces) {
    Extras *extras = bullet->extras;
    Homing *homing = &extras->homing;
    extras->rest_time = extras->review_time = INFINITY;
    if (homing->target && !collider_by_id(step->world, homing->target)) *homing = (Homing){0};
    homing->steering = bullet_is_homing(bullet) ? steering(step, bullet, state) : vec3_splat(0);
    bullet_forces(step, bullet, forces);
    supports_constrain(step, bullet, state, forces);
    passages_review(step, bullet, state, forces);
}

void bullet_launch(const StepContext *step, Bullet *bullet, FlightState state) {
    double squared_speed = vec3_dot(state.velocity, state.velocity);
    if (squared_speed > SPEED_LIMIT * SPEED_LIMIT)
        state.velocity = vec3_scale(state.velocity, SPEED_LIMIT / sqrt(squared_speed));
    Forces forces;
    if (bullet->extras)
        launch_with_extras(step, bullet, &state, &forces);
    else
        bullet_forces(step, bullet, &forces);
    flight_begin(&bullet->flight, &state, &forces);
    bullet->misplaced = is_misplaced(step, bullet, state.position);
    bullet->edits_at_launch = step->world->colliders.edit_count;
    bullet_void_countdown(bullet);
    if (step->observer && step->observer->launch)
        step->observer->launch(step->observer, bullet, &forces);
}

void bullet_relaunch(const StepContext *step, Bullet *bullet) {
    bullet_launch(step, bullet, bullet_state(step, bullet, step->begin));
}

void bullet_arrive(Bullet *bullet, FlightState state) {
    if (bullet_is_at_rest(bullet)) state.distance = bullet->flight.distance;
    bullet->flight = (Flight){
        {state.position, state.velocity, vec3_splat(0)}, state.time, INFINITY, state.distance};
    bullet->due = 0;
    if (bullet->extras) bullet->extras->before_muzzle = 0;
}

/* Even over the cone's solid angle, in which the cosine of the angle to the axis is uniform. */
static Vec3 spread(Random *random, Vec3 velocity, double spread_deg) {
    double drop = random_between(random, 0, 1 - cos_deg(spread_deg));
    double around = random_between(random, 0, 360);
    Vec3 side = vec3_perpendicular(velocity);
    Vec3 aside = vec3_add_scaled(vec3_scale(side, vec3_length(velocity) * cos_deg(around)),
                                 vec3_cross(velocity, side), sin_deg(around));
    return vec3_add_scaled(vec3_scale(velocity, 1 - drop), aside, sqrt(drop * (2 - drop)));
}

/* Thrust acts along the velocity, so a rocket that starts at rest is given a trace of one. */
static Vec3 muzzle_velocity(const Bullet *bullet, const CaromShot *shot, Random *random) {
    const CaromRules *rules = &bullet->rules->values;
    Vec3 velocity = vec3_in(shot->velocity);
    if (!shot->has_velocity) {
        Vec3 direction = vec3_in(shot->direction);
        direction = vec3_normalized(vec3_divide(direction, vec3_magnitude(direction)));
        velocity =
            vec3_scale(direction, rules->speed == 0 && rules->thrust > 0 ? 1e-9 : rules->speed);
    }
    if (random && rules->spread_deg > 0) velocity = spread(random, velocity, rules->spread_deg);
    if (!bullet->owner || rules->inherit_velocity == 0) return velocity;
    return vec3_add_scaled(velocity, as_actor(bullet->owner)->gait.velocity,
                           rules->inherit_velocity);
}

/* Moves the muzzle back to whatever stands between it and the eye. */
static bool check_muzzle(const StepContext *step, Bullet *bullet, Vec3 eye, Vec3 *muzzle) {
    StepContext instant = *step;
    instant.is_rehearsal = true;
    Arc line = {eye, vec3_sub(*muzzle, eye), vec3_splat(0)};
    ContactSearch search = {.step = &instant,
                            .bullet = bullet,
                            .query = {line, 0, 1, bullet_radius(bullet), false},
                            .still = true,
                            .spares_owner = true};
    search_world(&search);
    if (!search.first.collider) return true;
    if (!bullet_extras(step, bullet)) return false;
    *muzzle = arc_position(&line, search.first.at.time);
    bullet->extras->before_muzzle = search.first.collider->id;
    bullet->extras->muzzle_contact = search.first.at;
    return true;
}

static bool take_extras(const StepContext *step, Bullet *bullet, const CaromShot *shot,
                        Vec3 velocity) {
    Extras *extras = bullet_extras(step, bullet);
    if (!extras || !ARRAY_RESERVE(&extras->ignored, shot->ignore_count)) return false;
    while (extras->ignored.count < shot->ignore_count) {
        extras->ignored.items[extras->ignored.count] = shot->ignore[extras->ignored.count];
        extras->ignored.count++;
    }
    if (shot->has_target)
        extras->homing =
            (Homing){.has_target = true,
                     .is_drawn_in = vec3_is_zero(velocity),
                     .target = shot->target,
                     .point = shot->target ? vec3_splat(0) : vec3_in(shot->target_point)};
    return true;
}

bool bullet_begin(const StepContext *step, Bullet *bullet, uint64_t number, Rules *rules,
                  const CaromShot *shot, Random *random) {
    *bullet = (Bullet){.id = bullet->id,
                       .number = number,
                       .rules = rules,
                       .owner = shot->owner ? ids_find(&step->world->ids, shot->owner) : NULL,
                       .birth = step->now,
                       .user = shot->user,
                       .decayed = rules->values.decay_distance == 0};
    FlightState state = {vec3_in(shot->position), muzzle_velocity(bullet, shot, random), 0,
                         step->now};
    bool needs_extras = shot->has_target || shot->ignore_count > 0;
    if (needs_extras && !take_extras(step, bullet, shot, state.velocity)) return false;
    if (shot->has_eye && !check_muzzle(step, bullet, vec3_in(shot->eye), &state.position))
        return false;
    bullet_launch(step, bullet, state);
    return true;
}
