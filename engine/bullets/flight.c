#include "bullets/flight.h"

#include "base/array.h"
#include "base/assert.h"

#define LONGEST_STRIDE 2.0

/* How far a stride's polynomial may be from the true path, in metres. */
#define POSITION_TOLERANCE 1e-5

/* A speed within this share of max_speed has reached it. */
#define SPEED_BAND 1e-7

static Throttle throttle_at(const Forces *forces, Vec3 velocity, double time) {
    if (forces->thrust == 0 || time >= forces->burn_end) return THRUST_OFF;
    double speed = vec3_length(velocity);
    if (speed < forces->max_speed * (1 - SPEED_BAND)) return THRUST_FULL;
    return speed > forces->max_speed * (1 + SPEED_BAND) ? THRUST_TOO_FAST : THRUST_HOLDING;
}

static Vec3 with_thrust(const Forces *forces, Throttle throttle, Vec3 velocity, Vec3 others) {
    Vec3 heading = vec3_normalized(velocity);
    double to_hold = clamp(-vec3_dot(others, heading), 0, forces->thrust);
    return vec3_add_scaled(others, heading, throttle == THRUST_FULL ? forces->thrust : to_hold);
}

/* Each stage of a stride waits for the last, so a call here would lengthen the whole chain. */
static inline __attribute__((always_inline)) Vec3 accelerate(const Forces *forces,
                                                             Throttle throttle, Vec3 velocity) {
    Vec3 through_air = vec3_sub(velocity, forces->wind);
    double speed = vec3_length(through_air);
    Vec3 others = vec3_add_scaled(forces->pull, through_air, -drag_at(forces, speed) * speed);
    if (throttle == THRUST_OFF || throttle == THRUST_TOO_FAST) return others;
    return with_thrust(forces, throttle, velocity, others);
}

Vec3 forces_acceleration(const Forces *forces, Vec3 velocity, double time) {
    if (!forces->vary) return forces->pull;
    return accelerate(forces, throttle_at(forces, velocity, time), velocity);
}

/* The Dormand-Prince method, of fifth order. Each row weighs the slopes of the stages before it.
 * The last gives the result. */
enum { STAGES = 7 };

static const double STAGE_WEIGHTS[STAGES][STAGES] = {
    {0},
    {1.0 / 5},
    {3.0 / 40, 9.0 / 40},
    {44.0 / 45, -56.0 / 15, 32.0 / 9},
    {19372.0 / 6561, -25360.0 / 2187, 64448.0 / 6561, -212.0 / 729},
    {9017.0 / 3168, -355.0 / 33, 46732.0 / 5247, 49.0 / 176, -5103.0 / 18656},
    {35.0 / 384, 0, 500.0 / 1113, 125.0 / 192, -2187.0 / 6784, 11.0 / 84},
};

static inline Vec3 weighted_sum(const Vec3 *terms, const double *weights, int count) {
    Vec3 sum = vec3_scale(terms[0], weights[0]);
#pragma GCC unroll 7
    for (int i = 1; i < count; i++)
        if (weights[i] != 0) sum = vec3_add_scaled(sum, terms[i], weights[i]);
    return sum;
}

/* The polynomial of fifth degree that has the stride's position, velocity and acceleration at both
 * ends. All four arguments are by share of the stride, not by time. */
static void fit_polynomial(Path *path, Vec3 shift, Vec3 gain, Vec3 first, Vec3 last) {
    Vec3 *bend = path->bend;
    bend[0] = vec3_scale(first, 0.5);
    Vec3 left[] = {vec3_sub(shift, bend[0]), vec3_sub(gain, first), vec3_sub(last, first)};
    bend[1] = weighted_sum(left, (const double[]){10, -4, 0.5}, 3);
    bend[2] = weighted_sum(left, (const double[]){-15, 7, -1}, 3);
    bend[3] = weighted_sum(left, (const double[]){6, -3, 0.5}, 3);
}

