/* When an arc comes within some distance of a point or of a line: the roots of a quartic. */
#pragma once

#include "geometry/arc.h"

typedef struct {
    const Arc *arc;
    double distance;
    Span search;   /* Where to look for roots. Their last bits depend on it. */
    Span accepted; /* Which of them count. */
} Approach;

/* Each gives the first accepted time at which the arc comes that near from further out, or
 * INFINITY. */
double approach_point(const Approach *approach, Vec3 point);
double approach_shaft(const Approach *approach, Vec3 a, Vec3 b); /* Between its ends only. */
