/* One coordinate of a motion with constant acceleration: value + rate t + bend t^2 / 2. */
#pragma once

#include "math/vec3.h"

typedef struct {
    double value, rate, bend;
} Quadratic;

/* Empty unless begin <= end. */
typedef struct {
    double begin, end;
} Span;

static inline bool span_holds(Span span, double time) {
    return span.begin <= time && time <= span.end;
}

static inline double quadratic_at(Quadratic q, double time) {
    return q.value + (q.rate + q.bend * time / 2) * time;
}

static inline Quadratic quadratic_negated(Quadratic q) {
    return (Quadratic){-q.value, -q.rate, -q.bend};
}

/* The one time, perhaps negative, at which it falls through `level`. NaN if there is none. Each
 * branch is the form of the root in which nothing cancels. */
static inline double quadratic_falls_through(Quadratic q, double level) {
    double height = q.value - level;
    double squared_rate = q.rate * q.rate - 2 * q.bend * height;
    if (!(squared_rate > 0)) return NAN;
    if (q.rate < 0) return 2 * height / (sqrt(squared_rate) - q.rate);
    return q.bend == 0 ? NAN : -(q.rate + sqrt(squared_rate)) / q.bend;
}

static inline double quadratic_rises_through(Quadratic q, double level) {
    return quadratic_falls_through(quadratic_negated(q), -level);
}

/* Trims from both ends of the span the time spent above `level`. False if none is left. */
bool quadratic_clip_above(Quadratic q, double level, Span *span);

static inline bool quadratic_clip(Quadratic q, double low, double high, Span *span) {
    return quadratic_clip_above(q, high, span) &&
           quadratic_clip_above(quadratic_negated(q), -low, span);
}
