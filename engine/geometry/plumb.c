#include "geometry/plumb.h"

#include "geometry/surface.h"

/* How far inside the edge the point is, seen from above, times the edge's length. `up` is the sign
 * of the normal's Y. The band outweighs the rounding, so no point falls between two triangles. */
static double depth_inside(Vec3 a, Vec3 b, Vec3 point, double up, double band) {
    double x = b.x - a.x, z = b.z - a.z;
    return up * (z * (point.x - a.x) - x * (point.z - a.z)) + band * (fabs(x) + fabs(z));
}

static bool lies_over(const Triangle *triangle, Box bounds, Vec3 point, double up, double band) {
    Vec3 a = triangle->a, b = triangle->b, c = triangle->c;
    double depth = lesser(depth_inside(a, b, point, up, band), depth_inside(b, c, point, up, band));
    depth = lesser(depth, depth_inside(c, a, point, up, band));

    /* The bands of a needle's two long edges overlap far beyond its tip. */
    double beyond_x = greater(bounds.min.x - point.x, point.x - bounds.max.x);
    double beyond_z = greater(bounds.min.z - point.z, point.z - bounds.max.z);
    return lesser(depth, band - greater(beyond_x, beyond_z)) >= 0;
}

bool plumb_hits_triangle(const Plumb *plumb, const Triangle *triangle, Hit *hit) {
    Vec3 cross = surface_cross(triangle), from = plumb->from, a = triangle->a;
    Box bounds = triangle_bounds(triangle);
    double magnitude = box_magnitude(bounds), band = SURFACE_BAND * magnitude + plumb->slack;
    double up = copysign(1, cross.y), breadth = box_size(bounds).x + box_size(bounds).z;
    if (fabs(cross.y) <= band * breadth / 4 || (plumb->front_only && up < 0)) return false;
    if (!lies_over(triangle, bounds, from, up, band)) return false;

    double fall = (cross.x * (from.x - a.x) + cross.z * (from.z - a.z)) / cross.y;
    double height = clamp(a.y - fall, bounds.min.y, bounds.max.y);
    Vec3 normal = vec3_divide(cross, up * vec3_length(cross));
    if ((height - from.y) * normal.y > band || from.y < bounds.min.y - band) return false;

    bool holds_point = up > 0 && bounds.min.y == bounds.max.y;
    double stand_off = holds_point ? 0 : SURFACE_STAND_OFF * magnitude + 4 * plumb->slack;
    *hit = (Hit){.point = vec3(from.x, lesser(height + stand_off, from.y), from.z),
                 .normal = vec3_add(normal, vec3_splat(0)),
                 .distance = greater(from.y - height, 0),
                 .front = up > 0};
    return true;
}
