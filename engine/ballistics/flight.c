#include "ballistics/flight.h"

#include "ballistics/stride.h"
#include "base/assert.h"
#include "math/gauss.h"

/* What the forces have added to the position, and to the velocity, by that share of the stride. */
static inline Vec3 bend_at(const Path *path, double share) {
    double square = share * share, cube = square * share;
    return weigh_vectors(path->bend, (GaussRow){square, cube, square * square, square * cube});
}

static inline Vec3 gain_at(const Path *path, double share) {
    double first = share / (path->stride.end - path->stride.start), third = first * (share * share);
    return weigh_vectors(path->bend,
                         (GaussRow){2 * first, 3 * share * first, 4 * third, 5 * share * third});
}

void path_begin(Path *path, const Flight *flight, const Forces *forces) {
    path->stride = *flight;
    if (!flight_is_integrated(flight)) return;
    path->forces = *forces;
    work_out_stride(path);
}

/* How much longer the polynomial is than the stride's arc, over that part of the stride. */
static double excess_length(const Path *path, Span part) {
    const Arc *arc = &path->stride.arc;
    GaussRow excess;
    FOR_EACH_SAMPLE (i) {
        double time = part.begin + (part.end - part.begin) * GAUSS_PLACES[i];
        Vec3 gain = gain_at(path, time / (path->stride.end - path->stride.start));
        excess[i] =
            vec3_length(vec3_add(arc->velocity, gain)) - vec3_length(arc_velocity(arc, time));
    }
    return weigh(excess, GAUSS_WHOLE) * (part.end - part.begin);
}

/* Gauss's rule fails where the velocity turns sharply, as at the top of a throw. There it is
 * applied only to the difference from the stride's arc, whose length is known, and on each side of
 * the top. */
static double length_until(const Path *path, double elapsed) {
    const Arc *arc = &path->stride.arc;
    if (elapsed == 0) return 0;
    double squared_pull = vec3_dot(arc->acceleration, arc->acceleration);
    if (6 * elapsed * elapsed * squared_pull > vec3_dot(arc->velocity, arc->velocity)) {
        double top = clamp(-vec3_dot(arc->velocity, arc->acceleration) / squared_pull, 0, elapsed);
        return arc_length(arc, elapsed) + (top > 0 ? excess_length(path, (Span){0, top}) : 0) +
               (top < elapsed ? excess_length(path, (Span){top, elapsed}) : 0);
    }
    double share = elapsed / (path->stride.end - path->stride.start);
    GaussRow speeds;
    FOR_EACH_SAMPLE (i) {
        speeds[i] = vec3_length(vec3_add(arc->velocity, gain_at(path, share * GAUSS_PLACES[i])));
    }
    return weigh(speeds, GAUSS_WHOLE) * elapsed;
}

static inline FlightState state_at_end(const Path *path) {
    const Flight *stride = &path->stride;
    ASSERT(flight_is_integrated(stride));
    double duration = stride->end - stride->start;
    return (FlightState){arc_position(&stride->arc, duration), path->end_velocity,
                         stride->distance + length_until(path, duration), stride->end};
}

void path_advance(Path *path) {
    const Flight *stride = &path->stride;
    FlightState state = state_at_end(path);
    path->stride = flight_from(&state, &path->forces);
    if (flight_is_integrated(stride)) work_out_stride(path);
}

/* An arc strays by the cube of its share of the stride. */
static int count_arcs(const Path *path) {
    double stray = STRAY_PER_TWIST * path->twist / ARC_TOLERANCE;
    int too_few = 0;
    for (int more = 32; more > 0; more /= 2) {
        int count = too_few + more;
        too_few = count * count * count < stray ? count : too_few;
    }
    return too_few + 1;
}

static double start_of_arc(const Flight *stride, int number, int count) {
    if (number == count) return stride->end;
    return stride->start + (stride->end - stride->start) * number / count;
}

