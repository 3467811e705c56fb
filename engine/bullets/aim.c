#include "bullets/aim.h"

#include "bullets/flight.h"
#include "math/elementary.h"
#include "world/world.h"

/* A flight under drag is followed for at most this many arcs, which is some minutes. */
enum { MOST_ARCS = 10000 };

/* The problem in its own plane: the shooter at the origin, X level and towards the target, Y up. */
typedef struct {
    const Rules *rules;
    Forces forces;
    Vec3 sight; /* Unit, at the target. */
    double distance;
} Problem;

static Flight flight_after_decay(const Problem *problem, Vec3 direction) {
    double speed = problem->rules->speed, straight = problem->rules->decay_distance;
    FlightState state = {vec3_scale(direction, straight), vec3_scale(direction, speed), straight,
                         straight / speed};
    return flight_from(&state, &problem->forces);
}

/* Where the flight falls through the plane at `base` that faces `normal`. Its time is INFINITY
 * if it never does, and its position then as far as it was followed. */
static FlightState fall_through(const Problem *problem, Vec3 direction, Vec3 base, Vec3 normal) {
    Flight start = flight_after_decay(problem, direction);
    Course course = course_of(&start);
    const Flight *flight = &course.flight;
    for (int arcs = 0; arcs < MOST_ARCS; arcs++) {
        Quadratic height = arc_along(&flight->arc, base, normal);
        double time = quadratic_falls_through(height, 0);
        if (height.value <= 0 && height.rate < 0) time = 0;
        if (time >= 0 && time <= flight->end - flight->start)
            return flight_state(flight, &problem->forces, time);
        if (flight->end == INFINITY) break;
        course_advance(&course, &problem->forces);
    }
    return (FlightState){.position = flight->arc.origin, .time = INFINITY};
}

static Vec3 elevated(double angle_deg) {
    return vec3(cos_deg(angle_deg), sin_deg(angle_deg), 0);
}

static FlightState return_to_sight(const Problem *problem, double angle_deg) {
    Vec3 above = vec3(-problem->sight.y, problem->sight.x, 0);
    return fall_through(problem, elevated(angle_deg), vec3_splat(0), above);
}

/* How far beyond the target a shot comes back to the line of sight. From that line up to the
 * vertical, this rises to one peak and falls again. */
static double overshoot(const Problem *problem, double angle_deg) {
    return vec3_dot(return_to_sight(problem, angle_deg).position, problem->sight) -
           problem->distance;
}

/* A golden-section search for the peak, which stops at any angle that overshoots. */
static double far_enough_angle(const Problem *problem, double low, double high) {
    const double share = 0.3819660112501051;
    double best = low + share * (high - low), best_overshoot = overshoot(problem, best);
    while (best_overshoot < 0 && high - low > 1e-7) {
        bool tries_above = high - best > best - low;
        double angle = best + share * ((tries_above ? high : low) - best);
        double tried = overshoot(problem, angle);
        if (tried > best_overshoot) {
            *(tries_above ? &low : &high) = best;
            best = angle;
            best_overshoot = tried;
        } else {
            *(tries_above ? &high : &low) = angle;
        }
    }
    return best_overshoot >= -1e-9 * problem->distance ? best : NAN;
}

/* One way to the target. It arrives at INFINITY if it is none. */
typedef struct {
    Vec3 direction;
    FlightState arrival;
} Way;

typedef struct {
    Way low, high;
} Ways;

#define NO_WAY ((Way){.arrival.time = INFINITY})

/* The Illinois method: false position, halving the weight of an end that stays put. */
static Way way_between(const Problem *problem, double short_angle, double far_angle) {
    double angle = far_angle, miss = overshoot(problem, angle);
    double other = short_angle, other_miss = -problem->distance;
    for (int round = 0; round < 100 && fabs(miss) > 1e-12 * problem->distance; round++) {
        double next = angle - miss * (angle - other) / (miss - other_miss);
        if (next == angle || (miss < 0 && other_miss < 0)) break;
        double next_miss = overshoot(problem, next);
        if ((next_miss < 0) == (miss < 0)) {
            other_miss /= 2;
        } else {
            other = angle;
            other_miss = miss;
        }
        angle = next;
        miss = next_miss;
    }
    return (Way){elevated(angle), return_to_sight(problem, angle)};
}

/* For a shot that stays on the line of sight, heading along it as it arrives or coming back. */
static Way along_sight(const Problem *problem, Vec3 direction, bool comes_back) {
    Vec3 target = vec3_scale(problem->sight, problem->distance);
    Vec3 facing = comes_back ? problem->sight : vec3_negate(problem->sight);
    FlightState arrival = fall_through(problem, direction, target, facing);
    bool is_there = vec3_distance(arrival.position, target) <= 1e-6 * (1 + problem->distance);
    return is_there ? (Way){direction, arrival} : NO_WAY;
}

static Ways solve_upright(const Problem *problem) {
    return (Ways){along_sight(problem, problem->sight, false),
                  along_sight(problem, vec3(0, 1, 0), problem->sight.y > 0)};
}

static Ways solve(const Problem *problem) {
    if (vec3_is_zero(problem->forces.pull))
        return (Ways){along_sight(problem, problem->sight, false), NO_WAY};
    if (problem->sight.x < 1e-9) return solve_upright(problem);
    double sight_deg = atan2_deg(problem->sight.y, problem->sight.x);
    double far_angle = far_enough_angle(problem, sight_deg, 90);
    if (isnan(far_angle)) return (Ways){NO_WAY, NO_WAY};
    return (Ways){way_between(problem, sight_deg, far_angle), way_between(problem, 90, far_angle)};
}

static bool arrives_in_time(const Rules *rules, FlightState arrival) {
    return arrival.time <= rules->lifetime &&
           (rules->max_distance == RULE_NONE || arrival.distance <= rules->max_distance);
}

bool world_aim(const World *world, const Rules *rules, Vec3 from, Vec3 target, Aim *aim) {
    if (rules->speed == 0) return false;
    Vec3 pull = vec3_scale(world->gravity, rules->gravity_scale), offset = vec3_sub(target, from);
    Vec3 up = vec3_normalized(vec3_negate(pull)), across = vec3_reject(offset, up);
    Problem problem = {
        .rules = rules,
        .forces = {vec3(0, -vec3_length(pull), 0), rules->drag},
        .sight = vec3_normalized(vec3(vec3_length(across), vec3_dot(offset, up), 0)),
        .distance = vec3_length(offset),
    };
    Ways ways = solve(&problem);
    if (problem.distance <= rules->decay_distance)
        ways.low = (Way){problem.sight,
                         {.distance = problem.distance, .time = problem.distance / rules->speed}};
    if (ways.high.arrival.time == INFINITY) ways.high = ways.low;

    across = vec3_normalized(across);
    Vec3 low = ways.low.direction, high = ways.high.direction;
    *aim = (Aim){vec3_add_scaled(vec3_scale(across, low.x), up, low.y),
                 vec3_add_scaled(vec3_scale(across, high.x), up, high.y)};
    return arrives_in_time(rules, ways.low.arrival);
}
