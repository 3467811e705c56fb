/* How far a capsule is from another shape, and which way. */
#pragma once

#include "geometry/sweep.h"

typedef struct {
    double width; /* Negative where they overlap. */
    Vec3 normal;  /* Unit, towards the capsule: the way in which the gap grows fastest. */
    Vec3 point;   /* The other shape's nearest. */
    bool on_face; /* That point is inside a triangle, so `normal` is the triangle's own. */
} Gap;

/* `normal` is the triangle's, and not zero. Where the capsule's axis pierces the triangle, the way
 * out is along the normal and never sideways, since in a mesh a neighbour lies there. */
Gap gap_to_triangle(const Capsule *capsule, const Triangle *triangle, Vec3 normal);

Gap gap_to_capsule(const Capsule *capsule, const Capsule *other);
