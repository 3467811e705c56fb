/* The first half of building a BVH: halving the triangles again and again, by the surface area
 * heuristic, until each group fits a packet. */
#pragma once

#include <stdatomic.h>

#include "index/cells.h"

typedef struct {
    FloatBox box; /* In the frame. */
    TriangleSpan triangles;
    uint32_t halves; /* The number of the first, which the second follows. 0 if it has none. */
    uint32_t depth;
} TriangleGroup;

/* Past this depth groups are cut in the middle, so that no mesh makes the tree much deeper. */
enum { FREE_SPLIT_DEPTH = 40, SPLIT_DEPTH_LIMIT = FREE_SPLIT_DEPTH + 23 };

enum { TASK_LIMIT = 256 };

typedef struct {
    const Mesh *mesh;
    const IndexFrame *frame;
    TriangleGroup *groups; /* The first holds every triangle. Threads change the numbering alone. */
    uint32_t *triangles;   /* Each group is a stretch of these. */
    FloatBox *boxes;       /* In step with `triangles`. */
    atomic_uint group_count;
    uint32_t tasks[TASK_LIMIT]; /* For split_all. */
    uint32_t next_group;        /* For split_some. */
} Splitter;

/* The mesh has triangles. After a failure too, splitter_free is due. */
bool splitter_init(Splitter *splitter, const Mesh *mesh, const IndexFrame *frame, Team *team);

/* Both make the same groups. The second stops once it has split groups of so many triangles in
 * all, and tells whether that was the last. */
void split_all(Splitter *splitter, Team *team);
bool split_some(Splitter *splitter, size_t triangles);

/* Frees what only the splitting needs. */
void splitter_drop_boxes(Splitter *splitter);
void splitter_free(Splitter *splitter);
