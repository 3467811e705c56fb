/* What acts on a bullet in flight. */
#pragma once

#include "ballistics/curve.h"
#include "math/vec3.h"

typedef struct {
    Vec3 pull; /* Gravity and steering. */
    bool vary; /* Without it the rest is unset, and the pull is all there is. */
    Vec3 wind;
    double drag; /* The deceleration is this times the square of the speed through the air. */
    const Curve *curve; /* May be NULL. Adds its value at the Mach number, times `curve_scale`. */
    double curve_scale, mach_per_speed;
    double thrust, burn_end, max_speed;
    double review; /* The time at which the steering will change, if that is ahead. A stride ends
                      there. */
} Forces;

/* Thrust is one of these throughout a stride, so that the integration meets no jump in it. */
typedef enum { THRUST_OFF, THRUST_FULL, THRUST_HOLDING, THRUST_TOO_FAST } Throttle;

/* A speed within this share of max_speed has reached it. */
#define SPEED_BAND 1e-7

/* The drag coefficient at that speed through the air. */
static inline double drag_at(const Forces *forces, double speed) {
    if (!forces->curve) return forces->drag;
    return forces->drag +
           forces->curve_scale * curve_at(forces->curve, speed * forces->mach_per_speed);
}

static inline Throttle throttle_at(const Forces *forces, Vec3 velocity, double time) {
    if (forces->thrust == 0 || time >= forces->burn_end) return THRUST_OFF;
    double speed = vec3_length(velocity);
    if (speed < forces->max_speed * (1 - SPEED_BAND)) return THRUST_FULL;
    return speed > forces->max_speed * (1 + SPEED_BAND) ? THRUST_TOO_FAST : THRUST_HOLDING;
}

static inline Vec3 drag_on(const Forces *forces, Vec3 velocity) {
    Vec3 through_air = vec3_sub(velocity, forces->wind);
    double speed = vec3_length(through_air);
    return vec3_scale(through_air, -drag_at(forces, speed) * speed);
}

/* All but the drag. */
static inline Vec3 push_on(const Forces *forces, Throttle throttle, Vec3 velocity) {
    if (throttle == THRUST_OFF || throttle == THRUST_TOO_FAST) return forces->pull;
    Vec3 heading = vec3_scale(velocity, 1 / (vec3_length(velocity) + 1e-300));
    if (throttle == THRUST_FULL) return vec3_add_scaled(forces->pull, heading, forces->thrust);
    double to_hold = -vec3_dot(vec3_add(forces->pull, drag_on(forces, velocity)), heading);
    return vec3_add_scaled(forces->pull, heading, clamp(to_hold, 0, forces->thrust));
}

static inline Vec3 accelerate(const Forces *forces, Throttle throttle, Vec3 velocity) {
    return vec3_add(push_on(forces, throttle, velocity), drag_on(forces, velocity));
}

/* All that the forces do to a bullet in that state. */
static inline Vec3 forces_acceleration(const Forces *forces, Vec3 velocity, double time) {
    if (!forces->vary) return forces->pull;
    return accelerate(forces, throttle_at(forces, velocity, time), velocity);
}
