/* A point moving in a straight line. This test is the one answer: indexes only choose the
 * triangles that it runs on.
 *
 * Whether an end is on the surface depends on that end and the triangle alone, so two segments that
 * join agree about it. A pass within the band of an edge hits, which seals T-junctions too. */
#pragma once

#include "geometry/hit.h"
#include "geometry/triangle.h"

typedef struct {
    Vec3 from, to;
    bool front_only;
    double slack; /* Widens the band, for ends that were rounded in other coordinates. */
} Segment;

/* Fills all of `hit` but its triangle number, and leaves it alone on a miss. */
bool segment_hits_triangle(const Segment *segment, const Triangle *triangle, Hit *hit);
