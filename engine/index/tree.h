/* A tree of boxes, eight to a node. The quadrants, the octree and the BVH differ only in how they
 * build one. */
#pragma once

#include "index/cells.h"

enum { NODE_WIDTH = 8, TREE_DEPTH_LIMIT = 32 };

/* A child is a node's number, or TREE_LEAF plus that of a cell's first packet. */
enum { TREE_LEAF = 1 << 30 };

typedef struct {
    _Alignas(CACHE_LINE) float planes[6 * NODE_WIDTH]; /* Least X, Y, Z, then greatest. */
    uint32_t children[NODE_WIDTH];

    /* For each octant of directions (bit 0 for -X, and so on), the slots from far to near, four
     * bits each. With these a walk never has to sort. */
    uint32_t orders[8];
} Node;

typedef struct {
    Cells cells;
    Node *nodes; /* The first is the root. */
} Tree;

/* A node as a builder sees it. Its boxes are in the frame. */
typedef struct {
    int count;
    float planes[6 * NODE_WIDTH];
    uint32_t children[NODE_WIDTH];
} NodePlan;

typedef ARRAY(NodePlan) NodePlanList;

static inline void plan_box(NodePlan *plan, int slot, FloatBox box) {
    for (int axis = 0; axis < 3; axis++) {
        plan->planes[axis * NODE_WIDTH + slot] = box.min[axis];
        plan->planes[(axis + 3) * NODE_WIDTH + slot] = box.max[axis];
    }
}

/* Makes the nodes, and books their memory to the index. */
bool tree_fill(Index *index, const NodePlanList *plans, int threads);

void tree_destroy(Index *index);
void tree_walk(const Index *index, Search *search);
void tree_walk_many(const Index *index, Search *const searches[], int count);

#define TREE_STRATEGY(builder)                                                                     \
    {                                                                                              \
        .build = (builder), .destroy = tree_destroy, .walk = tree_walk,                            \
        .walk_many = tree_walk_many, .cell_count = cells_count, .cell = cells_describe             \
    }
