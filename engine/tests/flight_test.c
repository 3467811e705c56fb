/* Integrated flights against an independent method: small steps of Runge and Kutta's. */
#include <stdlib.h>

#include "ballistics/flight.h"
#include "base/array.h"
#include "tests/check.h"
#include "tests/scatter.h"

/* A table with a cliff in it, as a designer might write one. */
static const CaromRow CLIFF[] = {{0, 0.15}, {1, 0.15}, {1.0005, 0.45}, {3, 0.25}};

static Curve *curves[3];

typedef struct {
    Forces forces;
    FlightState start;
} Shot;

/* In turn: plain drag, each table, thrust, and a throw that all but stops at its top. */
static Shot random_shot(Random *random, int number) {
    int kind = number % 6;
    Shot shot = {.forces = {.pull = vec3(0, -9.81, 0),
                            .vary = true,
                            .wind = scatter(random, number % 4 ? 12 : 0),
                            .burn_end = INFINITY,
                            .max_speed = INFINITY}};
    double speed = pow(10, random_between(random, 0.7, 3));
    Vec3 heading = vec3_normalized(scatter(random, 1));
    if (kind >= 1 && kind <= 3) {
        shot.forces.curve = curves[kind - 1];
        shot.forces.curve_scale = 6.8e-4 / random_between(random, 0.08, 0.6);
        shot.forces.mach_per_speed = 1 / 340.0;
        speed = random_between(random, 200, 1100);
    } else {
        shot.forces.drag = pow(10, random_between(random, -4, -1.3));
    }
    if (kind == 4) shot.forces.thrust = random_between(random, 1, 60);
    shot.start.velocity = vec3_scale(heading, speed);
    if (kind == 5)
        shot.start.velocity =
            vec3_add(vec3(0, random_between(random, 3, 15), 0), scatter(random, 0.01));
    return shot;
}

static Vec3 slope(const Forces *forces, Vec3 velocity) {
    Vec3 through_air = vec3_sub(velocity, forces->wind);
    double speed = vec3_length(through_air);
    Vec3 pushed = vec3_add_scaled(forces->pull, vec3_normalized(velocity), forces->thrust);
    return vec3_add_scaled(pushed, through_air, -drag_at(forces, speed) * speed);
}

static FlightState in_small_steps(const Shot *shot, double seconds, int steps) {
    FlightState state = shot->start;
    double h = seconds / steps;
    for (int step = 0; step < steps; step++) {
        Vec3 v = state.velocity, a = slope(&shot->forces, v);
        Vec3 b = slope(&shot->forces, vec3_add_scaled(v, a, h / 2));
        Vec3 c = slope(&shot->forces, vec3_add_scaled(v, b, h / 2));
        Vec3 d = slope(&shot->forces, vec3_add_scaled(v, c, h));
        Vec3 move = vec3_scale(vec3_add_scaled(v, vec3_add(vec3_add(a, b), c), h / 6), h);
        state.position = vec3_add(state.position, move);
        state.distance += vec3_length(move);
        state.velocity =
            vec3_add_scaled(v, vec3_add_scaled(vec3_add(a, d), vec3_add(b, c), 2), h / 6);
    }
    return state;
}

static Path path_of(const Shot *shot) {
    Flight flight = flight_from(&shot->start, &shot->forces);
    Path path;
    path_begin(&path, &flight, &shot->forces);
    return path;
}

static void flights_keep_within_a_tenth_of_a_millimetre(void) {
    Random random = {7};
    for (int number = 0; number < 120; number++) {
        Shot shot = random_shot(&random, number);
        double seconds = random_between(&random, 0.5, 3);
        Path path = path_of(&shot);
        FlightState flown = path_state_at(&path, seconds);
        FlightState expected =
            in_small_steps(&shot, seconds, shot.forces.curve == curves[2] ? 60000 : 10000);
        CHECK_NEAR(0, vec3_distance(expected.position, flown.position), 1e-4);
        CHECK_NEAR(0, vec3_distance(expected.velocity, flown.velocity), 3e-4);
        CHECK_NEAR(expected.distance, flown.distance, 5e-4);
    }
}

static bool sleeve_holds(Sleeve sleeve, Vec3 point) {
    Arc axis = {sleeve.from, vec3_sub(sleeve.to, sleeve.from), vec3_splat(0)};
    double begin = 0, end = 1;
    return arc_clip(&axis, box_padded((Box){point, point}, sleeve.reach), &begin, &end);
}

static void bounds_hold_what_has_not_been_integrated(void) {
    Random random = {8};
    for (int number = 0; number < 3000; number++) {
        Shot shot = random_shot(&random, number);
        shot.forces.burn_end = random_between(&random, 0, 4);
        shot.forces.max_speed = random_between(&random, 10, 500);
        Path path = path_of(&shot);
        path_seek(&path, random_between(&random, 0, 1));
        Flight known = path.stride;
        Span span = {known.start + pow(10, random_between(&random, -3, 0.5)), 0};
        span.end = span.begin + pow(10, random_between(&random, -2, 0.5));
        Box bounds = flight_bounds(&known, &shot.forces, span);
        Sleeve sleeve = flight_sleeve(&known, &shot.forces, span);
        for (int part = 0; part <= 8; part++) {
            Vec3 at =
                path_state_at(&path, span.begin + (span.end - span.begin) * part / 8).position;
            CHECK(box_holds(bounds, (Box){at, at}));
            CHECK(sleeve_holds(sleeve, at));
        }
    }
}

int main(void) {
    curves[0] = curve_new(G1_DRAG, LEAST_MACH_GAP);
    curves[1] = curve_new(G7_DRAG, LEAST_MACH_GAP);
    curves[2] = curve_new((CaromTable){CLIFF, COUNT_OF(CLIFF)}, LEAST_MACH_GAP);
    RUN(flights_keep_within_a_tenth_of_a_millimetre);
    RUN(bounds_hold_what_has_not_been_integrated);
    for (size_t i = 0; i < COUNT_OF(curves); i++) free(curves[i]);
    return report();
}
