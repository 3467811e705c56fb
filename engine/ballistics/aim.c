/* Bullets that are fired in every direction at once form a closed surface, their front, which
 * grows and sinks as they fly. The target is hit at those times when it lies on the front: first as
 * the front passes over it, which is the low arc, and again as the front falls back past it, which
 * is the high one.
 *
 * So this looks for the times at which the target's height above the front is zero. At each time
 * that it tries, it turns a direction until that bullet is the one nearest the target. Nothing in
 * that assumes a plane, so wind, thrust and leading need no case of their own. */
#include "ballistics/aim.h"

/* No flight is followed for longer than this, in seconds. */
#define LONGEST_FLIGHT 1e3

typedef struct {
    Forces before_decay, after_decay;
    double speed, decay_distance;
    Vec3 target, target_velocity; /* From the muzzle. */
    double tolerance;
    double turn; /* The small angle, in radians, by which slopes are measured. */
} Problem;

/* The state at the decay distance, or at `time` if that comes first. */
static FlightState fly_until_decay(const Problem *problem, FlightState start, double time) {
    Flight flight = flight_from(&start, &problem->before_decay);
    Path path;
    path_begin(&path, &flight, &problem->before_decay);
    for (double at = 0;;) {
        path_seek(&path, at);
        Flight arc = path_arc(&path, at);
        double duration = lesser(arc.end, time) - arc.start;
        double left = problem->decay_distance - arc.distance;
        if (arc_length(&arc.arc, duration) >= left)
            return path_state(&path, &arc, arc_time_at_length(&arc.arc, left, duration));
        if (arc.end >= time) return path_state(&path, &arc, duration);
        at = arc.end;
    }
}

static FlightState fly(const Problem *problem, Vec3 direction, double time) {
    FlightState state = {.velocity = vec3_scale(direction, problem->speed)};
    if (problem->decay_distance > 0) state = fly_until_decay(problem, state, time);
    Flight flight = flight_from(&state, &problem->after_decay);
    Path path;
    path_begin(&path, &flight, &problem->after_decay);
    return path_state_at(&path, time);
}

/* The bullet that is nearest the target at one time. */
typedef struct {
    double time;
    Vec3 direction;
    FlightState state;
    double height; /* Of the target above the front: negative inside it. */
    double rate;   /* At which the height changes. */
    double miss;
} Trial;

/* One round of Gauss and Newton's method, made exact for a front that is a sphere. Returns the next
 * direction to try. */
static Vec3 measure(const Problem *problem, Trial *trial) {
    Vec3 target = vec3_add_scaled(problem->target, problem->target_velocity, trial->time);
    trial->state = fly(problem, trial->direction, trial->time);
    Vec3 offset = vec3_sub(target, trial->state.position);
    Vec3 sides[2] = {vec3_perpendicular(trial->direction)}, slopes[2];
    sides[1] = vec3_cross(trial->direction, sides[0]);
    for (int i = 0; i < 2; i++) {
        Vec3 turned = vec3_normalized(vec3_add_scaled(trial->direction, sides[i], problem->turn));
        Vec3 moved = vec3_sub(fly(problem, turned, trial->time).position, trial->state.position);
        slopes[i] = vec3_divide(moved, problem->turn);
    }
    Vec3 cross = vec3_cross(slopes[0], slopes[1]);
    double area = vec3_length(cross);
    Vec3 normal = area > 0 ? vec3_divide(cross, area) : trial->direction;
    trial->height = vec3_dot(offset, normal);
    trial->rate = vec3_dot(vec3_sub(problem->target_velocity, trial->state.velocity), normal);
    trial->miss = vec3_length(offset);
    if (!(area > 0)) return trial->direction;
    Vec3 next = vec3_scale(trial->direction, 1 + trial->height / sqrt(area));
    next = vec3_add_scaled(next, sides[0], vec3_dot(vec3_cross(offset, slopes[1]), normal) / area);
    next = vec3_add_scaled(next, sides[1], vec3_dot(vec3_cross(slopes[0], offset), normal) / area);
    return vec3_is_zero(next) ? trial->direction : vec3_normalized(next);
}

