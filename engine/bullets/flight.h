/* The one flight function, which stepping, the countdown, prediction and aiming all use.
 *
 * A flight is a chain of arcs. Without drag the first lasts for ever. With drag each is one step
 * of an integration, whose lengths follow from the launch alone and not from the ticks, so that
 * whoever follows a flight, and whenever, finds the same positions. */
#pragma once

#include "geometry/arc.h"

typedef struct {
    Vec3 pull;   /* Gravity and steering. */
    double drag; /* The deceleration is drag * speed^2. */
} Forces;

typedef struct {
    Vec3 position, velocity;
    double distance; /* Flown so far. */
    double time;
} FlightState;

/* The arc that a flight is on. */
typedef struct {
    Arc arc;
    double start, end; /* World times. */
    double distance;   /* At `start`. */
} Flight;

Flight flight_from(const FlightState *state, const Forces *forces);

/* `elapsed` counts from the arc's start. */
FlightState flight_state(const Flight *flight, const Forces *forces, double elapsed);

/* A flight that is being followed from arc to arc. It remembers what each step of the integration
 * says about the next, which a bullet has no room for. */
typedef struct {
    Flight flight;
    Vec3 end_velocity; /* NaN until it is known. */
} Course;

static inline Course course_of(const Flight *flight) {
    return (Course){*flight, vec3_splat(NAN)};
}

void course_advance(Course *course, const Forces *forces);

/* Moves on to the arc that holds `time`. */
static inline void flight_catch_up(Flight *flight, const Forces *forces, double time) {
    if (flight->end > time) return;
    Course course = course_of(flight);
    while (course.flight.end <= time) course_advance(&course, forces);
    *flight = course.flight;
}

/* Holds the flight from `begin`, which is on the current arc, to `end`. */
Box flight_bounds(const Flight *flight, const Forces *forces, double begin, double end);
