#include "geometry/arc.h"

#include "math/elementary.h"

bool arc_clip(const Arc *arc, Box box, double *begin, double *end) {
    Span span = {*begin, *end};
    for (int i = 0; i < 3; i++) {
        Quadratic path = {arc->origin.axis[i], arc->velocity.axis[i], arc->acceleration.axis[i]};
        if (!quadratic_clip(path, box.min.axis[i], box.max.axis[i], &span)) return false;
    }
    *begin = span.begin;
    *end = span.end;
    return true;
}

static double speed_at(const Arc *arc, double time) {
    return vec3_length(arc_velocity(arc, time));
}

/* u + sqrt(u^2 + across^2), in the form in which nothing cancels. */
static double plus_speed(double along, double speed, double across) {
    return along >= 0 ? along + speed : across * across / (speed - along);
}

/* Twice the integral of sqrt(u^2 + across^2) for u from `first` to `last`. */
static double speed_integral(double first, double last, double across) {
    double first_speed = sqrt(first * first + across * across);
    double last_speed = sqrt(last * last + across * across);
    double straight = last * last_speed - first * first_speed;
    if (across <= 1e-12 * greater(first_speed, last_speed)) return straight;
    double ratio = plus_speed(last, last_speed, across) / plus_speed(first, first_speed, across);
    return straight + across * across * natural_log(ratio);
}

double arc_length(const Arc *arc, double time) {
    double squared_pull = vec3_dot(arc->acceleration, arc->acceleration);
    double squared_speed = vec3_dot(arc->velocity, arc->velocity);
    if (squared_pull == 0) return sqrt(squared_speed) * time;

    /* The closed form cancels where the velocity changes little. There Gauss's three-point rule is
     * good to twelve digits, and quicker. */
    if (256 * squared_pull * time * time <= squared_speed) {
        Quadratic square = {squared_speed, 2 * vec3_dot(arc->velocity, arc->acceleration),
                            2 * squared_pull};
        double aside = sqrt(0.15) * time, middle = time / 2;
        double outer =
            sqrt(quadratic_at(square, middle - aside)) + sqrt(quadratic_at(square, middle + aside));
        return (5 * outer + 8 * sqrt(quadratic_at(square, middle))) * (time * (1.0 / 18));
    }

    double pull = sqrt(squared_pull);
    Vec3 down = vec3_divide(arc->acceleration, pull);
    double along = vec3_dot(arc->velocity, down);
    double across = vec3_length(vec3_reject(arc->velocity, down));
    return speed_integral(along, along + pull * time, across) / (2 * pull);
}

double arc_time_at_length(const Arc *arc, double length, double limit) {
    if (length <= 0) return 0;
    if (vec3_is_zero(arc->acceleration)) return lesser(length / vec3_length(arc->velocity), limit);

    /* Newton's method, which halves the bracket instead whenever it would leave that. */
    Span bracket = {0, limit};
    double time = lesser(length / vec3_length(arc->velocity), limit);
    for (int round = 0; round < 100; round++) {
        double excess = arc_length(arc, time) - length;
        if (fabs(excess) <= 1e-12 * length) break;
        *(excess > 0 ? &bracket.end : &bracket.begin) = time;
        time -= excess / speed_at(arc, time);
        if (!span_holds(bracket, time)) time = (bracket.begin + bracket.end) / 2;
    }
    return time;
}