/* The third derivative is a quadratic, which stays within its three control points. */
static double twist_of(const Vec3 bend[4]) {
    Vec3 middle = weighted_sum(&bend[1], (const double[]){1, 2}, 2);
    Vec3 end = weighted_sum(&bend[1], (const double[]){1, 4, 10}, 3);
    return sqrt(
        greater(greater(vec3_dot(bend[1], bend[1]), vec3_dot(middle, middle)), vec3_dot(end, end)));
}

/* An arc that starts as a stride does and ends where it does strays by this times its twist. */
#define STRAY_PER_TWIST (4.0 / 27)

/* What the forces have added to the position, and to the velocity, by that share of the stride. */
static inline Vec3 bend_at(const Path *path, double share) {
    Vec3 sum = path->bend[3];
    for (int i = 2; i >= 0; i--) sum = vec3_add_scaled(path->bend[i], sum, share);
    return vec3_scale(sum, share * share);
}

static inline Vec3 gain_at(const Path *path, double share) {
    Vec3 sum = vec3_scale(path->bend[3], 5);
    for (int i = 2; i >= 0; i--)
        sum = vec3_add_scaled(vec3_scale(path->bend[i], i + 2), sum, share);
    return vec3_scale(sum, share / (path->stride.end - path->stride.start));
}

/* Gauss's three-point rule, for an integral and for the integral of that. */
static const double PLACES[] = {0.1127016653792583, 0.5, 0.8872983346207417};
static const double WEIGHTS[] = {5.0 / 18, 8.0 / 18, 5.0 / 18};
static const double TWICE_WEIGHTS[] = {5.0 / 18 * 0.8872983346207417, 4.0 / 18,
                                       5.0 / 18 * 0.1127016653792583};

/* The accelerations along the polynomial, at Gauss's places in that share of the stride. Adding
 * them up gives a better result than the polynomial itself holds. */
static inline void sample_slopes(const Path *path, double share, Vec3 slopes[3]) {
    for (int i = 0; i < 3; i++)
        slopes[i] =
            accelerate(&path->forces, path->throttle,
                       vec3_add(path->stride.arc.velocity, gain_at(path, share * PLACES[i])));
}

/* Fills in the path for the stride's start and end: by Dormand and Prince first, and then once more
 * along what they give. Returns how far their velocity was off, which far exceeds what is left. */
static double integrate(Path *path) {
    Flight *stride = &path->stride;
    double duration = stride->end - stride->start, square = duration * duration;
    Vec3 slopes[STAGES], gains[STAGES];
    gains[0] = vec3_splat(0);
    slopes[0] = accelerate(&path->forces, path->throttle, stride->arc.velocity);
#pragma GCC unroll 7
    for (int stage = 1; stage < STAGES; stage++) {
        gains[stage] = vec3_scale(weighted_sum(slopes, STAGE_WEIGHTS[stage], stage), duration);
        slopes[stage] =
            accelerate(&path->forces, path->throttle, vec3_add(stride->arc.velocity, gains[stage]));
    }
    Vec3 first = vec3_scale(slopes[0], square), last = vec3_scale(slopes[STAGES - 1], square);
    fit_polynomial(path,
                   vec3_scale(weighted_sum(gains, STAGE_WEIGHTS[STAGES - 1], STAGES - 1), duration),
                   vec3_scale(gains[STAGES - 1], duration), first, last);

    sample_slopes(path, 1, slopes);
    Vec3 gain = vec3_scale(weighted_sum(slopes, WEIGHTS, 3), duration);
    Vec3 half_mean = weighted_sum(slopes, TWICE_WEIGHTS, 3);
    fit_polynomial(path, vec3_scale(half_mean, square), vec3_scale(gain, duration), first, last);
    path->twist = twist_of(path->bend);
    path->end_velocity = vec3_add(stride->arc.velocity, gain);
    stride->arc.acceleration = vec3_scale(half_mean, 2);
    return vec3_magnitude(vec3_sub(gain, gains[STAGES - 1]));
}

