/* The coordinates of an index's floats, in which its mesh fits between -1 and 1. Wherever the mesh
 * is and whatever its size, they are good to 2^-24, and a query padded by more misses nothing. */
#pragma once

#include "geometry/mesh.h"
#include "math/float4.h"

/* Rounding adds up to less than half of this. */
#define FRAME_PADDING 0x1p-19F

typedef struct {
    Vec3 center;
    double scale;
} IndexFrame;

static inline IndexFrame frame_around(Box bounds) {
    if (box_is_empty(bounds)) return (IndexFrame){.scale = 1};
    return (IndexFrame){box_center(bounds), 2 / greater(vec3_magnitude(box_size(bounds)), 1e-9)};
}

static inline Float4 frame_point(const IndexFrame *frame, const Vec3 *point) {
    return float4_scaled(point, &frame->center, frame->scale);
}

static inline Float4 frame_size(const IndexFrame *frame, const Vec3 *size) {
    return float4_scaled(size, &(Vec3){{0, 0, 0}}, frame->scale);
}

static inline FloatBox frame_box(const IndexFrame *frame, Box box) {
    return (FloatBox){frame_point(frame, &box.min), frame_point(frame, &box.max)};
}

static inline Float4 frame_corner(const IndexFrame *frame, const Mesh *mesh, size_t triangle,
                                  int corner) {
    return frame_point(frame, &mesh->vertices.items[mesh->faces.items[triangle].corners[corner]]);
}

static inline FloatBox frame_triangle_bounds(const IndexFrame *frame, const Mesh *mesh,
                                             size_t triangle) {
    Float4 a = frame_corner(frame, mesh, triangle, 0), b = frame_corner(frame, mesh, triangle, 1);
    Float4 c = frame_corner(frame, mesh, triangle, 2);
    return float_box_union(float_box_between(a, b), (FloatBox){c, c});
}
