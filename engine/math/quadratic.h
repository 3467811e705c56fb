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

static inline Span span_overlap(Span a, Span b) {
    return (Span){greater(a.begin, b.begin), lesser(a.end, b.end)};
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
static inline bool quadratic_clip_above(Quadratic q, double level, Span *span) {
    if (span->begin <= span->end && quadratic_at(q, span->begin) < level &&
        quadratic_at(q, span->end) < level)
        return true;
    double height = q.value - level, squared_rate = q.rate * q.rate - 2 * q.bend * height;
    if (!(squared_rate > 0)) return q.bend < 0 || height <= 0;

    /* The two roots, as quadratic_falls_through gives them. Without a bend, one is NaN. */
    double sum = q.rate < 0 ? q.rate - sqrt(squared_rate) : q.rate + sqrt(squared_rate);
    double near = -2 * height / sum, far = q.bend == 0 ? NAN : -sum / q.bend;
    double falls = q.rate < 0 ? near : far, rises = q.rate < 0 ? far : near;

    /* One that bends down is above between the roots, which only matters at the span's ends. */
    if (q.bend >= 0 || rises < span->begin) span->begin = greater(falls, span->begin);
    if (q.bend >= 0 || falls > span->end) span->end = lesser(rises, span->end);
    return span->begin <= span->end;
}

static inline bool quadratic_clip(Quadratic q, double low, double high, Span *span) {
    return quadratic_clip_above(q, high, span) &&
           quadratic_clip_above(quadratic_negated(q), -low, span);
}
