#include "world/shape_query.h"

#include "geometry/box_surface.h"

static Capsule local_capsule(const Pose *pose, const Capsule *capsule) {
    return (Capsule){point_to_local(pose, capsule->center),
                     direction_to_local(pose, capsule->half_axis), capsule->radius};
}

static void keep_first(Hit hit, uint32_t part, Hit *first, bool *found) {
    hit.triangle = part;
    if (!*found || hit_comes_before(&hit, first)) *first = hit;
    *found = true;
}

/* Like a closed mesh, a part is hit from behind on the way out. */
static bool raycast_parts(const Shape *shape, const Segment *segment, Hit *first) {
    bool found = false;
    for (uint32_t i = 0; i < shape->part_count; i++) {
        const Primitive *solid = &shape->parts[i].solid;
        Hit hit;
        if (segment_enters_primitive(segment, solid, &hit) ||
            segment_leaves_primitive(segment, solid, &hit))
            keep_first(hit, i, first, &found);
    }
    return found;
}

bool shape_raycast(PosedShape posed, const Segment *segment, Tally *work, Hit *hit) {
    Segment local = local_segment(posed, segment);
    bool found = posed.shape->index ? index_raycast(posed.shape->index, &local, work, hit)
                                    : raycast_parts(posed.shape, &local, hit);
    return found && hit_to_world(posed.pose, hit);
}

bool shape_blocks(PosedShape posed, const Segment *segment, Tally *work, Hit *hit) {
    Segment local = local_segment(posed, segment);
    return posed.shape->index ? index_blocked(posed.shape->index, &local, work, hit)
                              : raycast_parts(posed.shape, &local, hit);
}

static bool sweep_parts(const Shape *shape, const Sweep *sweep, Hit *first) {
    bool found = false;
    for (uint32_t i = 0; i < shape->part_count; i++) {
        Hit hit;
        if (sweep_hits_primitive(sweep, &shape->parts[i].solid, &hit))
            keep_first(hit, i, first, &found);
    }
    return found;
}

bool shape_sweep(PosedShape posed, const Sweep *sweep, Tally *work, Hit *hit) {
    Sweep local = {local_capsule(posed.pose, &sweep->shape), point_to_local(posed.pose, sweep->to),
                   sweep->front_only};
    bool found = posed.shape->index ? index_sweep(posed.shape->index, &local, work, hit)
                                    : sweep_parts(posed.shape, &local, hit);
    return found && hit_to_world(posed.pose, hit);
}

bool shape_ground(PosedShape posed, const Segment *down, Tally *work, Hit *hit) {
    if (!posed.shape->index)
        return shape_raycast(posed, &(Segment){down->from, down->to, true, 0}, work, hit);
    if (!is_upright(posed.pose)) return shape_raycast(posed, down, work, hit);
    Segment local = local_segment(posed, down);
    Plumb plumb = {local.from, local.front_only, local.slack};
    return index_ground(posed.shape->index, &plumb, work, hit) && hit_to_world(posed.pose, hit);
}

static bool list_crossings_of_parts(const Shape *shape, const Segment *segment, HitList *hits) {
    for (uint32_t i = 0; i < 2 * shape->part_count; i++) {
        const Primitive *solid = &shape->parts[i / 2].solid;
        Hit hit;
        if (!(i % 2 ? segment_leaves_primitive : segment_enters_primitive)(segment, solid, &hit))
            continue;
        hit.triangle = i / 2;
        if (!ARRAY_PUSH(hits, hit)) return false;
    }
    return true;
}

bool shape_raycast_all(PosedShape posed, const Segment *segment, Tally *work, HitList *hits) {
    size_t first = hits->count;
    Segment local = local_segment(posed, segment);
    bool fits = posed.shape->index ? index_raycast_all(posed.shape->index, &local, work, hits)
                                   : list_crossings_of_parts(posed.shape, &local, hits);
    for (size_t i = first; i < hits->count; i++) hit_to_world(posed.pose, &hits->items[i]);
    return fits;
}

/* In a turned mesh's coordinates the box is turned too, so its bounds there only find candidates.
 */
static bool overlap_turned_mesh(PosedShape posed, Box box, Tally *work, TriangleList *found) {
    Rotation back = rotation_inverse(&posed.pose->rotation);
    Box bounds = rotate_box(&back, box_shifted(box, vec3_negate(posed.pose->position)));
    bounds = box_padded(bounds, vec3_splat(shape_slack(posed) + 0x1p-49 * box_magnitude(box)));
    size_t kept = found->count;
    if (!index_overlap_box(posed.shape->index, bounds, work, found)) return false;
    for (size_t i = kept; i < found->count; i++) {
        Triangle placed = shape_triangle(posed.shape, posed.pose, found->items[i]);
        if (triangle_touches_box(&placed, box)) found->items[kept++] = found->items[i];
    }
    found->count = kept;
    return true;
}

static bool part_touches_box(const Pose *pose, const Primitive *solid, Box box) {
    if (!solid->is_box) {
        const Capsule *own = &solid->capsule;
        Capsule placed = {point_to_world(pose, own->center),
                          direction_to_world(pose, own->half_axis), own->radius};
        return capsule_touches_box(&placed, box);
    }
    for (int face = 0; face < BOX_FACE_COUNT; face++) {
        Triangle own = box_triangle(solid->bounds, face);
        Triangle placed = {point_to_world(pose, own.a), point_to_world(pose, own.b),
                           point_to_world(pose, own.c)};
        if (triangle_touches_box(&placed, box)) return true;
    }
    return primitive_clearance(solid, point_to_local(pose, box_center(box)), 0) <= 0;
}

bool shape_overlap_box(PosedShape posed, Box box, Tally *work, TriangleList *found) {
    const Shape *shape = posed.shape;
    for (uint32_t i = 0; i < shape->part_count; i++)
        if (part_touches_box(posed.pose, &shape->parts[i].solid, box)) return ARRAY_PUSH(found, i);
    if (!shape->index) return true;
    if (posed.pose->turned) return overlap_turned_mesh(posed, box, work, found);
    Box local = box_shifted(box, vec3_negate(posed.pose->position));
    return index_overlap_box(shape->index, box_padded(local, vec3_splat(shape_slack(posed))), work,
                             found);
}

bool shape_overlap_capsule(PosedShape posed, const Capsule *capsule, Tally *work,
                           TriangleList *found) {
    const Shape *shape = posed.shape;
    Capsule local = local_capsule(posed.pose, capsule);
    for (uint32_t i = 0; i < shape->part_count; i++)
        if (capsule_touches_primitive(&local, &shape->parts[i].solid)) return ARRAY_PUSH(found, i);
    return !shape->index || index_overlap_capsule(shape->index, &local, work, found);
}

uint32_t shape_nearest_point(PosedShape posed, Vec3 point, Vec3 *nearest) {
    const Shape *shape = posed.shape;
    Vec3 local = point_to_local(posed.pose, point);
    uint32_t best = 0;
    for (uint32_t i = 1; i < shape->part_count; i++)
        if (primitive_clearance(&shape->parts[i].solid, local, 0) <
            primitive_clearance(&shape->parts[best].solid, local, 0))
            best = i;
    Vec3 found = primitive_nearest_point(&shape->parts[best].solid, local);
    *nearest = vec3_equal(found, local) ? point : point_to_world(posed.pose, found);
    return best;
}
