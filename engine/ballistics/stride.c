#include "ballistics/stride.h"

#include "math/gauss.h"

#define LONGEST_STRIDE 2.0

/* How far a stride's polynomial may be from the true path, in metres. */
#define POSITION_TOLERANCE 1e-5

/* How far its last velocity may be, in metres a second. This error grows into one of position. */
#define VELOCITY_TOLERANCE 4e-6

/* A corner of a drag table that is within this Mach number of a stride's start is behind it. */
#define JUST_PASSED LEAST_MACH_GAP

/* The third derivative is a quadratic, which stays within its three control points. */
static double twist_of(const Vec3 bend[4]) {
    Vec3 middle = vec3_add_scaled(bend[1], bend[2], 2);
    Vec3 end = vec3_add_scaled(vec3_add_scaled(bend[1], bend[2], 4), bend[3], 10);
    return sqrt(
        greater(greater(vec3_dot(bend[1], bend[1]), vec3_dot(middle, middle)), vec3_dot(end, end)));
}

/* Between two speeds through the air, the drag coefficient is `base + steepness * speed`. */
typedef struct {
    double slowest, fastest, base, steepness;
} DragLine;

/* The one that a bullet of that speed is about to slow down along. */
static DragLine drag_line(const Forces *forces, double speed) {
    const Curve *curve = forces->curve;
    if (!curve) return (DragLine){0, INFINITY, forces->drag, 0};
    double mach = speed * forces->mach_per_speed, sound_speed = 1 / forces->mach_per_speed;
    size_t next = curve_rows_until(curve, mach - JUST_PASSED);
    double slope = next ? curve->slopes[next - 1] : 0;
    CaromRow row = curve->rows[next ? next - 1 : 0];
    return (DragLine){next ? row.x * sound_speed : 0,
                      next < curve->count ? curve->rows[next].x * sound_speed : INFINITY,
                      forces->drag + forces->curve_scale * (row.y - slope * row.x),
                      forces->curve_scale * slope * forces->mach_per_speed};
}

static inline double drag_near(const Forces *forces, const DragLine *line, double speed) {
    if (speed >= line->slowest && speed <= line->fastest)
        return line->base + line->steepness * speed;
    return drag_at(forces, speed);
}

/* How things stand as a stride begins. */
typedef struct {
    Vec3 through_air, push;
    double air_speed, drag;
    double push_along;  /* The way through the air. */
    double thrust_rate; /* The thrust over the speed. */
    DragLine line;
} Onset;

static inline void take_onset(Onset *onset, const Path *path) {
    const Forces *forces = &path->forces;
    onset->through_air = vec3_sub(path->stride.arc.velocity, forces->wind);
    onset->push = push_on(forces, path->throttle, path->stride.arc.velocity);
    onset->air_speed = vec3_length(onset->through_air) + 1e-100;
    onset->drag = drag_at(forces, onset->air_speed);
    onset->push_along = vec3_dot(onset->push, onset->through_air) / onset->air_speed;
    onset->thrust_rate = path->throttle == THRUST_OFF
                             ? 0
                             : forces->thrust / (vec3_length(path->stride.arc.velocity) + 1e-100);
    onset->line = drag_line(forces, onset->air_speed);
}

/* The velocity through the air at Gauss's places, as `impulse / factor`. The factor grows by the
 * drag coefficient times the impulse's size, and the impulse by the factor times the push. Both are
 * nearly linear, however much the bullet slows, so a few terms of their series guess them well. */
typedef struct {
    GaussRow factor, growth;
    Vec3 impulse[GAUSS_SAMPLES], push[GAUSS_SAMPLES];
} Slowing;

static inline void guess_slowing(Slowing *slowing, const Onset *onset, double duration) {
    double speed = onset->air_speed, by_table = onset->line.steepness * speed;
    double first = onset->drag * speed, gain = onset->push_along - first * speed;
    double second = (onset->drag * onset->push_along + by_table * gain) / 2;
    double third = by_table * gain * (by_table * speed + 2 * first) * (-1.0 / 6);
    FOR_EACH_SAMPLE (i) {
        double time = GAUSS_PLACES[i] * duration, square = time * time;
        double integral = time + square * (first / 2 + time * (second * (1.0 / 3)));
        slowing->factor[i] = (1 + time * first) + square * (second + time * third);
        slowing->impulse[i] = vec3_add_scaled(onset->through_air, onset->push, integral);
        slowing->push[i] = onset->push;
    }
}

/* Thrust turns with the velocity, so under it the push is not steady. */
static void integrate_thrust(const Path *path, const Onset *onset, Slowing *slowing) {
    double duration = path->stride.end - path->stride.start;
    Vec3 growth[GAUSS_SAMPLES];
    FOR_EACH_SAMPLE (i) {
        Vec3 velocity =
            vec3_add_scaled(path->forces.wind, slowing->impulse[i], 1 / slowing->factor[i]);
        slowing->push[i] = push_on(&path->forces, path->throttle, velocity);
        growth[i] = vec3_scale(slowing->push[i], slowing->factor[i] * duration);
    }
    FOR_EACH_SAMPLE (i) {
        slowing->impulse[i] = vec3_add(onset->through_air, weigh_vectors(growth, GAUSS_UNTIL[i]));
    }
}

