/* The pixels whose centres a triangle on the screen covers, row by row. Two triangles work out
 * the edge that they share alike, so no pixel falls between them or into both. */
#pragma once

#include "render/canvas.h"

typedef struct {
    Vec3 top, middle, bottom;
    double long_slope, upper_slope, lower_slope; /* Of the edges, in x for each y. */
    double nearness_per_x, nearness_per_y;
    Area area; /* What holds all of its pixels. */
} Scan;

typedef struct {
    int left, right;
    float nearness; /* At `left`. */
} Span;

static inline void scan_order(Vec3 *upper, Vec3 *lower) {
    if (upper->y <= lower->y) return;
    Vec3 swapped = *upper;
    *upper = *lower;
    *lower = swapped;
}

/* False if the triangle covers nothing of `within`. */
static inline bool scan_triangle(Scan *scan, Vec3 a, Vec3 b, Vec3 c, Area within) {
    scan_order(&a, &b);
    scan_order(&b, &c);
    scan_order(&a, &b);
    Area area = area_within(within, lesser(a.x, lesser(b.x, c.x)), a.y,
                            greater(a.x, greater(b.x, c.x)), c.y);
    Vec3 normal = vec3_cross(vec3_sub(b, a), vec3_sub(c, a));
    if (area_is_empty(area) || normal.z == 0) return false;
    *scan = (Scan){
        .top = a,
        .middle = b,
        .bottom = c,
        .long_slope = (c.x - a.x) / (c.y - a.y),
        .upper_slope = b.y > a.y ? (b.x - a.x) / (b.y - a.y) : 0,
        .lower_slope = c.y > b.y ? (c.x - b.x) / (c.y - b.y) : 0,
        .nearness_per_x = -normal.x / normal.z,
        .nearness_per_y = -normal.y / normal.z,
        .area = area,
    };
    return true;
}

/* Of the triangle's plane, at any point. */
static inline double scan_nearness(const Scan *scan, double x, double y) {
    return scan->top.z + (x - scan->top.x) * scan->nearness_per_x +
           (y - scan->top.y) * scan->nearness_per_y;
}

static inline Span scan_row(const Scan *scan, int row) {
    double y = row + 0.5;
    double one = scan->top.x + (y - scan->top.y) * scan->long_slope;
    double other = y < scan->middle.y ? scan->top.x + (y - scan->top.y) * scan->upper_slope
                                      : scan->middle.x + (y - scan->middle.y) * scan->lower_slope;
    Span span = {.left = pixel_from(lesser(one, other), scan->area.left, scan->area.right),
                 .right = pixel_from(greater(one, other), scan->area.left, scan->area.right)};
    span.nearness = (float)scan_nearness(scan, span.left + 0.5, y);
    return span;
}
