#include "bullets/launch.h"

#include <string.h>

#include "actors/actor.h"
#include "bullets/contact.h"
#include "bullets/immersion.h"
#include "bullets/piercing.h"
#include "bullets/sliding.h"
#include "math/elementary.h"
#include "world/valid.h"

static inline bool steers_each_tick(const Bullet *bullet) {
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

/* The target as the bullet sees it. Both parts are scaled by the bullet's speed, which spares the
 * steering of every tick all but two square roots. */
typedef struct {
    double ahead, squared_aside, squared_speed;
} Bearing;

/* A target inside the turning circle cannot be turned onto, and would be circled for ever. Once the
 * bullet has passed such a target it flies straight on, until the circle has room to spare. */
static bool flies_on(Homing *homing, Bearing bearing, double most, double size) {
    if (!homing->is_extending && bearing.ahead > 0) return false;
    double radius = bearing.squared_speed / most;
    double beside = sqrt(bearing.squared_aside / bearing.squared_speed) - radius;
    double from_center =
        sqrt(bearing.ahead * bearing.ahead / bearing.squared_speed + beside * beside);
    homing->is_extending =
        from_center < (homing->is_extending ? 1.1 * radius : 0.99 * radius - size / 2);
    return homing->is_extending;
}

/* One that was released at rest has no speed to keep, and gathers it towards the target. */
static Vec3 drawn_in(Vec3 velocity, Vec3 wanted, double most, double rate) {
    double closing = greater(vec3_dot(velocity, wanted), 0);
    Vec3 change = vec3_sub(vec3_scale(wanted, closing + most / rate), velocity);
    return vec3_scale(vec3_normalized(change), most);
}

/* The acceleration that turns the velocity towards the target over a tick and keeps its size. */
static Vec3 steering(const StepContext *step, Bullet *bullet, const FlightState *state) {
    Homing *homing = &bullet->extras->homing;
    double most = bullet->rules->values.homing, rate = step->world->tick_rate, size;
    Vec3 velocity = state->velocity;
    Vec3 offset = vec3_sub(target_position(step, homing, state->time, &size), state->position);
    double squared_distance = vec3_dot(offset, offset);
    if (squared_distance == 0) return vec3_splat(0);
    Vec3 axis = vec3_cross(velocity, offset);
    Bearing bearing = {vec3_dot(offset, velocity), vec3_dot(axis, axis),
                       vec3_dot(velocity, velocity)};
    if (homing->is_drawn_in || bearing.squared_speed < 1e-100)
        return drawn_in(velocity, vec3_normalized(offset), most, rate);
    if (flies_on(homing, bearing, most, size)) return vec3_splat(0);
    Vec3 onto = vec3_scale(offset, sqrt(bearing.squared_speed / squared_distance));
    Vec3 whole_turn = vec3_scale(vec3_sub(onto, velocity), rate);
    if (vec3_dot(whole_turn, whole_turn) <= most * most) return whole_turn;
    Vec3 aside = vec3_cross(axis, velocity);
    if (bearing.squared_aside <= 1e-18 * squared_distance * bearing.squared_speed)
        aside = vec3_perpendicular(velocity);
    double braking = most * most / (2 * rate * bearing.squared_speed);
    double sideways = greater(most * most - braking * braking * bearing.squared_speed, 0);
    return vec3_add_scaled(vec3_scale(velocity, -braking), aside,
                           sqrt(sideways / vec3_dot(aside, aside)));
}

/* In a turn the speed dips and recovers within each tick. Holding it at max_speed from moment to
 * moment would take many strides, so such a missile gets the one thrust that ends the tick there.
 */
static bool govern(Homing *homing, const Forces *forces, const FlightState *state) {
    double left = homing->review - state->time;
    if (!(left > 0) || forces->thrust == 0 ||
        vec3_length(state->velocity) < forces->max_speed - forces->thrust * left / 8)
        return false;
    Vec3 unpowered = accelerate(forces, THRUST_OFF, state->velocity);
    double speed = vec3_length(vec3_add_scaled(state->velocity, unpowered, left));
    homing->thrust = clamp((forces->max_speed - speed) / left, 0, forces->thrust);
    return homing->is_governed = true;
}

static void launch_with_extras(const StepContext *step, Bullet *bullet, FlightState *state,
                               Forces *forces) {
    Extras *extras = bullet->extras;
    Homing *homing = &extras->homing;
    extras->rest_time = extras->review_time = INFINITY;
    if (homing->target && !collider_by_id(step->world, homing->target)) *homing = (Homing){0};
    bool steers = bullet_is_homing(bullet);
    homing->steering = steers ? steering(step, bullet, state) : vec3_splat(0);
    homing->review = steers ? step->end : 0;
    homing->is_governed = false;
    bullet_forces(step, bullet, forces);
    if (steers && forces->vary && govern(homing, forces, state))
        bullet_forces(step, bullet, forces);
    if (bullet->motion != MOTION_FLYING || extras->support_count > 0)
        supports_constrain(step, bullet, state, forces);
    if (extras->passages.count > 0) passages_review(step, bullet, state, forces);
}

static unsigned digest_of(const FlightState *state, const Forces *forces) {
    Vec3 sum =
        vec3_add_scaled(vec3_add_scaled(state->position, state->velocity, 17), forces->pull, 31);
    if (forces->vary) sum = vec3_add_scaled(sum, forces->wind, 61);
    return (unsigned)(hash_scramble(bits_of(sum.x + 3 * sum.y + 7 * sum.z)) >> 45);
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
    bullet->launch_digest = digest_of(&state, &forces);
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
        if (vec3_magnitude(direction) < 0x1p-400) direction = vec3_scale(direction, 0x1p600);
        velocity = vec3_scale(vec3_normalized(direction),
                              rules->speed == 0 && rules->thrust > 0 ? 1e-9 : rules->speed);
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
    memset(&bullet->number, 0, sizeof *bullet - offsetof(Bullet, number));
    bullet->rules = rules;
    bullet->extras = NULL;
    bullet->number = number;
    bullet->owner = shot->owner ? ids_find(&step->world->ids, shot->owner) : NULL;
    bullet->birth = step->now;
    bullet->user = shot->user;
    bullet->decayed = rules->values.decay_distance == 0;
    FlightState state = {vec3_in(shot->position), muzzle_velocity(bullet, shot, random), 0,
                         step->now};
    bool needs_extras = shot->has_target || shot->ignore_count > 0;
    if (needs_extras && !take_extras(step, bullet, shot, state.velocity)) return false;
    if (shot->has_eye && !check_muzzle(step, bullet, vec3_in(shot->eye), &state.position))
        return false;
    bullet_launch(step, bullet, state);
    return true;
}
