/* Where a shot starts or should arrive: a box, or the capsule of someone standing. */
#pragma once

#include "geometry/sweep.h"
#include "math/random.h"

/* Every point within `radius` of the core. */
typedef struct {
    Box core;
    double radius;
} Zone;

/* The capsule is upright. */
static inline Zone zone_of_capsule(Capsule capsule) {
    Box center = {capsule.center, capsule.center};
    return (Zone){box_padded(center, capsule.half_axis), capsule.radius};
}

Vec3 zone_random_point(const Zone *zone, Random *random);

/* The point itself if it is well inside, and otherwise the nearest that is. */
Vec3 zone_clamp(const Zone *zone, Vec3 point);

/* 0 if the segment enters the zone. Otherwise no less than its distance, and close to that. */
double zone_distance(const Zone *zone, Vec3 from, Vec3 to);
