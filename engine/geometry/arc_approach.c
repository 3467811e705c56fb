#include "geometry/arc_approach.h"

/* Everything here works on an arc relative to the target, and evaluates it as a vector. Expanding
 * the quartic would square the rounding error of a long flight into more than a small radius. */

typedef struct {
    double value, slope;
} Sample;

typedef Sample Measure(const Arc *offset, double time);

static inline Sample distance_at(const Arc *offset, double time) {
    Vec3 position = arc_position(offset, time);
    double distance = vec3_length(position);
    return (Sample){distance, vec3_dot(position, arc_velocity(offset, time)) / distance};
}

/* Half the rate of change of the squared distance: zero where the distance turns. */
static inline Sample recession_at(const Arc *offset, double time) {
    Vec3 position = arc_position(offset, time), velocity = arc_velocity(offset, time);
    return (Sample){vec3_dot(position, velocity),
                    vec3_dot(velocity, velocity) + vec3_dot(position, offset->acceleration)};
}

/* Where a measure that is monotonic over the bracket passes `level`: Newton's method, which
 * halves the bracket instead whenever it would leave that. */
static inline __attribute__((always_inline)) double solve(Measure *measure, const Arc *offset,
                                                          double level, Span bracket) {
    double time = bracket.begin;
    Sample sample = measure(offset, time);
    bool begins_above = sample.value > level;
    for (int round = 0; round < 100; round++) {
        double next = time - (sample.value - level) / sample.slope;
        if (fabs(next - time) <= 0x1p-50 * time) break;
        if (!(bracket.begin < next && next < bracket.end)) next = (bracket.begin + bracket.end) / 2;
        if (next == time) break;
        time = next;
        sample = measure(offset, time);
        *((sample.value > level) == begins_above ? &bracket.begin : &bracket.end) = time;
    }
    return time;
}

enum { MAX_KNOTS = 7 };

/* Rising times, from one end of the span to the other, between which the distance is monotonic. */
typedef struct {
    double times[MAX_KNOTS];
    int count;
} Knots;

/* The recession is monotonic from the last knot to `time`, so the distance turns at most once. */
static void extend_knots(Knots *knots, const Arc *offset, double time) {
    Span stretch = {knots->times[knots->count - 1], time};
    if (recession_at(offset, stretch.begin).value * recession_at(offset, time).value < 0)
        knots->times[knots->count++] = solve(recession_at, offset, 0, stretch);
    knots->times[knots->count++] = time;
}

static Knots find_knots(const Arc *offset, Span span) {
    Quadratic recession_slope = {recession_at(offset, 0).slope,
                                 3 * vec3_dot(offset->velocity, offset->acceleration),
                                 3 * vec3_dot(offset->acceleration, offset->acceleration)};
    double bends[] = {quadratic_falls_through(recession_slope, 0),
                      quadratic_rises_through(recession_slope, 0)};
    Knots knots = {{span.begin}, 1};
    for (int i = 0; i < 2; i++)
        if (span_holds(span, bends[i])) extend_knots(&knots, offset, bends[i]);
    extend_knots(&knots, offset, span.end);
    return knots;
}

/* The first accepted entry at which `along`, a height on the target's axis, is within `length`. */
static double first_entry(const Approach *approach, const Arc *offset, Quadratic along,
                          double length) {
    Knots knots = find_knots(offset, approach->search);
    bool outside = distance_at(offset, knots.times[0]).value > approach->distance;
    for (int i = 1; i < knots.count; i++) {
        bool was_outside = outside;
        outside = distance_at(offset, knots.times[i]).value > approach->distance;
        if (outside || !was_outside) continue;
        Span stretch = {knots.times[i - 1], knots.times[i]};
        double time = solve(distance_at, offset, approach->distance, stretch);
        double height = quadratic_at(along, time);
        if (span_holds(approach->accepted, time) && 0 <= height && height <= length) return time;
    }
    return INFINITY;
}

double approach_point(const Approach *approach, Vec3 point) {
    Arc offset = *approach->arc;
    offset.origin = vec3_sub(offset.origin, point);
    return first_entry(approach, &offset, (Quadratic){0, 0, 0}, 0);
}

double approach_shaft(const Approach *approach, Vec3 a, Vec3 b) {
    const Arc *arc = approach->arc;
    double length = vec3_distance(a, b);
    if (length == 0) return INFINITY;
    Vec3 axis = vec3_divide(vec3_sub(b, a), length);
    Arc offset = {vec3_reject(vec3_sub(arc->origin, a), axis), vec3_reject(arc->velocity, axis),
                  vec3_reject(arc->acceleration, axis)};
    return first_entry(approach, &offset, arc_along(arc, a, axis), length);
}
