#include "geometry/segment.h"

#include "geometry/surface.h"

/* Within so many bands of an edge, a neighbour may report the same crossing. */
#define EDGE_BANDS 0x1p11

/* Below this slope to the plane, heights in doubles would misplace the crossing. */
#define GRAZING_SLOPE 0x1p-8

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
    crossing->on_edge = gap <= EDGE_BANDS * band;
    return gap <= 2 * band || triangle_covers(crossing->triangle, crossing->normal, point);
}

/* False if the ends prove to be on one side after all. */
static bool find_fraction_precisely(Crossing *crossing) {
    double start = crossing->start, end = crossing->end;
    if (!is_axis_aligned(crossing->normal)) {
        start = precise_height(crossing->triangle, crossing->segment->from);
        end = precise_height(crossing->triangle, crossing->segment->to);
    }
    crossing->fraction = start / (start - end) + 0.0;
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
    crossing->on_edge = pass.gap <= EDGE_BANDS * band;
    if (weights.x >= 0 && weights.y >= 0 && weights.z >= 0) return true;

    /* It passes outside, and meets the edge where it comes closest. */
    Vec3 move = crossing->move, further = vec3_sub(pass.point, point);
    if (vec3_magnitude(further) > 4 * band)
        crossing->fraction += vec3_dot(further, move) / vec3_dot(move, move);
    return pass.gap <= band && crossing->fraction >= 0 && crossing->fraction <= 1;
}

/* Doubles decide, unless the line is near an edge or grazes the plane. */
static bool crosses(Crossing *crossing, double cross_magnitude) {
    const Triangle *triangle = crossing->triangle;
    Vec3 ab = vec3_sub(triangle->b, triangle->a), ca = vec3_sub(triangle->a, triangle->c);
    Vec3 to_a = vec3_sub(triangle->a, crossing->segment->from);
    Vec3 about_a = vec3_cross(crossing->move, to_a);
    double drop = crossing->start - crossing->end, sign = copysign(1, -drop);
    double weight_b = sign * vec3_dot(ca, about_a), weight_c = sign * vec3_dot(ab, about_a);
    double weight_a = fabs(drop) * cross_magnitude - weight_b - weight_c;
    double least = lesser(weight_a, lesser(weight_b, weight_c));

    double length = vec3_magnitude(crossing->move);
    double size = vec3_magnitude(ab) + vec3_magnitude(ca);
    double margin = EDGE_BANDS * band_at(crossing, 0) + SURFACE_BAND * vec3_magnitude(to_a);
    double doubt = 4 * size * (margin * length + SURFACE_BAND * size * crossing->magnitude);
    if (least < -doubt) return false;
    if (least <= doubt || fabs(drop) < GRAZING_SLOPE * length) return crosses_precisely(crossing);
    crossing->fraction = crossing->start / drop;
    crossing->on_edge = false;
    return true;
}

/* The point stays on the part of the segment that was travelled, so it is also on the right side
 * of every other triangle. Only an axis-aligned plane can hold it exactly. */
static Vec3 point_of(const Crossing *crossing) {
    Vec3 from = crossing->segment->from;
    if (crossing->front && is_axis_aligned(crossing->normal)) {
        Vec3 point = vec3_add_scaled(from, crossing->move, crossing->fraction);
        for (int axis = 0; axis < 3; axis++)
            if (crossing->normal.axis[axis] != 0)
                point.axis[axis] = crossing->triangle->a.axis[axis];
        return point;
    }
    double stand_off = SURFACE_STAND_OFF * crossing->magnitude + 4 * crossing->segment->slack +
                       0x1p-50 * vec3_magnitude(from);
    double drop = fabs(crossing->start - crossing->end);
    return vec3_add_scaled(from, crossing->move, greater(crossing->fraction - stand_off / drop, 0));
}

static void describe(const Crossing *crossing, Hit *hit) {
    double length = vec3_length(crossing->normal);
    Vec3 normal = vec3_divide(crossing->normal, crossing->front ? length : -length);
    *hit = (Hit){.point = point_of(crossing),
                 .normal = vec3_add(normal, vec3_splat(0)),
                 .distance = crossing->fraction * vec3_length(crossing->move),
                 .fraction = crossing->fraction,
                 .front = crossing->front,
                 .on_edge = crossing->on_edge};
}

static bool meets_with_end_on_plane(Crossing *crossing, bool starts_on_plane) {
    const Segment *segment = crossing->segment;
    if (starts_on_plane && end_touches(crossing, segment->from, 0)) return crossing->front;
    if (!starts_on_plane && end_touches(crossing, segment->to, 1)) return true;
    return crosses_precisely(crossing);
}

bool segment_hits_triangle(const Segment *segment, const Triangle *triangle, Hit *hit) {
    Vec3 cross = surface_cross(triangle);
    double cross_magnitude = vec3_magnitude(cross);
    if (cross_magnitude == 0) return false;

    Crossing crossing = {.segment = segment,
                         .triangle = triangle,
                         .move = vec3_sub(segment->to, segment->from),
                         .normal = vec3_divide(cross, cross_magnitude),
                         .magnitude = triangle_magnitude(triangle)};
    crossing.start = vec3_dot(crossing.normal, vec3_sub(segment->from, triangle->a));
    crossing.end = vec3_dot(crossing.normal, vec3_sub(segment->to, triangle->a));
    int start_side = side_of(&crossing, segment->from, crossing.start);
    int end_side = side_of(&crossing, segment->to, crossing.end);
    crossing.front = start_side > end_side;
    if (start_side == end_side || (segment->front_only && !crossing.front)) return false;

    bool meets = start_side == -end_side ? crosses(&crossing, cross_magnitude)
                                         : meets_with_end_on_plane(&crossing, start_side == 0);
    if (meets) describe(&crossing, hit);
    return meets;
}
