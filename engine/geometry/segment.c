#include "geometry/segment.h"

#include "geometry/crossing.h"

/* For what cross_plainly leaves open: slivers, grazes, ends near the plane and lines near edges. */
typedef struct {
    const Segment *segment;
    const Triangle *triangle;
    Vec3 move;
    Vec3 normal;       /* Its largest component is 1, so coplanar axis-aligned faces agree. */
    double start, end; /* The heights of the ends along `normal`. */
    double magnitude;  /* The triangle's. */
    bool front;

    double fraction;
    bool on_edge;
} Crossing;

static double band_at(const Crossing *crossing, double magnitude) {
    return SURFACE_BAND * greater(crossing->magnitude, magnitude) + crossing->segment->slack;
}

/* 1 in front of the plane, -1 behind it, 0 on it. */
static int side_of(const Crossing *crossing, Vec3 point, double height) {
    double band = band_at(crossing, vec3_magnitude(point));
    return (height > band) - (height < -band);
}

static bool is_axis_aligned(Vec3 normal) {
    return (normal.x == 0) + (normal.y == 0) + (normal.z == 0) == 2;
}

typedef struct {
    double gap; /* From the line to the edge. */
    Vec3 point; /* On the edge. */
} Pass;

static Pass pass_edge(Vec3 origin, Vec3 direction, Vec3 a, Vec3 b) {
    Vec3 start = vec3_reject(vec3_sub(a, origin), direction);
    Vec3 edge = vec3_reject(vec3_sub(b, a), direction);
    double along = clamp(-vec3_dot(start, edge) / vec3_dot(edge, edge), 0, 1);
    return (Pass){vec3_length(vec3_add_scaled(start, edge, along)), vec3_lerp(a, b, along)};
}

static Pass closer(Pass a, Pass b) {
    return a.gap <= b.gap ? a : b;
}

/* Where a line comes closest to the triangle's edges. A zero direction makes it a point. */
static Pass pass_edges(const Triangle *triangle, Vec3 origin, Vec3 direction) {
    Vec3 a = triangle->a, b = triangle->b, c = triangle->c;
    Pass best = closer(pass_edge(origin, direction, a, b), pass_edge(origin, direction, b, c));
    return closer(best, pass_edge(origin, direction, c, a));
}

/* For an end that is on the plane. */
static bool end_touches(Crossing *crossing, Vec3 point, double fraction) {
    double gap = pass_edges(crossing->triangle, point, vec3_splat(0)).gap;
    double band = band_at(crossing, 0);
    crossing->fraction = fraction;
    crossing->on_edge = gap <= SURFACE_EDGE_BANDS * band;
    return gap <= 2 * band || triangle_covers(crossing->triangle, crossing->normal, point);
}

/* False if the ends prove to be on one side after all. */
static bool find_fraction_precisely(Crossing *crossing) {
    double start = crossing->start, drop = -vec3_dot(crossing->normal, crossing->move);
    if (!is_axis_aligned(crossing->normal)) {
        start = precise_height(crossing->triangle, crossing->segment->from);
        drop = start - precise_height(crossing->triangle, crossing->segment->to);
    }
    crossing->fraction = start / drop + 0.0;
    return crossing->fraction >= 0 && crossing->fraction <= 1;
}

static bool crosses_precisely(Crossing *crossing) {
    if (!find_fraction_precisely(crossing)) return false;
    const Triangle *triangle = crossing->triangle;
    Vec3 weights = precise_weights(triangle, crossing->segment->from, crossing->segment->to);
    weights = vec3_divide(weights, weights.x + weights.y + weights.z);

    /* Taken from the corners, this point is as good however far away the segment starts. */
    Vec3 point = vec3_add_scaled(triangle->a, vec3_sub(triangle->b, triangle->a), weights.y);
    point = vec3_add_scaled(point, vec3_sub(triangle->c, triangle->a), weights.z);
    Pass pass = pass_edges(triangle, point, vec3_normalized(crossing->move));
    double band = band_at(crossing, 0);
    crossing->on_edge = pass.gap <= SURFACE_EDGE_BANDS * band;
    if (weights.x >= 0 && weights.y >= 0 && weights.z >= 0) return true;

    /* It passes outside, and meets the edge where it comes closest. */
    Vec3 move = crossing->move, further = vec3_sub(pass.point, point);
    if (vec3_magnitude(further) > 4 * band)
        crossing->fraction += vec3_dot(further, move) / vec3_dot(move, move);
    return pass.gap <= band && crossing->fraction >= 0 && crossing->fraction <= 1;
}

static bool meets_with_end_on_plane(Crossing *crossing, bool starts_on_plane) {
    const Segment *segment = crossing->segment;
    if (starts_on_plane && end_touches(crossing, segment->from, 0)) return crossing->front;
    if (!starts_on_plane && end_touches(crossing, segment->to, 1)) return true;
    return crosses_precisely(crossing);
}

static void describe(const Crossing *crossing, Hit *hit) {
    Line line = line_of(crossing->segment);
    Facet facet = facet_of_triangle(crossing->triangle);
    double drop = copysign(crossing->start - crossing->end, crossing->front ? 1 : -1);
    Outcome outcome = {.fraction = crossing->fraction};
    describe_crossing(&line, &facet, real3_splat(crossing->normal), drop, &outcome);
    outcome_to_hit(&outcome, 0, hit);
    hit->on_edge = crossing->on_edge;
}

__attribute__((noinline)) static bool hits_carefully(const Segment *segment,
                                                     const Triangle *triangle, Hit *hit) {
    Vec3 cross = surface_cross(triangle);
    if (vec3_is_zero(cross)) return false;
    Crossing crossing = {.segment = segment,
                         .triangle = triangle,
                         .move = vec3_sub(segment->to, segment->from),
                         .normal = vec3_divide(cross, vec3_magnitude(cross)),
                         .magnitude = triangle_magnitude(triangle)};
    crossing.start = vec3_dot(crossing.normal, vec3_sub(segment->from, triangle->a));
    crossing.end = vec3_dot(crossing.normal, vec3_sub(segment->to, triangle->a));
    int start_side = side_of(&crossing, segment->from, crossing.start);
    int end_side = side_of(&crossing, segment->to, crossing.end);
    crossing.front = start_side > end_side;
    if (start_side == end_side || (segment->front_only && !crossing.front)) return false;

    bool meets = start_side == -end_side ? crosses_precisely(&crossing)
                                         : meets_with_end_on_plane(&crossing, start_side == 0);
    if (meets) describe(&crossing, hit);
    return meets;
}

bool segment_hits_triangle(const Segment *segment, const Triangle *triangle, Hit *hit) {
    Line line = line_of(segment);
    Facet facet = facet_of_triangle(triangle);
    Outcome outcome;
    cross_plainly(&line, &facet, &outcome);
    if (outcome.misses) return false;
    if (!outcome.hits) return hits_carefully(segment, triangle, hit);
    outcome_to_hit(&outcome, 0, hit);
    return true;
}
