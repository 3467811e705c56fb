/* A point moving in a straight line. This test is the one answer: indexes only choose the
 * triangles that it runs on. */
#pragma once

#include "geometry/hit.h"
#include "geometry/triangle.h"

typedef struct {
    Vec3 from, to;
    bool front_only;
} Segment;

/* Fills all of `hit` but its triangle number. */
bool segment_hits_triangle(const Segment *segment, const Triangle *triangle, Hit *hit);