/* Integrates the guess into a better one. Returns about what the change would do to the stride's
 * last velocity. */
static inline double improve(const Path *path, const Onset *onset, Slowing *slowing) {
    double duration = path->stride.end - path->stride.start, speed = onset->air_speed;
    double factor = slowing->factor[3];
    Vec3 impulse = slowing->impulse[3];
    GaussRow speeds, drags;
    FOR_EACH_SAMPLE (i) {
        double size = vec3_length(slowing->impulse[i]);
        speeds[i] = path->forces.curve ? size / slowing->factor[i] : speed;
        drags[i] =
            path->forces.curve ? drag_near(&path->forces, &onset->line, speeds[i]) : onset->drag;
        slowing->growth[i] = drags[i] * size * duration;
    }
    FOR_EACH_SAMPLE (i) slowing->factor[i] = 1 + weigh(slowing->growth, GAUSS_UNTIL[i]);
    if (path->throttle == THRUST_OFF) {
        FOR_EACH_SAMPLE (i) {
            double integral = weigh(slowing->factor, GAUSS_UNTIL[i]) * duration;
            slowing->impulse[i] = vec3_add_scaled(onset->through_air, onset->push, integral);
        }
    } else {
        integrate_thrust(path, onset, slowing);
    }
    double feedback = slowing->growth[3] + lesser(4 * onset->thrust_rate * duration, 1);
    double steepness = fabs(drags[3] - onset->drag) / (fabs(speeds[3] - speed) + 1e-9);
    double by_table = steepness * fabs(slowing->factor[3] - factor) * speed * speed * speed;
    double by_impulse = vec3_magnitude(vec3_sub(slowing->impulse[3], impulse));
    return (by_table * duration + by_impulse * feedback) / 4;
}

/* Makes the stride the polynomial whose acceleration is the true one at Gauss's places, which is of
 * eighth order at its end. False if that is too long a time for those to be found. */
static bool integrate(Path *path, const Onset *onset) {
    enum { MOST_ROUNDS = 8 };
    Flight *stride = &path->stride;
    double duration = stride->end - stride->start;
    Slowing slowing;
    guess_slowing(&slowing, onset, duration);
    bool has_settled = false;
    for (int round = 0; round < MOST_ROUNDS && !has_settled; round++)
        has_settled = improve(path, onset, &slowing) <= VELOCITY_TOLERANCE;
    Vec3 gains[GAUSS_SAMPLES], half_gain = vec3_splat(0);
    FOR_EACH_SAMPLE (i) {
        gains[i] = vec3_add_scaled(vec3_scale(slowing.push[i], duration), slowing.impulse[i],
                                   -slowing.growth[i] / (slowing.factor[i] * slowing.factor[i]));
    }
    path->end_velocity = vec3_add(stride->arc.velocity, weigh_vectors(gains, GAUSS_WHOLE));
    FOR_EACH_SAMPLE (i) {
        Vec3 term = weigh_vectors(gains, GAUSS_TERMS[i]);
        path->bend[i] = vec3_scale(term, duration);
        half_gain = vec3_add(half_gain, term);
    }
    stride->arc.acceleration = vec3_scale(half_gain, 2 / duration);
    path->twist = twist_of(path->bend);
    return has_settled;
}

/* Holds the polynomial's acceleration against the true one at both ends. Where the forces are
 * smooth, the two defects are alike, and tell the polynomial's error. Where they differ, the forces
 * have a kink, which spoils the last velocity too. */
static bool is_accurate(const Path *path, const Onset *onset) {
    double duration = path->stride.end - path->stride.start, square = duration * duration;
    Vec3 first = vec3_add_scaled(onset->push, onset->through_air, -onset->drag * onset->air_speed);
    Vec3 last = accelerate(&path->forces, path->throttle, path->end_velocity);
    Vec3 early = vec3_add_scaled(vec3_scale(path->bend[0], 2), first, -square);
    Vec3 late = vec3_add_scaled(weigh_vectors(path->bend, (GaussRow){2, 6, 12, 20}), last, -square);
    return vec3_magnitude(vec3_add(early, late)) <= 600 * POSITION_TOLERANCE &&
           vec3_magnitude(vec3_sub(early, late)) <= 300 * VELOCITY_TOLERANCE * duration &&
           STRAY_PER_TWIST * path->twist <= 0.99 * STRIDE_SLACK;
}

/* The longest duration that is likely to be accurate, judged from the first term that the
 * polynomial lacks, and from its twist. */
