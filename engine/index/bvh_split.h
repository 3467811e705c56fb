/* The first half of building a BVH: halving the triangles again and again, by the surface area
 * heuristic, until each group fits a packet. */
#pragma once

#include "index/cells.h"

typedef struct {
    FloatBox box; /* In the frame. */
    TriangleSpan triangles;
    uint32_t halves; /* The number of the first, which the second follows. 0 if it has none. */
    uint32_t depth;
} TriangleGroup;

/* Past this depth groups are cut in the middle, so that no mesh makes the tree much deeper. */
enum { FREE_SPLIT_DEPTH = 40, SPLIT_DEPTH_LIMIT = FREE_SPLIT_DEPTH + 23 };

typedef struct {
    TriangleGroup *groups; /* The first holds every triangle. Threads change the numbering alone. */
    uint32_t *triangles;   /* Each group is a stretch of these. */
} Splits;

/* The mesh has triangles. The caller frees both lists, after a failure too. */
bool split_mesh(Splits *splits, const Mesh *mesh, const IndexFrame *frame, Team *team);
