/* Where a shot starts or should arrive: a box, or the capsule of someone standing. */
#pragma once

#include "geometry/primitive.h"
#include "math/random.h"

/* Every point within `radius` of the core. With a radius, the core is an upright line. */
typedef struct {
    Box core;
    double radius;
} Zone;

/* The capsule is upright. */
static inline Zone zone_of_capsule(Capsule capsule) {
    Box center = {capsule.center, capsule.center};
    return (Zone){box_padded(center, capsule.half_axis), capsule.radius};
}

static inline Primitive zone_solid(const Zone *zone) {
    if (zone->radius == 0) return (Primitive){.is_box = true, .bounds = zone->core};
    Vec3 half_axis = vec3_scale(box_size(zone->core), 0.5);
    return primitive_of_capsule((Capsule){box_center(zone->core), half_axis, zone->radius});
}

static inline Box zone_bounds(const Zone *zone) {
    return box_padded(zone->core, vec3_splat(zone->radius));
}

static inline Vec3 zone_middle(const Zone *zone) {
    return box_center(zone->core);
}

static inline Vec3 zone_feet(const Zone *zone) {
    Vec3 middle = zone_middle(zone);
    return vec3(middle.x, zone->core.min.y - zone->radius, middle.z);
}

/* The size of someone who stands. */
typedef struct {
    double radius, height;
} Stature;

#define DEFAULT_STATURE ((Stature){0.4, 1.8})

static inline Zone zone_of_feet(Vec3 feet, Stature stature) {
    Vec3 middle = vec3_add(feet, vec3(0, stature.height / 2, 0));
    Vec3 half_axis = vec3(0, stature.height / 2 - stature.radius, 0);
    return zone_of_capsule((Capsule){middle, half_axis, stature.radius});
}

Vec3 zone_random_point(const Zone *zone, Random *random);

/* The point itself if it is well inside, and otherwise the nearest that is. */
Vec3 zone_clamp(const Zone *zone, Vec3 point);

/* Well inside, under the middle of its top. */
static inline Vec3 zone_top(const Zone *zone) {
    Vec3 middle = zone_middle(zone);
    return zone_clamp(zone, vec3(middle.x, zone_bounds(zone).max.y, middle.z));
}

/* 0 for a point inside. */
double zone_point_distance(const Zone *zone, Vec3 point);

/* No less than the distance of the segment, and close to that. */
double zone_distance(const Zone *zone, Vec3 from, Vec3 to);
