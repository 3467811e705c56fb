/* Queries on one shape in one pose, in the world's coordinates. They add to `work` what they cost
 * an index. A hit on a part has the part's number in place of a triangle's. */
#pragma once

#include "world/shape.h"

typedef struct {
    const Shape *shape;
    const Pose *pose;
} PosedShape;

bool shape_raycast(PosedShape posed, const Segment *segment, Tally *work, Hit *hit);
bool shape_blocks(PosedShape posed, const Segment *segment, Tally *work);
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