/* How fast things change at the start of a stride. */
typedef struct {
    double speed, air_speed, drag, pull, thrust;
} Scales;

/* The first term that the polynomial lacks, judged from how much drag and thrust change. */
static double polynomial_error(const Scales *scales, double duration) {
    double air_speed = scales->air_speed + (scales->pull + scales->thrust) * duration;
    double loss = scales->drag * air_speed * duration;
    if (loss > 0.3) return INFINITY;
    double turn = lesser((scales->pull + scales->thrust) * duration / scales->air_speed, 1);
    double change = lesser(loss + turn / 2, 1);
    double of_drag = loss * air_speed * duration * change * change * change * change / 384;
    double veer = lesser(scales->pull * duration / scales->speed, 1);
    return of_drag + scales->thrust * duration * duration * veer * turn * turn * turn / 100;
}

static double first_guess(const Forces *forces, Throttle throttle, Vec3 velocity) {
    Scales scales = {.speed = vec3_length(velocity) + 1e-100,
                     .air_speed = vec3_distance(velocity, forces->wind) + 1e-100,
                     .pull = vec3_length(forces->pull),
                     .thrust = throttle == THRUST_OFF ? 0 : forces->thrust};
    scales.drag = drag_at(forces, scales.air_speed);
    if (throttle != THRUST_FULL)
        scales.thrust =
            lesser(scales.thrust, scales.pull + scales.drag * scales.air_speed * scales.air_speed);
    const double most_loss = 0.14;
    double duration = lesser(most_loss / (scales.drag * scales.air_speed), LONGEST_STRIDE);
    if (throttle == THRUST_FULL || throttle == THRUST_TOO_FAST) {
        double until_max = fabs(scales.speed - forces->max_speed) / (scales.pull + scales.thrust);
        duration = lesser(duration, greater(2 * until_max, 1.0 / 16));
    }
    while (polynomial_error(&scales, duration) > POSITION_TOLERANCE) duration *= 0.85;
    return duration;
}

/* Each corner of a drag table that a stride crosses adds to its error, but one at its end does not.
 * So this shortens the stride to end at the last corner that it can afford to reach. */
static double until_corner(const Path *path, double duration, double tolerance) {
    const double error_per_kink = 0.016, just_passed = 1e-3;
    const Forces *forces = &path->forces;
    const Curve *curve = forces->curve;
    Vec3 velocity = path->stride.arc.velocity, through_air = vec3_sub(velocity, forces->wind);
    double speed = vec3_length(through_air) + 1e-100;
    double rate = vec3_dot(accelerate(forces, path->throttle, velocity), through_air) / speed;
    double without_drag = rate + drag_at(forces, speed) * speed * speed, time = 0, kinks = 0;
    double mach = speed * forces->mach_per_speed + copysign(just_passed, rate);
    size_t row = curve_rows_until(curve, mach) - (rate < 0);
    for (; row < curve->count; row = rate < 0 ? row - 1 : row + 1) {
        double next_speed = curve->rows[row].x / forces->mach_per_speed;
        double per_drag = next_speed * next_speed;
        double next_rate =
            without_drag - (forces->drag + forces->curve_scale * curve->rows[row].y) * per_drag;
        double next = time + 2 * (next_speed - speed) / (rate + next_rate);
        if (!(rate * next_rate > 0 && next < duration)) break;
        if (error_per_kink * kinks * next * next > tolerance) return time;
        kinks += fabs(curve_corner(curve, row) * forces->curve_scale * forces->mach_per_speed *
                      per_drag * next_rate);
        time = next;
        speed = next_speed;
        rate = next_rate;
    }
    return error_per_kink * kinks * duration * duration > tolerance ? time : duration;
}

static double integrate_for(Path *path, double duration) {
    double start = path->stride.start;
    path->stride.end = start + greater(duration, start * 0x1p-50);
    if (path->throttle != THRUST_OFF)
        path->stride.end = lesser(path->stride.end, path->forces.burn_end);
    return integrate(path);
}

