#include "geometry/box_surface.h"

const Face BOX_FACES[BOX_FACE_COUNT] = {
    {{0, 4, 2}, 0}, {{2, 4, 6}, 0}, /* -X */
    {{1, 3, 5}, 0}, {{5, 3, 7}, 0}, /* +X */
    {{0, 1, 4}, 0}, {{4, 1, 5}, 0}, /* -Y */
    {{2, 6, 3}, 0}, {{3, 6, 7}, 0}, /* +Y */
    {{0, 2, 1}, 0}, {{1, 2, 3}, 0}, /* -Z */
    {{4, 5, 6}, 0}, {{6, 5, 7}, 0}, /* +Z */
};

/* At an edge, or on a box with no thickness, a front and a back are met at once. */
static bool comes_first(const Hit *a, const Hit *b) {
    uint64_t a_rank = hit_rank(a->fraction), b_rank = hit_rank(b->fraction);
    return a_rank == b_rank ? a->front && !b->front : a_rank < b_rank;
}

bool segment_hits_box(const Segment *segment, Box box, Hit *first) {
    bool found = false;
    for (int face = 0; face < BOX_FACE_COUNT; face++) {
        Triangle triangle = box_triangle(box, face);
        Hit hit;
        if (!segment_hits_triangle(segment, &triangle, &hit)) continue;
        if (!found || comes_first(&hit, first)) *first = hit;
        found = true;
    }
    return found;
}
