#include "math/quadratic.h"

bool quadratic_clip_above(Quadratic q, double level, Span *span) {
    if (span->begin <= span->end && quadratic_at(q, span->begin) < level &&
        quadratic_at(q, span->end) < level)
        return true;
    double falls = quadratic_falls_through(q, level), rises = quadratic_rises_through(q, level);
    if (isnan(falls) && isnan(rises)) return q.bend < 0 || q.value <= level;
    if (q.bend < 0) {
        /* It is above between the two roots, which only matters at the span's ends. */
        if (rises < span->begin) span->begin = greater(falls, span->begin);
        if (falls > span->end) span->end = lesser(rises, span->end);
    } else {
        span->begin = greater(falls, span->begin);
        span->end = lesser(rises, span->end);
    }
    return span->begin <= span->end;
}
