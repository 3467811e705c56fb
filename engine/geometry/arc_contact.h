/* Where a ball that flies along an arc first meets something.
 *
 * The time of a contact depends on the arc and the shape alone; `begin` and `end` only choose
 * among contacts. So a search of a whole flight and a search of one tick agree to the bit, and no
 * contact falls between two ticks. */
#pragma once

#include "geometry/arc.h"
#include "geometry/sweep.h"

/* Every ball is this much larger than its radius. Even a point thus stops short of a surface by
 * far more than rounding, keeps its side of it, and fits through no seam. */
#define ARC_SKIN 1e-7

typedef struct {
    Arc arc;
    double begin, end;
    double radius;
    bool any_touch; /* With `begin` 0: a ball that starts out touching counts, even if leaving. */
} ArcQuery;

typedef struct {
    double time;
    Vec3 point, normal; /* The normal is unit and faces the ball. */
    uint32_t triangle;
    bool front;
} ArcContact;

/* At a contact the ball's centre is within this of the shape: what an index must pad by. */
static inline double arc_reach(const ArcQuery *query) {
    return query->radius + 4 * ARC_SKIN;
}

/* Both fill all of `contact` but its triangle number. A ball that starts on a triangle is in front
 * of it; one that starts inside a capsule meets it at once. */
bool arc_meets_triangle(const ArcQuery *query, const Triangle *triangle, ArcContact *contact);
bool arc_meets_capsule(const ArcQuery *query, const Capsule *capsule, ArcContact *contact);

/* Like arc_meets_capsule, but a ball that starts inside or touching must leave first. */
bool arc_enters_capsule(const ArcQuery *query, const Capsule *capsule, ArcContact *contact);

/* The gap between a ball and the capsule: negative where they overlap. */
double capsule_clearance(const Capsule *capsule, Vec3 center, double radius);