/* Ends the stride where the speed reaches max_speed, if it does, by false position. */
static void stop_at_max_speed(Path *path) {
    double most = path->forces.max_speed, duration = path->stride.end - path->stride.start;
    double before = vec3_length(path->stride.arc.velocity) - most, early = 0;
    double after = vec3_length(path->end_velocity) - most, late = duration;
    if ((before < 0) == (after < 0)) return;
    for (int round = 0; round < 30; round++) {
        duration = early + (late - early) * before / (before - after);
        integrate_for(path, duration);
        double excess = vec3_length(path->end_velocity) - most;
        if (fabs(excess) <= most * SPEED_BAND / 2) return;
        bool is_early = (excess < 0) == (before < 0);
        *(is_early ? &early : &late) = duration;
        *(is_early ? &before : &after) = excess;
    }
}

static void choose_stride(Path *path) {
    Throttle throttle = path->throttle;
    Vec3 velocity = path->stride.arc.velocity;
    double duration = first_guess(&path->forces, throttle, velocity);
    double tolerance = 3e-5 + 1e-6 * vec3_magnitude(velocity);
    if (path->forces.curve) duration = until_corner(path, duration, tolerance);
    for (int tries = 0; tries < 40; tries++, duration /= 2) {
        double error = integrate_for(path, duration);
        if (error <= tolerance && STRAY_PER_TWIST * path->twist <= 0.99 * STRIDE_SLACK) break;
    }
    if (throttle == THRUST_FULL || throttle == THRUST_TOO_FAST) stop_at_max_speed(path);
}

static void work_out_stride(Path *path) {
    const Flight *stride = &path->stride;
    path->throttle = throttle_at(&path->forces, stride->arc.velocity, stride->start);
    if (stride->end == stride->start)
        choose_stride(path);
    else
        integrate(path);
    double stray = STRAY_PER_TWIST * path->twist;
    int count = 1;
    while (count * count * count * ARC_TOLERANCE < stray && count < 64) count++;
    path->arc_count = count;
}

void path_begin(Path *path, const Flight *flight, const Forces *forces) {
    path->stride = *flight;
    if (!flight_is_integrated(flight)) return;
    path->forces = *forces;
    work_out_stride(path);
}

/* Gauss's rule fails where the velocity turns sharply, as at the top of a throw.
 * There it is applied only to the difference from the stride's arc, whose length is known. */
static double length_until(const Path *path, double elapsed) {
    const Arc *arc = &path->stride.arc;
    if (elapsed == 0) return 0;
    bool turns_sharply = 9 * elapsed * elapsed * vec3_dot(arc->acceleration, arc->acceleration) >
                         vec3_dot(arc->velocity, arc->velocity);
    double mean_speed = 0, share = elapsed / (path->stride.end - path->stride.start);
    for (int i = 0; i < 3; i++) {
        double speed = vec3_length(vec3_add(arc->velocity, gain_at(path, share * PLACES[i])));
        if (turns_sharply) speed -= vec3_length(arc_velocity(arc, elapsed * PLACES[i]));
        mean_speed += WEIGHTS[i] * speed;
    }
    return mean_speed * elapsed + (turns_sharply ? arc_length(arc, elapsed) : 0);
}

void path_advance(Path *path) {
    const Flight *stride = &path->stride;
    ASSERT(flight_is_integrated(stride));
    double duration = stride->end - stride->start;
    FlightState state = {arc_position(&stride->arc, duration), path->end_velocity,
                         stride->distance + length_until(path, duration), stride->end};
    path->stride = flight_from(&state, &path->forces);
    if (flight_is_integrated(stride)) work_out_stride(path);
}

static double start_of_arc(const Path *path, int number) {
    const Flight *stride = &path->stride;
    if (number == path->arc_count) return stride->end;
    return stride->start + (stride->end - stride->start) * number / path->arc_count;
}