/* A front that is far from round can make a full turn overshoot. Then a part of it is taken. */
static Trial try_time(const Problem *problem, double time, Vec3 direction) {
    Trial best = {.time = time, .direction = direction};
    Vec3 next = measure(problem, &best);
    for (int round = 0; round < 24; round++) {
        double across = sqrt(greater(best.miss * best.miss - best.height * best.height, 0));
        bool is_nearest = vec3_dot(next, best.direction) > 0 &&
                          across <= 0.05 * fabs(best.height) + problem->tolerance / 2;
        if (is_nearest) break;
        Trial trial = {.time = time, .direction = next};
        Vec3 after = measure(problem, &trial);
        if (trial.miss < best.miss) {
            best = trial;
            next = after;
        } else {
            next = vec3_normalized(vec3_lerp(best.direction, next, 0.4));
        }
    }
    return best;
}

/* Newton's method between a time outside the front and one inside, which halves the bracket instead
 * whenever it would leave that. */
static Trial close_in(const Problem *problem, Trial outside, Trial inside) {
    Trial trial = fabs(outside.height) < fabs(inside.height) ? outside : inside;
    for (int round = 0; round < 80 && trial.miss > problem->tolerance; round++) {
        double time = trial.time - trial.height / trial.rate;
        if (!((time - outside.time) * (time - inside.time) < 0))
            time = (outside.time + inside.time) / 2;
        if (time == outside.time || time == inside.time) break;
        trial = try_time(problem, time, trial.direction);
        *(trial.height > 0 ? &outside : &inside) = trial;
    }
    return trial;
}

/* While the front nears the target, Newton's method says how far to go. Otherwise time is let grow,
 * since a rocket may yet catch up with what outruns it. */
static bool find_low(const Problem *problem, double last, Trial *low) {
    double distance = vec3_length(problem->target);
    Trial trial = {.direction = vec3_divide(problem->target, distance), .height = distance};
    double thrust = problem->after_decay.vary ? problem->after_decay.thrust : 0;
    double closing = problem->speed + vec3_length(problem->target_velocity);
    double time = lesser(distance / closing, sqrt(2 * distance / thrust)) / 2;
    for (int round = 0; round < 200 && trial.time < last; round++) {
        Trial next = try_time(problem, lesser(time, last), trial.direction);
        if (next.miss <= problem->tolerance || next.height < 0) {
            *low = close_in(problem, trial, next);
            return true;
        }
        trial = next;
        time = 1.5 * trial.time;
        if (trial.rate < 0) time = lesser(time, trial.time - trial.height / trial.rate);
    }
    return false;
}

static bool find_high(const Problem *problem, Trial low, double last, Trial *high) {
    if (vec3_is_zero(problem->after_decay.pull) || low.rate >= 0) return false;
    for (Trial inside = low; inside.time < last;) {
        Trial next = try_time(problem, 1.5 * inside.time, inside.direction);
        if (next.height > 0) {
            /* The low arc itself is not the answer that is wanted here. */
            if (inside.time == low.time) inside.height = inside.miss = INFINITY;
            *high = close_in(problem, next, inside);
            return true;
        }
        inside = next;
    }
    return false;
}

bool aim_at(const CaromRules *rules, const Forces *before_decay, const Forces *after_decay,
            Vec3 target, Vec3 target_velocity, CaromAim *aim) {
    /* An integrated flight jumps a little where a turn changes its strides. */
    bool is_integrated = after_decay->vary;
    Problem problem = {.before_decay = *before_decay,
                       .after_decay = *after_decay,
                       .speed = rules->speed == 0 && rules->thrust > 0 ? 1e-9 : rules->speed,
                       .decay_distance = rules->decay_distance,
                       .target = target,
                       .target_velocity = target_velocity,
                       .tolerance = is_integrated ? 1e-6 : 1e-12 * vec3_length(target),
                       .turn = is_integrated ? 1e-4 : 1e-7};
    double near_enough = 1e-3 + 1e-9 * vec3_length(target);
    double last = is_integrated ? lesser(rules->lifetime, LONGEST_FLIGHT) : rules->lifetime;
    Trial low, high;
    if (problem.speed == 0 || !find_low(&problem, last, &low) || low.miss > near_enough)
        return false;
    /* A rocket's front may never fall back. */
    if (!find_high(&problem, low, rules->thrust > 0 ? last : LONGEST_FLIGHT, &high) ||
        high.miss > near_enough)
        high = low;
    *aim = (CaromAim){vec3_out(low.direction), vec3_out(high.direction), low.time, high.time};
    return rules->max_distance == CAROM_NONE || low.state.distance <= rules->max_distance;
}