Flight path_arc(const Path *path, double time) {
    const Flight *stride = &path->stride;
    int count = flight_is_integrated(stride) ? count_arcs(path) : 1;
    if (count == 1) return *stride;
    double duration = stride->end - stride->start;
    int number = (int)clamp((time - stride->start) / duration * count - 1, 0, count - 1);
    while (number < count - 1 && start_of_arc(stride, number + 1, count) <= time) number++;

    Flight piece = {.start = start_of_arc(stride, number, count),
                    .end = start_of_arc(stride, number + 1, count)};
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
    FlightState state = arc_state(arc, elapsed);
    if (!flight_is_integrated(stride)) return state;

    /* Adding up the accelerations along the polynomial gives a better velocity than its own. */
    double within = arc->start - stride->start + elapsed;
    double share = within / (stride->end - stride->start);
    Vec3 slopes[GAUSS_SAMPLES];
    FOR_EACH_SAMPLE (i) {
        Vec3 velocity = vec3_add(stride->arc.velocity, gain_at(path, share * GAUSS_PLACES[i]));
        slopes[i] = accelerate(&path->forces, path->throttle, velocity);
    }
    state.velocity =
        vec3_add_scaled(stride->arc.velocity, weigh_vectors(slopes, GAUSS_WHOLE), within);
    return state;
}

FlightState path_state_at(Path *path, double time) {
    while (path->stride.end < time) path_advance(path);
    if (path->stride.end == time) return state_at_end(path);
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

/* A bound on the share of the velocity through the air that drag takes in a second, during so long
 * a flight. */
static double fastest_decay(const Forces *forces, Vec3 through_air, double duration) {
    double drag = forces->drag + (forces->curve ? forces->curve_scale * forces->curve->highest : 0);
    return drag *
           (vec3_length(through_air) + (vec3_length(forces->pull) + forces->thrust) * duration);
}

/* Where a flight can be at one moment: on a line, and then as far from it as it may have fallen. */
typedef struct {
    Vec3 nearest, furthest, fall;
} Whereabouts;

/* Goes on from the stride's arc at `known`. Drag only ever shortens what the velocity through the
 * air and the pull would each add, and the first by no more than `decay` allows. */
static inline Whereabouts whereabouts(const Flight *stride, const Forces *forces, double known,
                                      double decay, double time) {
    double since = time - known,
           least = greater(1 - decay * known, 0) * since / (1 + decay * since);
    Vec3 through_air = vec3_sub(stride->arc.velocity, forces->wind);
    Vec3 blown = vec3_add_scaled(arc_position(&stride->arc, known), forces->wind, since);
    return (Whereabouts){vec3_add_scaled(blown, through_air, least),
                         vec3_add_scaled(blown, through_air, since),
                         vec3_scale(forces->pull, since * (time + known) / 2)};
}

/* Fills in the two ends of the span, and returns the room that thrust and errors need. */
static inline double whereabouts_during(const Flight *stride, const Forces *forces, Span span,
                                        Whereabouts ends[2]) {
    double from = span.begin - stride->start, to = span.end - stride->start;
    double known = lesser(from, stride->end - stride->start);
    double decay = fastest_decay(forces, vec3_sub(stride->arc.velocity, forces->wind), to);
    ends[0] = whereabouts(stride, forces, known, decay, from);
    ends[1] = whereabouts(stride, forces, known, decay, to);
    double way = (vec3_magnitude(stride->arc.velocity) + vec3_magnitude(forces->wind)) * to;
    return forces->thrust * (to * to - known * known) / 2 + STRIDE_SLACK + 1e-5 * way;
}

static inline Box box_around(const Whereabouts *at) {
    Box line = box_between(at->nearest, at->furthest);
    return box_union(line, box_shifted(line, at->fall));
}

/* Each side of the box around the whereabouts moves outwards ever faster, or inwards ever more
 * slowly, so it is furthest out at one end of the span. */
Box flight_bounds(const Flight *stride, const Forces *forces, Span span) {
    Whereabouts ends[2];
    double room = whereabouts_during(stride, forces, span, ends);
    return box_padded(box_union(box_around(&ends[0]), box_around(&ends[1])), vec3_splat(room));
}

Sleeve flight_sleeve(const Flight *stride, const Forces *forces, Span span) {
    Whereabouts ends[2];
    double room = whereabouts_during(stride, forces, span, ends);
    Vec3 half_fall = vec3_scale(ends[1].fall, 0.5);
    Vec3 reach =
        vec3_add_scaled(vec3_abs(half_fall), vec3_abs(forces->wind), span.end - span.begin);
    return (Sleeve){vec3_add(ends[0].nearest, half_fall), vec3_add(ends[1].furthest, half_fall),
                    vec3_add(reach, vec3_splat(room))};
}