Flight path_arc(const Path *path, double time) {
    const Flight *stride = &path->stride;
    if (!flight_is_integrated(stride) || path->arc_count == 1) return *stride;
    double duration = stride->end - stride->start;
    int last = path->arc_count - 1;
    int number = (int)clamp((time - stride->start) / duration * path->arc_count - 1, 0, last);
    while (number < last && start_of_arc(path, number + 1) <= time) number++;

    Flight piece = {.start = start_of_arc(path, number), .end = start_of_arc(path, number + 1)};
    double elapsed = piece.start - stride->start, length = greater(piece.end - piece.start, 1e-100);
    Vec3 bend = bend_at(path, elapsed / duration), gain = gain_at(path, elapsed / duration);
    Vec3 further = vec3_sub(bend_at(path, (piece.end - stride->start) / duration), bend);
    piece.arc = (Arc){
        vec3_add(stride->arc.origin, vec3_add_scaled(bend, stride->arc.velocity, elapsed)),
        vec3_add(stride->arc.velocity, gain),
        vec3_scale(vec3_add_scaled(further, gain, -length), 2 / (length * length)),
    };
    piece.distance = stride->distance + length_until(path, elapsed);
    return piece;
}

FlightState path_state(const Path *path, const Flight *arc, double elapsed) {
    const Flight *stride = &path->stride;
    FlightState state = {arc_position(&arc->arc, elapsed), arc_velocity(&arc->arc, elapsed),
                         arc->distance + arc_length(&arc->arc, elapsed), arc->start + elapsed};
    if (!flight_is_integrated(stride)) return state;
    double within = arc->start - stride->start + elapsed;
    Vec3 slopes[3];
    sample_slopes(path, within / (stride->end - stride->start), slopes);
    state.velocity =
        vec3_add_scaled(stride->arc.velocity, weighted_sum(slopes, WEIGHTS, 3), within);
    return state;
}

FlightState path_state_at(Path *path, double time) {
    path_seek(path, time);
    Flight arc = path_arc(path, time);
    FlightState state = path_state(path, &arc, greater(time - arc.start, 0));
    state.time = greater(time, arc.start);
    return state;
}

/* The arc goes through the stride's polynomial at both ends and in the middle. */
Arc path_outline(const Path *path, double time, double *slack) {
    const Flight *stride = &path->stride;
    double duration = stride->end - stride->start, left = stride->end - time;
    double share = (time - stride->start) / duration, rest = 1 - share;
    Vec3 bend = bend_at(path, share);
    Vec3 half = vec3_sub(bend_at(path, share + rest / 2), bend);
    Vec3 whole = vec3_sub(bend_at(path, 1), bend);
    *slack = 0.0482 * path->twist * rest * rest * rest + ARC_TOLERANCE;
    return (Arc){
        vec3_add(stride->arc.origin,
                 vec3_add_scaled(bend, stride->arc.velocity, time - stride->start)),
        vec3_add_scaled(stride->arc.velocity, vec3_sub(vec3_scale(half, 4), whole), 1 / left),
        vec3_scale(vec3_add_scaled(whole, half, -2), 4 / (left * left)),
    };
}

/* Drag only ever shortens what the velocity through the air, the pull and the thrust would each
 * add. */
Box flight_bounds(const Flight *stride, const Forces *forces, Span span) {
    double from = span.begin - stride->start, to = span.end - stride->start;
    double half_square = (to * to - from * from) / 2;
    Vec3 moves[] = {vec3_scale(vec3_sub(stride->arc.velocity, forces->wind), to - from),
                    vec3_scale(forces->wind, to - from), vec3_scale(forces->pull, half_square)};
    Vec3 first = arc_position(&stride->arc, from);
    Box bounds = {first, first};
    for (size_t i = 0; i < COUNT_OF(moves); i++)
        bounds = box_union(bounds, box_shifted(bounds, moves[i]));
    double error = STRIDE_SLACK + 1e-3 * vec3_magnitude(box_size(bounds));
    return box_padded(bounds, vec3_splat(forces->thrust * half_square + error));
}
