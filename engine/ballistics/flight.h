/* The one flight function, which stepping, the countdown, prediction and aiming all use.
 *
 * Under a constant pull a flight is one arc, which lasts for ever. Under drag or thrust it is
 * integrated in strides, which are as long as accuracy allows and follow from the launch alone, not
 * from the ticks. So whoever follows a flight, and whenever, finds the same positions.
 *
 * The exact tests of contact take arcs, so each stride is cut into equal arcs that stay within
 * ARC_TOLERANCE of it. Those arcs are the bullet's true path. They are only worked out where
 * something is near, which is what makes a long flight cheap. */
#pragma once

#include "ballistics/forces.h"
#include "geometry/arc.h"

#define ARC_TOLERANCE 1e-5

/* No stride strays further than this from the one arc that a Flight keeps for it. */
#define STRIDE_SLACK 0.25

/* An arc that starts as a stride does and ends where it does strays by this times its twist. */
#define STRAY_PER_TWIST (4.0 / 27)

typedef struct {
    Vec3 position, velocity;
    double distance; /* Flown so far. */
    double time;
} FlightState;

/* An arc and the time that it covers: a whole flight, a stride, or a piece of one. Until the first
 * stride of a flight is worked out, its `end` equals its `start`. */
typedef struct {
    Arc arc;
    double start, end; /* World times. */
    double distance;   /* At `start`. */
} Flight;

static inline bool flight_is_integrated(const Flight *flight) {
    return flight->end != INFINITY;
}

static inline void flight_begin(Flight *flight, const FlightState *state, const Forces *forces) {
    bool varies = forces->vary && (forces->drag > 0 || forces->curve ||
                                   (forces->thrust > 0 && state->time < forces->burn_end));
    flight->arc.origin = state->position;
    flight->arc.velocity = state->velocity;
    flight->arc.acceleration = forces->pull;
    flight->start = state->time;
    flight->end = varies ? state->time : INFINITY;
    flight->distance = state->distance;
}

static inline Flight flight_from(const FlightState *state, const Forces *forces) {
    Flight flight;
    flight_begin(&flight, state, forces);
    return flight;
}

static inline FlightState flight_origin(const Flight *flight) {
    return (FlightState){flight->arc.origin, flight->arc.velocity, flight->distance, flight->start};
}

/* The state so long after the start of an arc. */
static inline FlightState arc_state(const Flight *arc, double elapsed) {
    return (FlightState){arc_position(&arc->arc, elapsed), arc_velocity(&arc->arc, elapsed),
                         arc->distance + arc_length(&arc->arc, elapsed), arc->start + elapsed};
}

/* A flight that is being followed, with all that is known of its present stride. */
typedef struct {
    Flight stride;
    /* The rest is set only while the stride is integrated. */
    Forces forces;
    Throttle throttle;
    Vec3 bend[4]; /* What the forces add to the position: terms in share^2 to share^5. */
    Vec3 end_velocity;
    double twist; /* A bound on the third derivative by share, over 6. */
} Path;

/* `forces` may be NULL for a flight that is not integrated. */
void path_begin(Path *path, const Flight *flight, const Forces *forces);

/* Moves on to the next stride. */
void path_advance(Path *path);

/* Moves on to the stride that holds `time`. */
static inline void path_seek(Path *path, double time) {
    while (path->stride.end <= time) path_advance(path);
}

/* The true arc at a time within the stride. */
Flight path_arc(const Path *path, double time);

/* The state so long after the start of one of the stride's true arcs. */
FlightState path_state(const Path *path, const Flight *arc, double elapsed);

/* Seeks the time, and gives the state then. */
FlightState path_state_at(Path *path, double time);

/* One arc from `time` to the end of an integrated stride. Its clock starts at `time`, and the true
 * arcs are never further from it than `*slack`. */
Arc path_outline(const Path *path, double time, double *slack);

/* The arc that begins just as the stride does. Until `time`, the true arcs are never further from
 * it than `*slack`. */
static inline Arc path_opening(const Path *path, double time, double *slack) {
    const Flight *stride = &path->stride;
    *slack = 0;
    if (!flight_is_integrated(stride)) return stride->arc;
    double duration = stride->end - stride->start, share = (time - stride->start) / duration;
    *slack = path->twist * share * share * share + ARC_TOLERANCE;
    return (Arc){stride->arc.origin, stride->arc.velocity,
                 vec3_scale(path->bend[0], 2 / (duration * duration))};
}

/* A box that slides along a segment. */
typedef struct {
    Vec3 from, to, reach;
} Sleeve;

/* Both hold an integrated flight during the span, without following it. The span begins no earlier
 * than the stride, and may lie long after it. The sleeve is the tighter for a short span. */
Box flight_bounds(const Flight *stride, const Forces *forces, Span span);
Sleeve flight_sleeve(const Flight *stride, const Forces *forces, Span span);
