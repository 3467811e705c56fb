/* Queries on one shape in one pose, in the world's coordinates. They add to `work` what they cost
 * an index. A hit on a part has the part's number in place of a triangle's. */
#pragma once

#include "world/shape.h"

typedef struct {
    const Shape *shape;
    const Pose *pose;
} PosedShape;

/* The rounding that a point picks up on its way between the world's coordinates and the shape's. It
 * grows with the shape in coarse steps, so that all the parts of a level share one value. */
static inline double shape_slack(PosedShape posed) {
    if (is_at_origin(posed.pose)) return 0;
    double extent = 4096,
           magnitude = box_is_empty(posed.shape->bounds) ? 0 : box_magnitude(posed.shape->bounds);
    while (extent < magnitude) extent *= 16;
    return 0x1p-49 * (vec3_magnitude(posed.pose->position) + extent);
}

static inline Segment local_segment(PosedShape posed, const Segment *segment) {
    return (Segment){.from = point_to_local(posed.pose, segment->from),
                     .to = point_to_local(posed.pose, segment->to),
                     .front_only = segment->front_only,
                     .slack = shape_slack(posed)};
}

/* Returns true, so that it can follow the test that found the hit. */
static inline bool hit_to_world(const Pose *pose, Hit *hit) {
    if (is_at_origin(pose)) return true;
    hit->point = point_to_world(pose, hit->point);
    hit->center = point_to_world(pose, hit->center);
    hit->normal = direction_to_world(pose, hit->normal);
    return true;
}

/* Whether a plumb line is one in the shape's coordinates too. */
static inline bool is_upright(const Pose *pose) {
    return vec3_equal(direction_to_local(pose, vec3(0, 1, 0)), vec3(0, 1, 0));
}

bool shape_raycast(PosedShape posed, const Segment *segment, Tally *work, Hit *hit);

/* The hit is any one, and is left in the shape's coordinates. */
bool shape_blocks(PosedShape posed, const Segment *segment, Tally *work, Hit *hit);

bool shape_sweep(PosedShape posed, const Sweep *sweep, Tally *work, Hit *hit);

/* The segment starts at the point, and runs straight down to below the shape. */
bool shape_ground(PosedShape posed, const Segment *down, Tally *work, Hit *hit);

/* These append, and are false when memory runs out. Of parts that overlap the query, only the
 * first is listed. */
bool shape_raycast_all(PosedShape posed, const Segment *segment, Tally *work, HitList *hits);
bool shape_overlap_box(PosedShape posed, Box box, Tally *work, TriangleList *found);
bool shape_overlap_capsule(PosedShape posed, const Capsule *capsule, Tally *work,
                           TriangleList *found);

/* For a shape of parts. Returns the number of the nearest. */
uint32_t shape_nearest_point(PosedShape posed, Vec3 point, Vec3 *nearest);
