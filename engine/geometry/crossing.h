/* The everyday cases of the segment and plumb tests: those that doubles decide beyond doubt. Single
 * queries and batches share this code, and so agree to the bit. */
#pragma once

#include "geometry/segment.h"
#include "geometry/surface.h"
#include "math/real.h"

/* A triangle, as the tests measure it. */
typedef struct {
    Real3 a, ab, ac;
    Real3 cross;
    Real cross_size; /* These three are largest components. */
    Real size;
    Real magnitude; /* Or up to a few times more. */
    Truth is_sound; /* Whether cancellation has spared the cross product. */
} Facet;

REAL_INLINE Facet facet_of(Real3 a, Real3 b, Real3 c) {
    Real3 ab = real3_sub(b, a), ac = real3_sub(c, a), cross = real3_cross(ab, ac);
    Real cross_size = real3_magnitude(cross);
    Real size = real_max(real3_magnitude(ab), real3_magnitude(ac));
    Real terms = real3_magnitude((Real3){ab.y * ac.z, ab.z * ac.x, ab.x * ac.y});
    Truth is_sound = 64 * cross_size > terms + SURFACE_LEAST_CROSS;
    return (Facet){a, ab, ac, cross, cross_size, size, real3_magnitude(a) + size, is_sound};
}

REAL_INLINE Facet facet_of_triangle(const Triangle *triangle) {
    return facet_of(real3_splat(triangle->a), real3_splat(triangle->b), real3_splat(triangle->c));
}

/* What is neither a hit nor a miss is left to the careful tests. */
typedef struct {
    Truth hits, misses, front;
    Real3 point, normal;
    Real distance, fraction;
} Outcome;

REAL_INLINE void outcome_to_hit(const Outcome *outcome, int lane, Hit *hit) {
    hit->point = real3_lane(&outcome->point, lane);
    hit->normal = real3_lane(&outcome->normal, lane);
    hit->distance = real_lane(&outcome->distance, lane);
    hit->fraction = real_lane(&outcome->fraction, lane);
    hit->front = truth_lane(&outcome->front, lane);
    hit->on_edge = hit->start_solid = false;
    hit->depth = 0;
    hit->center = vec3_splat(0);
}

typedef struct {
    Real3 from, move;
    double slack;
    bool front_only;
} Line;

REAL_INLINE Line line_of(const Segment *segment) {
    Real3 from = real3_splat(segment->from);
    return (Line){from, real3_sub(real3_splat(segment->to), from), segment->slack,
                  segment->front_only};
}

/* Given the outcome's `fraction`, fills in the rest. `upright` is the cross product divided by its
 * size, and `drop` how much lower along it the line ends than it starts.
 *
 * The point stays on the part of the line that was travelled, so it is also on the right side of
 * every other triangle. Only the front of an axis-aligned plane holds it exactly. */
REAL_INLINE void describe_crossing(const Line *line, const Facet *facet, Real3 upright, Real drop,
                                   Outcome *outcome) {
    Real3 from = line->from, move = line->move;
    Real3 part = {real_abs(upright.x), real_abs(upright.y), real_abs(upright.z)};
    outcome->front = drop > 0;
    Truth is_exact = outcome->front & (part.x + part.y + part.z == 1);
    Real stand_off = SURFACE_STAND_OFF * facet->magnitude + 4 * line->slack +
                     0x1p-50 * real3_magnitude(real3_sub(facet->a, from));
    Real travelled = real_max(outcome->fraction - stand_off / real_abs(drop), real_splat(0));
    travelled = real_choose(is_exact, outcome->fraction, travelled);
    outcome->point.x =
        real_choose(is_exact & (part.x == 1), facet->a.x, from.x + move.x * travelled);
    outcome->point.y =
        real_choose(is_exact & (part.y == 1), facet->a.y, from.y + move.y * travelled);
    outcome->point.z =
        real_choose(is_exact & (part.z == 1), facet->a.z, from.z + move.z * travelled);

    Real length = real_sqrt(real3_dot(upright, upright));
    outcome->normal = real3_divide(upright, real_choose(outcome->front, length, -length));
    outcome->distance = outcome->fraction * real_sqrt(real3_dot(move, move));
}

/* Below this slope to the plane, heights in doubles would misplace the crossing. */
#define GRAZING_SLOPE 0x1p-8