static double first_guess(const Path *path, const Onset *onset) {
    const double most_loss = 0.16;
    const Forces *forces = &path->forces;
    double pull = vec3_length(forces->pull), thrust = 0, veer_rate = 0;
    double duration = lesser(most_loss / (onset->drag * onset->air_speed), LONGEST_STRIDE);
    if (forces->review > path->stride.start)
        duration = lesser(duration, 1.001 * (forces->review - path->stride.start));
    if (path->throttle != THRUST_OFF) {
        double speed = vec3_length(path->stride.arc.velocity) + 1e-100;
        thrust = vec3_distance(onset->push, forces->pull);
        veer_rate = pull / speed;
        double until_max = fabs(speed - forces->max_speed) / (pull + thrust);
        if (path->throttle != THRUST_HOLDING)
            duration = lesser(duration, greater(2 * until_max, 1.0 / 16));
    }
    double push = pull + thrust, turn_rate = push / onset->air_speed;
    for (;; duration *= 0.85) {
        double way = (onset->air_speed + push * duration) * duration, loss = onset->drag * way;
        double turn = lesser(turn_rate * duration, 1), cube = turn * turn * turn;
        double change = loss + turn * (0.5 + cube);
        double of_drag = loss * way * change * change * change * change / 1500;
        double of_thrust =
            thrust * duration * duration * lesser(veer_rate * duration, 1) * cube / 400;
        if (loss < 0.3 && of_drag + of_thrust <= POSITION_TOLERANCE &&
            loss * (loss * way + push * duration * duration) < 18 * STRIDE_SLACK)
            return duration;
    }
}

/* A place on a drag table, and the rate at which the speed changes there. */
typedef struct {
    double speed, drag, rate;
} Pace;

static inline Pace pace_at(const Onset *onset, double speed, double drag) {
    return (Pace){speed, drag, onset->push_along - drag * speed * speed};
}

/* Each corner of a drag table that a stride crosses adds to its error, but one at its end does not.
 * So this shortens the stride to end at the last corner that it can afford to reach. */
static double until_corner(const Path *path, const Onset *onset, double duration) {
    const double error_per_kink = 0.004;
    const Forces *forces = &path->forces;
    const Curve *curve = forces->curve;
    Pace pace = pace_at(onset, onset->air_speed, onset->drag);
    bool slows = pace.rate < 0;
    double time = 0, kinks = 0, sound_speed = 1 / forces->mach_per_speed;
    double mach = pace.speed * forces->mach_per_speed + (slows ? -JUST_PASSED : JUST_PASSED);
    for (size_t row = curve_rows_until(curve, mach) - slows; row < curve->count;
         row = slows ? row - 1 : row + 1) {
        Pace next = pace_at(onset, curve->rows[row].x * sound_speed,
                            forces->drag + forces->curve_scale * curve->rows[row].y);
        Pace middle = pace_at(onset, (pace.speed + next.speed) / 2, (pace.drag + next.drag) / 2);
        double by_simpson = (1 / pace.rate + 4 / middle.rate + 1 / next.rate) * (1.0 / 6);
        double then = time + (next.speed - pace.speed) * by_simpson;
        if (!(pace.rate * next.rate > 0 && time < then && then < duration)) break;
        if (error_per_kink * kinks * then * then > VELOCITY_TOLERANCE) return time;
        kinks += fabs(curve_corner(curve, row) * forces->curve_scale * forces->mach_per_speed *
                      next.speed * next.speed * next.rate);
        time = then;
        pace = next;
    }
    return error_per_kink * kinks * duration * duration > VELOCITY_TOLERANCE ? time : duration;
}

static bool integrate_for(Path *path, const Onset *onset, double duration) {
    double start = path->stride.start;
    path->stride.end = start + greater(duration, start * 0x1p-50);
    if (path->forces.review > start)
        path->stride.end = lesser(path->stride.end, path->forces.review);
    if (path->throttle != THRUST_OFF)
        path->stride.end = lesser(path->stride.end, path->forces.burn_end);
    return integrate(path, onset);
}

/* Ends the stride where the speed reaches max_speed, if it does, by false position. */
static void stop_at_max_speed(Path *path, const Onset *onset) {
    double most = path->forces.max_speed, duration = path->stride.end - path->stride.start;
    double before = vec3_length(path->stride.arc.velocity) - most, early = 0;
    double after = vec3_length(path->end_velocity) - most, late = duration;
    if ((before < 0) == (after < 0)) return;
    for (int round = 0; round < 30; round++) {
        duration = early + (late - early) * before / (before - after);
        integrate_for(path, onset, duration);
        double excess = vec3_length(path->end_velocity) - most;
        if (fabs(excess) <= most * SPEED_BAND / 2) return;
        bool is_early = (excess < 0) == (before < 0);
        *(is_early ? &early : &late) = duration;
        *(is_early ? &before : &after) = excess;
    }
}

static void choose_stride(Path *path, const Onset *onset) {
    double duration = first_guess(path, onset);
    if (path->forces.curve) duration = until_corner(path, onset, duration);
    for (int tries = 0; tries < 40; tries++, duration /= 2)
        if (integrate_for(path, onset, duration) && is_accurate(path, onset)) break;
    if (path->throttle == THRUST_FULL || path->throttle == THRUST_TOO_FAST)
        stop_at_max_speed(path, onset);
}

void work_out_stride(Path *path) {
    const Flight *stride = &path->stride;
    path->throttle = throttle_at(&path->forces, stride->arc.velocity, stride->start);
    Onset onset;
    take_onset(&onset, path);
    if (stride->end == stride->start)
        choose_stride(path, &onset);
    else
        integrate(path, &onset);
}
