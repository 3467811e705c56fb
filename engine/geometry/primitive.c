#include "geometry/primitive.h"

#include "geometry/box_surface.h"

Vec3 primitive_nearest_point(const Primitive *primitive, Vec3 point) {
    if (primitive->is_box)
        return vec3_min(vec3_max(point, primitive->bounds.min), primitive->bounds.max);
    const Capsule *capsule = &primitive->capsule;
    Vec3 core = axis_closest_point(capsule, point);
    double distance = vec3_distance(point, core);
    return distance > capsule->radius ? vec3_lerp(core, point, capsule->radius / distance) : point;
}

/* The shortest way out of a box, for a point inside it. */
typedef struct {
    Vec3 normal;
    double depth;
} WayOut;

static WayOut way_out_of(Box box, Vec3 point) {
    WayOut best = {.depth = INFINITY};
    for (int side = 0; side < 6; side++) {
        int axis = side / 2;
        double sign = side % 2 ? 1 : -1;
        double depth = sign * ((side % 2 ? box.max : box.min).axis[axis] - point.axis[axis]);
        if (depth >= best.depth) continue;
        best = (WayOut){.depth = depth};
        best.normal.axis[axis] = sign;
    }
    return best;
}

double primitive_clearance(const Primitive *primitive, Vec3 center, double radius) {
    if (!primitive->is_box) return capsule_clearance(&primitive->capsule, center, radius);
    double distance = vec3_distance(center, primitive_nearest_point(primitive, center));
    return (distance > 0 ? distance : -way_out_of(primitive->bounds, center).depth) - radius;
}

static bool line_enters_capsule(Vec3 from, Vec3 to, const Capsule *capsule, Hit *hit) {
    Sweep point = {.shape.center = from, .to = to};
    return sweep_hits_capsule(&point, capsule, hit) && !hit->start_solid;
}

static bool line_enters(Vec3 from, Vec3 to, const Primitive *primitive, Hit *hit) {
    if (!primitive->is_box) return line_enters_capsule(from, to, &primitive->capsule, hit);
    return segment_hits_box(&(Segment){.from = from, .to = to, .front_only = true},
                            primitive->bounds, hit);
}

bool segment_enters_primitive(const Segment *segment, const Primitive *primitive, Hit *hit) {
    return line_enters(segment->from, segment->to, primitive, hit);
}

/* The way out is the way in of the same segment run backwards. */
bool segment_leaves_primitive(const Segment *segment, const Primitive *primitive, Hit *hit) {
    if (segment->front_only || !line_enters(segment->to, segment->from, primitive, hit))
        return false;
    hit->fraction = 1 - hit->fraction;
    hit->distance = hit->fraction * vec3_distance(segment->from, segment->to);
    hit->normal = vec3_negate(hit->normal);
    hit->front = false;
    double sink = primitive->is_box ? ARC_SKIN : lesser(ARC_SKIN, primitive->capsule.radius);
    hit->point = vec3_add_scaled(hit->point, hit->normal, sink);
    return hit->distance > 2 * ARC_SKIN ||
           primitive_clearance(primitive, segment->from, 0) < -ARC_SKIN / 2;
}

static bool sweep_hits_box(const Sweep *sweep, const Primitive *box, Hit *first) {
    Vec3 center = sweep->shape.center;
    if (primitive_clearance(box, center, 0) < 0) {
        WayOut out = way_out_of(box->bounds, center);
        double reach = sweep->shape.radius + fabs(vec3_dot(sweep->shape.half_axis, out.normal));
        *first = (Hit){.point = vec3_add_scaled(center, out.normal, out.depth),
                       .normal = out.normal,
                       .front = true,
                       .start_solid = true,
                       .depth = out.depth + reach,
                       .center = center};
        return true;
    }
    bool found = false;
    for (int face = 0; face < BOX_FACE_COUNT; face++) {
        Triangle triangle = box_triangle(box->bounds, face);
        Hit hit;
        if (!sweep_hits_triangle(sweep, &triangle, &hit)) continue;
        if (!found || hit_comes_before(&hit, first)) *first = hit;
        found = true;
    }
    first->front = true;
    return found;
}

bool sweep_hits_primitive(const Sweep *sweep, const Primitive *primitive, Hit *hit) {
    return primitive->is_box ? sweep_hits_box(sweep, primitive, hit)
                             : sweep_hits_capsule(sweep, &primitive->capsule, hit);
}

/* A face that is met from within is on the way out, and does not count. */
static bool arc_enters_box(const ArcQuery *query, const Primitive *box, ArcContact *first) {
    bool found = false;
    for (int face = 0; face < BOX_FACE_COUNT; face++) {
        Triangle triangle = box_triangle(box->bounds, face);
        ArcContact contact;
        if (!arc_meets_triangle(query, &triangle, &contact)) continue;
        Vec3 center = arc_position(&query->arc, contact.time);
        if (primitive_clearance(box, center, query->radius) < -ARC_SKIN) continue;
        if (!found || contact.time < first->time) *first = contact;
        found = true;
    }
    first->front = true;
    return found;
}

bool arc_enters_primitive(const ArcQuery *query, const Primitive *primitive, ArcContact *contact) {
    return primitive->is_box ? arc_enters_box(query, primitive, contact)
                             : arc_enters_capsule(query, &primitive->capsule, contact);
}

bool arc_meets_primitive(const ArcQuery *query, const Primitive *primitive, ArcContact *contact) {
    if (!primitive->is_box) return arc_meets_capsule(query, &primitive->capsule, contact);
    Vec3 origin = query->arc.origin;
    if (query->begin > 0 || primitive_clearance(primitive, origin, query->radius) >= -ARC_SKIN)
        return arc_enters_box(query, primitive, contact);
    Vec3 point = primitive_nearest_point(primitive, origin);
    Vec3 normal = vec3_equal(point, origin) ? way_out_of(primitive->bounds, origin).normal
                                            : vec3_normalized(vec3_sub(origin, point));
    *contact = (ArcContact){.point = point, .normal = normal, .front = true};
    return true;
}

bool capsule_touches_primitive(const Capsule *capsule, const Primitive *primitive) {
    return primitive->is_box ? capsule_touches_box(capsule, primitive->bounds)
                             : capsule_touches_capsule(&primitive->capsule, capsule);
}
