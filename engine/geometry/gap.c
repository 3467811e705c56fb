#include "geometry/gap.h"

#include "geometry/surface.h"

/* A share of the coordinates' size. Points closer than this give no direction. */
#define NOISE 0x1p-48

/* The shortest way from an edge to a capsule's axis. */
typedef struct {
    Vec3 foot, span;
    double length_squared;
} Bridge;

/* The point of the axis that is nearest the edge's line. Cross products keep their precision
 * between lines that are almost parallel, where the usual dot products cancel. */
static inline Vec3 axis_nearest_line(const Capsule *capsule, Vec3 from, Vec3 to) {
    Vec3 edge = vec3_sub(to, from), across = vec3_cross(capsule->half_axis, edge);
    double limit = vec3_dot(across, across);
    if (limit == 0) return capsule->center;
    double along = vec3_dot(vec3_cross(vec3_sub(from, capsule->center), edge), across);
    return vec3_add_scaled(capsule->center, capsule->half_axis, clamp(along / limit, -1, 1));
}

static inline Bridge bridge_between(Vec3 foot, Vec3 head) {
    Vec3 span = vec3_sub(head, foot);
    return (Bridge){foot, span, vec3_dot(span, span)};
}

static inline Bridge bridge_to_point(Vec3 point, Vec3 from, Vec3 to) {
    return bridge_between(edge_closest_point(from, to, point), point);
}

static Bridge bridge_to_axis(const Capsule *capsule, Vec3 from, Vec3 to) {
    Vec3 foot = edge_closest_point(from, to, axis_nearest_line(capsule, from, to));
    return bridge_between(foot, axis_closest_point(capsule, foot));
}

static inline Bridge shorter(Bridge a, Bridge b) {
    return a.length_squared <= b.length_squared ? a : b;
}

static inline Bridge rim_to_point(const Triangle *triangle, unsigned edges, Vec3 point) {
    Bridge best = {.length_squared = INFINITY};
    if (edges & EDGE_AB) best = bridge_to_point(point, triangle->a, triangle->b);
    if (edges & EDGE_BC) best = shorter(best, bridge_to_point(point, triangle->b, triangle->c));
    if (edges & EDGE_CA) best = shorter(best, bridge_to_point(point, triangle->c, triangle->a));
    return best;
}

static Bridge rim_to_axis(const Triangle *triangle, const Capsule *capsule) {
    Vec3 a = triangle->a, b = triangle->b, c = triangle->c;
    Bridge best = shorter(bridge_to_axis(capsule, a, b), bridge_to_axis(capsule, b, c));
    return shorter(best, bridge_to_axis(capsule, c, a));
}

static inline Gap gap_across(Bridge bridge, const Capsule *capsule, const Triangle *triangle,
                             Vec3 facing) {
    double length = sqrt(bridge.length_squared);
    bool has_direction = length > NOISE * triangle_magnitude(triangle);
    Vec3 normal = has_direction ? vec3_divide(bridge.span, length) : facing;
    return (Gap){length - capsule->radius, normal, bridge.foot, false};
}

Gap gap_to_triangle(const Capsule *capsule, const Triangle *triangle, Vec3 normal) {
    double height = vec3_dot(vec3_sub(capsule->center, triangle->a), normal);
    Vec3 facing = height < 0 ? vec3_negate(normal) : normal;
    height = fabs(height);

    /* Only the point of the axis that is nearest the plane can be nearest the triangle's inside. */
    double rise = vec3_dot(capsule->half_axis, facing), lowest = height - fabs(rise);
    double along = rise == 0 ? 0 : lowest >= 0 ? copysign(1, -rise) : -height / rise;
    Vec3 nearest = vec3_add_scaled(capsule->center, capsule->half_axis, along);
    unsigned edges = triangle_edges_facing(triangle, normal, nearest);
    if (!edges) {
        Vec3 point = vec3_add_scaled(nearest, facing, -greater(lowest, 0));
        return (Gap){lowest - capsule->radius, facing, point, true};
    }

    /* The rest of the axis does not matter where the gap only grows along it from that point, as
     * for a sphere or for feet on a floor. */
    Bridge bridge = rim_to_point(triangle, edges, nearest);
    double growth = vec3_dot(bridge.span, capsule->half_axis);
    bool is_shortest = growth == 0 || (fabs(along) == 1 && growth * along < 0);
    return gap_across(is_shortest ? bridge : rim_to_axis(triangle, capsule), capsule, triangle,
                      facing);
}

/* Some unit vector at right angles to both, either of which may be zero. */
static Vec3 across_both(Vec3 a, Vec3 b) {
    Vec3 across = vec3_cross(a, b), axis = vec3_is_zero(a) ? b : a;
    if (vec3_is_zero(across)) across = vec3_cross(axis, vec3(0, 0, 1));
    return vec3_is_zero(across) ? vec3(1, 0, 0) : vec3_normalized(across);
}

Gap gap_to_capsule(const Capsule *capsule, const Capsule *other) {
    Vec3 from = vec3_sub(other->center, other->half_axis);
    Vec3 to = vec3_add(other->center, other->half_axis);
    Bridge bridge = bridge_to_axis(capsule, from, to);
    double length = sqrt(bridge.length_squared);
    bool has_direction = length > NOISE * box_magnitude(box_between(from, to));
    Vec3 normal = has_direction ? vec3_divide(bridge.span, length)
                                : across_both(capsule->half_axis, other->half_axis);
    Vec3 point = vec3_add_scaled(bridge.foot, normal, other->radius);
    return (Gap){length - capsule->radius - other->radius, normal, point, false};
}
