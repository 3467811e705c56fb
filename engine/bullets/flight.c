#include "bullets/flight.h"

/* A step under drag lasts no longer than this, and takes at most this share of the speed. An arc
 * then stays within a millimetre of the true path. */
#define LONGEST_STEP (1.0 / 32)
#define LOSS_PER_STEP (1.0 / 64)

static Vec3 acceleration_at(const Forces *forces, Vec3 velocity) {
    return vec3_add_scaled(forces->pull, velocity, -forces->drag * vec3_length(velocity));
}

typedef struct {
    Vec3 velocity;          /* At the end. */
    Vec3 mean_acceleration; /* The constant one that ends at the same place. */
} DragStep;

/* The classical Runge-Kutta method. */
static DragStep drag_step(const Forces *forces, Vec3 velocity, double duration) {
    Vec3 first = acceleration_at(forces, velocity);
    Vec3 second = acceleration_at(forces, vec3_add_scaled(velocity, first, duration / 2));
    Vec3 third = acceleration_at(forces, vec3_add_scaled(velocity, second, duration / 2));
    Vec3 fourth = acceleration_at(forces, vec3_add_scaled(velocity, third, duration));
    Vec3 middle = vec3_add(second, third);
    Vec3 all = vec3_add_scaled(vec3_add(first, fourth), middle, 2);
    return (DragStep){vec3_add_scaled(velocity, all, duration / 6),
                      vec3_scale(vec3_add(first, middle), 1.0 / 3)};
}

/* A slow bullet is stepped as if at its terminal speed, which it may soon reach. */
static double step_duration(const Forces *forces, Vec3 velocity) {
    double loss_per_second = greater(forces->drag * vec3_length(velocity),
                                     sqrt(forces->drag * vec3_length(forces->pull)));
    return lesser(LOSS_PER_STEP / loss_per_second, LONGEST_STEP);
}

static Course course_under_drag(const FlightState *state, const Forces *forces) {
    double duration = step_duration(forces, state->velocity);
    double end = state->time + greater(duration, state->time * 0x1p-50);
    DragStep step = drag_step(forces, state->velocity, end - state->time);
    Arc arc = {state->position, state->velocity, step.mean_acceleration};
    return (Course){{arc, state->time, end, state->distance}, step.velocity};
}

Flight flight_from(const FlightState *state, const Forces *forces) {
    if (forces->drag > 0) return course_under_drag(state, forces).flight;
    return (Flight){
        {state->position, state->velocity, forces->pull}, state->time, INFINITY, state->distance};
}

FlightState flight_state(const Flight *flight, const Forces *forces, double elapsed) {
    const Arc *arc = &flight->arc;
    Vec3 velocity = flight->end == INFINITY ? arc_velocity(arc, elapsed)
                                            : drag_step(forces, arc->velocity, elapsed).velocity;
    return (FlightState){arc_position(arc, elapsed), velocity,
                         flight->distance + arc_length(arc, elapsed), flight->start + elapsed};
}

void course_advance(Course *course, const Forces *forces) {
    const Flight *flight = &course->flight;
    double duration = flight->end - flight->start;
    if (isnan(course->end_velocity.x))
        course->end_velocity = drag_step(forces, flight->arc.velocity, duration).velocity;
    FlightState state = {arc_position(&flight->arc, duration), course->end_velocity,
                         flight->distance + arc_length(&flight->arc, duration), flight->end};
    *course = course_under_drag(&state, forces);
}

Box flight_bounds(const Flight *flight, const Forces *forces, double begin, double end) {
    double from = greater(begin - flight->start, 0), to = greater(end - flight->start, from);
    if (end <= flight->end) return arc_bounds(&flight->arc, from, to);

    /* Drag only ever shortens what the velocity and the pull would each add. The padding covers
     * the difference between an arc's velocity and the true one. */
    Arc rest = arc_from(&flight->arc, from);
    double duration = to - from;
    Box coast = box_between(rest.origin, vec3_add_scaled(rest.origin, rest.velocity, duration));
    Vec3 fall = vec3_scale(forces->pull, duration * duration / 2);
    Box bounds = box_union(coast, box_shifted(coast, fall));
    double size = vec3_magnitude(box_size(coast)) + vec3_magnitude(fall);
    return box_padded(bounds, vec3_splat(size * LOSS_PER_STEP));
}
