/* The surface of a box, as triangles that face outwards. */
#pragma once

#include "geometry/mesh.h"
#include "geometry/segment.h"

enum { BOX_CORNER_COUNT = 8, BOX_FACE_COUNT = 12 };

extern const Face BOX_FACES[BOX_FACE_COUNT];

/* Bits 0, 1 and 2 of a corner's number say whether it is at the box's maximum in X, Y and Z. */
static inline Vec3 box_vertex(Box box, uint32_t corner) {
    return vec3(corner & 1 ? box.max.x : box.min.x, corner & 2 ? box.max.y : box.min.y,
                corner & 4 ? box.max.z : box.min.z);
}

static inline Triangle box_triangle(Box box, int face) {
    const uint32_t *corners = BOX_FACES[face].corners;
    return (Triangle){box_vertex(box, corners[0]), box_vertex(box, corners[1]),
                      box_vertex(box, corners[2])};
}

/* As a raycast on a mesh of the box: a segment that starts inside hits on its way out. */
bool segment_hits_box(const Segment *segment, Box box, Hit *first);
