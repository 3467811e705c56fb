#include "analysis/zone.h"

#include "geometry/box_surface.h"

/* The share of the radius that counts as well inside. */
#define INNER 0.9

static Vec3 nearest_in_box(Box box, Vec3 point) {
    return vec3_max(box.min, vec3_min(box.max, point));
}

Vec3 zone_random_point(const Zone *zone, Random *random) {
    Box around = zone_bounds(zone);
    Vec3 point;
    for (int axis = 0; axis < 3; axis++)
        point.axis[axis] = random_between(random, around.min.axis[axis], around.max.axis[axis]);
    return zone_clamp(zone, point);
}

Vec3 zone_clamp(const Zone *zone, Vec3 point) {
    Vec3 inset = vec3_min(vec3_scale(box_size(zone->core), 0.5), vec3_splat(1e-3));
    Vec3 nearest = nearest_in_box(box_padded(zone->core, vec3_negate(inset)), point);
    Vec3 offset = vec3_sub(point, nearest);
    double distance = lesser(vec3_length(offset), INNER * zone->radius);
    return vec3_add_scaled(nearest, vec3_normalized(offset), distance);
}

double zone_point_distance(const Zone *zone, Vec3 point) {
    return greater(0, vec3_distance(point, nearest_in_box(zone->core, point)) - zone->radius);
}

/* The nearest point of an upright line is at the height where the segment passes it, seen from
 * above, or else at the nearer end. */
static double distance_to_upright(Box line, Vec3 from, Vec3 to) {
    Vec3 way = vec3_sub(to, from), offset = vec3_sub(line.min, from);
    double length_squared = way.x * way.x + way.z * way.z;
    double share = length_squared > 0 ? (offset.x * way.x + offset.z * way.z) / length_squared : 0;
    Vec3 passing = vec3_add_scaled(from, way, clamp(share, 0, 1));
    Vec3 on_line = nearest_in_box(line, passing);
    return vec3_distance(on_line,
                         on_line.y == passing.y ? passing : edge_closest_point(from, to, on_line));
}

double zone_distance(const Zone *zone, Vec3 from, Vec3 to) {
    if (zone->radius > 0)
        return greater(0, distance_to_upright(zone->core, from, to) - zone->radius);
    Hit hit;
    if (box_touches(zone->core, box_between(from, to)) &&
        segment_hits_box(&(Segment){.from = from, .to = to}, zone->core, &hit))
        return 0;
    /* Each projection onto the other shape comes closer. */
    Vec3 in_core = box_center(zone->core), on_path = from;
    for (int round = 0; round < 4; round++) {
        on_path = edge_closest_point(from, to, in_core);
        in_core = nearest_in_box(zone->core, on_path);
    }
    return vec3_distance(on_path, in_core);
}
