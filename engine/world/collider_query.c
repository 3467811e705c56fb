#include "world/collider_query.h"

#include "actors/actor.h"
#include "world/body.h"

/* The rounding that a point picks up on its way between the world's coordinates and the mesh's. */
static double slack_of(const Collider *collider) {
    if (is_at_origin(&collider->placement)) return 0;
    return 0x1p-49 *
           (vec3_magnitude(collider->placement.position) + box_magnitude(collider->bounds));
}

static Segment local_segment(const Collider *collider, const Segment *segment) {
    return (Segment){.from = point_to_local(&collider->placement, segment->from),
                     .to = point_to_local(&collider->placement, segment->to),
                     .front_only = segment->front_only,
                     .slack = slack_of(collider)};
}

static Capsule local_capsule(const Placement *placement, const Capsule *capsule) {
    return (Capsule){point_to_local(placement, capsule->center),
                     direction_to_local(placement, capsule->half_axis), capsule->radius};
}

/* Returns true, so that it can follow the test that found the hit. */
static bool hit_to_world(const Collider *collider, Hit *hit) {
    const Placement *placement = &collider->placement;
    if (is_at_origin(placement)) return true;
    hit->point = point_to_world(placement, hit->point);
    hit->center = point_to_world(placement, hit->center);
    hit->normal = direction_to_world(placement, hit->normal);
    return true;
}

static Capsule capsule_of(const Collider *actor) {
    return actor_capsule(as_actor(actor), actor->placement.position);
}

static bool enters_actor(const Collider *actor, Vec3 from, Vec3 to, Hit *hit) {
    Capsule capsule = capsule_of(actor);
    Sweep point = {.shape.center = from, .to = to};
    hit->triangle = 0;
    return sweep_hits_capsule(&point, &capsule, hit) && !hit->start_solid;
}

/* Like a closed mesh, an actor is hit from behind on the way out. */
static bool leaves_actor(const Collider *actor, const Segment *segment, Hit *hit) {
    if (segment->front_only || !enters_actor(actor, segment->to, segment->from, hit)) return false;
    hit->fraction = 1 - hit->fraction;
    hit->distance = hit->fraction * vec3_distance(segment->from, segment->to);
    hit->normal = vec3_negate(hit->normal);
    hit->front = false;
    Capsule capsule = capsule_of(actor);
    hit->point = vec3_add_scaled(hit->point, hit->normal, lesser(ARC_SKIN, capsule.radius));
    return hit->distance > 2 * ARC_SKIN ||
           capsule_clearance(&capsule, segment->from, 0) < -ARC_SKIN / 2;
}

bool collider_raycast(const Collider *collider, const Segment *segment, Tally *work, Hit *hit) {
    const Body *body = as_body(collider);
    if (!body)
        return enters_actor(collider, segment->from, segment->to, hit) ||
               leaves_actor(collider, segment, hit);
    Segment local = local_segment(collider, segment);
    return index_raycast(body->index, &local, work, hit) && hit_to_world(collider, hit);
}

bool collider_blocks(const Collider *collider, const Segment *segment, Tally *work) {
    Hit unused;
    if (!as_body(collider)) return collider_raycast(collider, segment, work, &unused);
    Segment local = local_segment(collider, segment);
    return index_blocked(as_body(collider)->index, &local, work);
}

bool collider_sweep(const Collider *collider, const Sweep *sweep, Tally *work, Hit *hit) {
    const Body *body = as_body(collider);
    if (!body) {
        Capsule capsule = capsule_of(collider);
        hit->triangle = 0;
        return sweep_hits_capsule(sweep, &capsule, hit);
    }
    Sweep local = {local_capsule(&collider->placement, &sweep->shape),
                   point_to_local(&collider->placement, sweep->to), sweep->front_only};
    return index_sweep(body->index, &local, work, hit) && hit_to_world(collider, hit);
}

bool collider_ground(const Collider *collider, const Segment *down, Tally *work, Hit *hit) {
    const Body *body = as_body(collider);
    if (!body) return enters_actor(collider, down->from, down->to, hit);
    bool is_upright = body->rotation_deg.x == 0 && body->rotation_deg.z == 0;
    if (!is_upright) return collider_raycast(collider, down, work, hit);
    Segment local = local_segment(collider, down);
    Plumb plumb = {local.from, local.front_only, local.slack};
    return index_ground(body->index, &plumb, work, hit) && hit_to_world(collider, hit);
}

bool collider_raycast_all(const Collider *collider, const Segment *segment, Tally *work,
                          HitList *hits) {
    const Body *body = as_body(collider);
    if (!body) {
        Hit hit;
        return (!enters_actor(collider, segment->from, segment->to, &hit) ||
                ARRAY_PUSH(hits, hit)) &&
               (!leaves_actor(collider, segment, &hit) || ARRAY_PUSH(hits, hit));
    }
    size_t first = hits->count;
    Segment local = local_segment(collider, segment);
    if (!index_raycast_all(body->index, &local, work, hits)) return false;
    for (size_t i = first; i < hits->count; i++) hit_to_world(collider, &hits->items[i]);
    return true;
}

/* In a turned body's coordinates the box is turned too, so its bounds there only find candidates.
 */
static bool overlap_turned_box(const Body *body, Box box, Tally *work, TriangleList *found) {
    const Placement *placement = &body->collider.placement;
    Rotation back = rotation_inverse(&placement->rotation);
    Box bounds = rotate_box(&back, box_shifted(box, vec3_negate(placement->position)));
    bounds =
        box_padded(bounds, vec3_splat(slack_of(&body->collider) + 0x1p-49 * box_magnitude(box)));
    size_t kept = found->count;
    if (!index_overlap_box(body->index, bounds, work, found)) return false;
    for (size_t i = kept; i < found->count; i++) {
        Triangle local = mesh_triangle(index_mesh(body->index), found->items[i]);
        Triangle placed = {point_to_world(placement, local.a), point_to_world(placement, local.b),
                           point_to_world(placement, local.c)};
        if (triangle_touches_box(&placed, box)) found->items[kept++] = found->items[i];
    }
    found->count = kept;
    return true;
}

bool collider_overlap_box(const Collider *collider, Box box, Tally *work, TriangleList *found) {
    const Body *body = as_body(collider);
    if (!body) {
        Capsule capsule = capsule_of(collider);
        return !capsule_touches_box(&capsule, box) || ARRAY_PUSH(found, 0);
    }
    if (collider->placement.turned) return overlap_turned_box(body, box, work, found);
    Box local = box_shifted(box, vec3_negate(collider->placement.position));
    return index_overlap_box(body->index, box_padded(local, vec3_splat(slack_of(collider))), work,
                             found);
}

bool collider_overlap_capsule(const Collider *collider, const Capsule *capsule, Tally *work,
                              TriangleList *found) {
    const Body *body = as_body(collider);
    if (!body) {
        Capsule own = capsule_of(collider);
        return !capsule_touches_capsule(&own, capsule) || ARRAY_PUSH(found, 0);
    }
    Capsule local = local_capsule(&collider->placement, capsule);
    return index_overlap_capsule(body->index, &local, work, found);
}
