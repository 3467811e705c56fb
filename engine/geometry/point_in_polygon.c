#include "geometry/point_in_polygon.h"

#include "math/orientation.h"

static bool is_between(double value, double a, double b) {
    return lesser(a, b) <= value && value <= greater(a, b);
}

/* Counts the edges that a ray along X crosses. A corner that is level with the ray counts as lying
 * before it, so the two edges that meet there are crossed once, twice or never, as they should. */
RingSide point_in_ring(Vec3 point, const Vec3 *corners, size_t count) {
    bool inside = false;
    for (size_t i = 0; i < count; i++) {
        Vec3 from = corners[i], to = corners[i + 1 < count ? i + 1 : 0];
        if (!is_between(point.z, from.z, to.z)) continue;
        int side = orientation_xz(from, to, point);
        if (side == 0 && is_between(point.x, from.x, to.x)) return RING_BOUNDARY;
        bool straddles = (from.z > point.z) != (to.z > point.z);
        if (straddles && (side > 0) == (to.z > from.z)) inside = !inside;
    }
    return inside ? RING_INSIDE : RING_OUTSIDE;
}
