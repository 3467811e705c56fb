/* The convex solids that hit boxes are made of: a capsule or a box. */
#pragma once

#include "geometry/arc_contact.h"
#include "geometry/segment.h"
#include "geometry/sweep.h"

typedef struct {
    bool is_box;
    Box bounds; /* Of a box, the box itself. */
    Capsule capsule;
} Primitive;

static inline Primitive primitive_of_capsule(Capsule capsule) {
    return (Primitive){.bounds = capsule_bounds(&capsule), .capsule = capsule};
}

/* A point that is inside is its own nearest. */
Vec3 primitive_nearest_point(const Primitive *primitive, Vec3 point);

/* The gap between a ball and the solid: negative where they overlap. */
double primitive_clearance(const Primitive *primitive, Vec3 center, double radius);

/* Where a segment goes in from outside, and where it comes out from inside. */
bool segment_enters_primitive(const Segment *segment, const Primitive *primitive, Hit *hit);
bool segment_leaves_primitive(const Segment *segment, const Primitive *primitive, Hit *hit);

/* As their namesakes for a capsule do. */
bool sweep_hits_primitive(const Sweep *sweep, const Primitive *primitive, Hit *hit);
bool arc_meets_primitive(const ArcQuery *query, const Primitive *primitive, ArcContact *contact);
bool arc_enters_primitive(const ArcQuery *query, const Primitive *primitive, ArcContact *contact);
bool capsule_touches_primitive(const Capsule *capsule, const Primitive *primitive);
