#include "geometry/triangle.h"

#include "geometry/surface.h"

Vec3 triangle_normal(const Triangle *triangle) {
    return vec3_normalized(surface_cross(triangle));
}

static inline bool left_of_edge(Vec3 from, Vec3 to, Vec3 normal, Vec3 point) {
    return vec3_dot(vec3_cross(vec3_sub(to, from), vec3_sub(point, from)), normal) >= 0;
}

/* At a needle's tip two edges are so near parallel that rounding lets through points far beyond
 * it. No point of a triangle lies beyond both other corners as seen from the first. */
static inline bool short_of_corners(Vec3 corner, Vec3 b, Vec3 c, Vec3 point) {
    Vec3 outwards = vec3_add(vec3_sub(corner, b), vec3_sub(corner, c));
    bool is_sharp = vec3_dot(vec3_sub(corner, b), vec3_sub(corner, c)) > 0;
    return !is_sharp || vec3_dot(vec3_sub(point, corner), outwards) <= 0;
}

unsigned triangle_edges_facing(const Triangle *triangle, Vec3 normal, Vec3 point) {
    Vec3 a = triangle->a, b = triangle->b, c = triangle->c;
    unsigned edges = EDGE_AB * !left_of_edge(a, b, normal, point) |
                     EDGE_BC * !left_of_edge(b, c, normal, point) |
                     EDGE_CA * !left_of_edge(c, a, normal, point);
    if (edges) return edges;
    bool covers = short_of_corners(a, b, c, point) && short_of_corners(b, c, a, point) &&
                  short_of_corners(c, a, b, point);
    return covers ? 0 : EDGE_AB | EDGE_BC | EDGE_CA;
}

bool triangle_covers(const Triangle *triangle, Vec3 normal, Vec3 point) {
    return !triangle_edges_facing(triangle, normal, point);
}

static Vec3 nearer(Vec3 a, Vec3 b, Vec3 point) {
    Vec3 to_a = vec3_sub(a, point), to_b = vec3_sub(b, point);
    return vec3_dot(to_a, to_a) <= vec3_dot(to_b, to_b) ? a : b;
}

Vec3 triangle_closest_point(const Triangle *triangle, Vec3 point) {
    Vec3 a = triangle->a, b = triangle->b, c = triangle->c, normal = triangle_normal(triangle);
    if (!vec3_is_zero(normal) && triangle_covers(triangle, normal, point))
        return vec3_add_scaled(point, normal, -vec3_dot(vec3_sub(point, a), normal));
    Vec3 best = nearer(edge_closest_point(a, b, point), edge_closest_point(b, c, point), point);
    return nearer(best, edge_closest_point(c, a, point), point);
}

/* Whether the box, seen along `axis`, lies wholly outside the span from 0 to `extent`. */
static inline bool separates(Vec3 axis, double extent, Box box) {
    Vec3 from_min = vec3_mul(axis, box.min), from_max = vec3_mul(axis, box.max);
    Vec3 low = vec3_min(from_min, from_max), high = vec3_max(from_min, from_max);
    return low.x + low.y + low.z > greater(extent, 0) ||
           high.x + high.y + high.z < lesser(extent, 0);
}

static bool edge_separates(Vec3 from, Vec3 to, Vec3 opposite, Box box) {
    Vec3 edge = vec3_sub(to, from), apex = vec3_sub(opposite, from);
    Vec3 x = vec3(0, -edge.z, edge.y), y = vec3(edge.z, 0, -edge.x), z = vec3(-edge.y, edge.x, 0);
    box = box_shifted(box, vec3_negate(from));
    return separates(x, vec3_dot(x, apex), box) || separates(y, vec3_dot(y, apex), box) ||
           separates(z, vec3_dot(z, apex), box);
}

static bool holds_point(Box box, Vec3 point) {
    return box_holds(box, (Box){point, point});
}

/* The separating axis test. It measures from the triangle's corners, not the box's centre, which
 * keeps shapes that touch on a lattice exact. */
bool triangle_touches_box(const Triangle *triangle, Box box) {
    Vec3 a = triangle->a, b = triangle->b, c = triangle->c;
    if (!box_touches(triangle_bounds(triangle), box)) return false;
    if (holds_point(box, a) || holds_point(box, b) || holds_point(box, c)) return true;
    Vec3 cross = triangle_cross(triangle);
    double warp_b = vec3_dot(cross, vec3_sub(b, a)), warp_c = vec3_dot(cross, vec3_sub(c, a));
    Box from_a = box_shifted(box, vec3_negate(a));
    if (separates(cross, warp_b, from_a) && separates(cross, warp_c, from_a)) return false;
    return !edge_separates(a, b, c, box) && !edge_separates(b, c, a, box) &&
           !edge_separates(c, a, b, box);
}
