/* A line dropped straight down from a point: the XZ test for ground. */
#pragma once

#include "geometry/hit.h"
#include "geometry/triangle.h"

typedef struct {
    Vec3 from;
    bool front_only;
    double slack; /* As a Segment's. */
} Plumb;

/* Whether the triangle is at or below the point. An upright one never is. Fills all of `hit` but
 * its triangle number; the line has no end, so the fraction is 0. */
bool plumb_hits_triangle(const Plumb *plumb, const Triangle *triangle, Hit *hit);
