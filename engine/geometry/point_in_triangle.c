#include "geometry/point_in_triangle.h"

#include "geometry/surface.h"

/* How far outside an edge a point may lie, as a share of the largest coordinate. */
#define EDGE_BAND 0x1p-49

static inline double band_around(const Triangle *triangle, Vec3 point) {
    return EDGE_BAND * greater(triangle_magnitude(triangle), vec3_magnitude(point));
}

/* `band` is scaled by the size of the normal. */
static inline bool within_edge(Vec3 from, Vec3 to, Vec3 point, Vec3 normal, double band) {
    Vec3 edge = vec3_sub(to, from);
    double side = vec3_dot(vec3_cross(edge, vec3_sub(point, from)), normal);
    return side >= -band * vec3_magnitude(edge);
}

PointVerdict point_in_triangle_full(const Triangle *triangle, Vec3 point) {
    Vec3 normal = surface_cross(triangle);
    double band = band_around(triangle, point) * vec3_magnitude(normal);
    bool ab = within_edge(triangle->a, triangle->b, point, normal, band);
    bool bc = within_edge(triangle->b, triangle->c, point, normal, band);
    bool ca = within_edge(triangle->c, triangle->a, point, normal, band);
    return (PointVerdict){ab & bc & ca & !vec3_is_zero(normal), 3};
}

PointVerdict point_in_triangle_early(const Triangle *triangle, Vec3 point) {
    Vec3 normal = surface_cross(triangle);
    if (vec3_is_zero(normal)) return (PointVerdict){false, 0};
    double band = band_around(triangle, point) * vec3_magnitude(normal);
    if (!within_edge(triangle->a, triangle->b, point, normal, band))
        return (PointVerdict){false, 1};
    if (!within_edge(triangle->b, triangle->c, point, normal, band))
        return (PointVerdict){false, 2};
    return (PointVerdict){within_edge(triangle->c, triangle->a, point, normal, band), 3};
}

static inline double cross_y(Vec3 from, Vec3 to, Vec3 point) {
    return (to.z - from.z) * (point.x - from.x) - (to.x - from.x) * (point.z - from.z);
}

static inline double span_xz(Vec3 from, Vec3 to) {
    return greater(fabs(to.x - from.x), fabs(to.z - from.z));
}

static inline bool within_edge_xz(Vec3 from, Vec3 to, Vec3 point, double winding, double band) {
    return winding * cross_y(from, to, point) >= -band * span_xz(from, to);
}

PointVerdict point_in_triangle_xz(const Triangle *triangle, Vec3 point) {
    Vec3 a = triangle->a, b = triangle->b, c = triangle->c;
    double area = cross_y(a, b, c), winding = copysign(1, area);
    double band = EDGE_BAND * triangle_magnitude(triangle);
    if (fabs(area) <= band * greater(span_xz(a, b), span_xz(a, c))) return (PointVerdict){false, 0};
    if (!within_edge_xz(a, b, point, winding, band)) return (PointVerdict){false, 1};
    if (!within_edge_xz(b, c, point, winding, band)) return (PointVerdict){false, 2};
    return (PointVerdict){within_edge_xz(c, a, point, winding, band), 3};
}

const PointTest POINT_TESTS[POINT_TEST_COUNT] = {
    [POINT_TEST_FULL] = {"full", point_in_triangle_full},
    [POINT_TEST_EARLY] = {"early", point_in_triangle_early},
    [POINT_TEST_XZ] = {"xz", point_in_triangle_xz},
};