/* It decides only where both ends are well clear of the plane, and the line of the edges. */
REAL_INLINE void cross_plainly(const Line *line, const Facet *facet, Outcome *outcome) {
    Real3 to_a = real3_sub(facet->a, line->from), move = line->move;
    Real length = real3_magnitude(move), start = -real3_dot(facet->cross, to_a);
    Real rise = real3_dot(facet->cross, move), end = start + rise;
    Real extent = facet->magnitude + real3_magnitude(to_a) + length;
    Real margin = SURFACE_EDGE_BANDS * (SURFACE_BAND * extent + line->slack);
    Real clearance = margin * facet->cross_size;
    Real lower = real_min(start, end), upper = real_max(start, end);
    Truth stays_aside = (lower > clearance) | (upper < -clearance);
    outcome->hits = (lower < -clearance) & (upper > clearance) & facet->is_sound;
    outcome->misses = stays_aside & facet->is_sound;
    if (truth_all(outcome->misses)) return;

    /* Each corner's weight in the point where the line meets the plane. They add up to |rise|. */
    Real3 about_a = real3_cross(move, to_a);
    Real sign = real_choose(rise < 0, real_splat(-1), real_splat(1));
    Real weight_b = -sign * real3_dot(facet->ac, about_a);
    Real weight_c = sign * real3_dot(facet->ab, about_a);
    Real least = real_min(real_abs(rise) - weight_b - weight_c, real_min(weight_b, weight_c));
    Real doubt = 8 * margin * facet->size * length;
    outcome->misses |= outcome->hits & (least < -doubt);
    if (line->front_only) {
        outcome->misses |= outcome->hits & (rise > 0);
        outcome->hits &= rise < 0;
    }
    outcome->hits &=
        (least > doubt) & (real_abs(rise) > GRAZING_SLOPE * length * facet->cross_size);
    if (!truth_bits(outcome->hits)) return;

    /* Scaled like this, coplanar axis-aligned faces give the very same fraction. */
    Real3 upright = real3_divide(facet->cross, facet->cross_size);
    Real drop = -real3_dot(upright, move);
    outcome->fraction = -real3_dot(upright, to_a) / drop;
    describe_crossing(line, facet, upright, drop, outcome);
}

/* How far inside the edge (x, z) the point is, seen from above, times the edge's length. The band
 * outweighs the rounding, so no point falls between two triangles. */
REAL_INLINE Real depth_inside(Real area, Real x, Real z, Real band) {
    return area + band * (real_abs(x) + real_abs(z));
}

/* How far the value lies outside the range of 0, b and c. */
REAL_INLINE Real beyond_corners(Real value, Real b, Real c) {
    Real least = real_min(real_min(b, c), real_splat(0)),
         most = real_max(real_max(b, c), real_splat(0));
    return real_max(least - value, value - most);
}

/* `up` is the sign of the normal's Y, and `offset` leads from the corner a to the point. */
REAL_INLINE Truth lies_over(const Facet *facet, Real3 offset, Real up, Real band) {
    Real3 ab = facet->ab, ac = facet->ac;
    Real weight_c = up * (ab.z * offset.x - ab.x * offset.z);
    Real weight_b = up * (ac.x * offset.z - ac.z * offset.x);
    Real weight_a = up * ((ac.z - ab.z) * (offset.x - ab.x) - (ac.x - ab.x) * (offset.z - ab.z));
    Real depth = real_min(depth_inside(weight_c, ab.x, ab.z, band),
                          depth_inside(weight_b, ac.x, ac.z, band));
    depth = real_min(depth, depth_inside(weight_a, ac.x - ab.x, ac.z - ab.z, band));

    /* The bands of a needle's two long edges overlap far beyond its tip. */
    Real beyond =
        real_max(beyond_corners(offset.x, ab.x, ac.x), beyond_corners(offset.z, ab.z, ac.z));
    return (depth >= 0) & (beyond <= band);
}

/* The plumb test, which uses only the line's start. It decides for every sound facet. */
REAL_INLINE void drop_plainly(const Line *line, const Facet *facet, Outcome *outcome) {
    Real3 from = line->from, offset = real3_sub(from, facet->a), cross = facet->cross;
    Real band = SURFACE_BAND * facet->magnitude + line->slack;
    outcome->front = cross.y > 0;
    Real up = real_choose(outcome->front, real_splat(1), real_splat(-1));
    Truth is_floor = (line->front_only ? cross.y : real_abs(cross.y)) >
                     band / 4 *
                         real_max(real_abs(facet->ab.x) + real_abs(facet->ab.z),
                                  real_abs(facet->ac.x) + real_abs(facet->ac.z));
    Truth is_over = is_floor & lies_over(facet, offset, up, band);
    outcome->hits = is_over & facet->is_sound;
    outcome->misses = (outcome->hits ^ facet->is_sound);
    if (!truth_bits(outcome->hits)) return;

    Real lowest = real_min(real_min(facet->ab.y, facet->ac.y), real_splat(0));
    Real highest = real_max(real_max(facet->ab.y, facet->ac.y), real_splat(0));
    Real climb = -(cross.x * offset.x + cross.z * offset.z) / cross.y;
    Real height = facet->a.y + real_min(real_max(climb, lowest), highest);
    outcome->normal = real3_divide(cross, up * real_sqrt(real3_dot(cross, cross)));
    outcome->hits &= real_max((height - from.y) * outcome->normal.y, lowest - offset.y) <= band;
    outcome->misses = outcome->hits ^ facet->is_sound;

    Real stand_off = SURFACE_STAND_OFF * facet->magnitude + 4 * line->slack;
    Real rest = real_choose(outcome->front & (lowest == highest), height, height + stand_off);
    outcome->point = (Real3){from.x, real_min(rest, from.y), from.z};
    outcome->distance = real_max(from.y - height, real_splat(0));
    outcome->fraction = real_splat(0);
}
