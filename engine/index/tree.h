/* A tree of boxes, eight to a node. The quadrants, the octree and the BVH differ only in how they
 * build one. */
#pragma once

#include "index/cells.h"
#include "index/entry_nodes.h"

enum { NODE_WIDTH = 8, TREE_DEPTH_LIMIT = 32 };

/* A child is a node's number, or TREE_LEAF plus that of a cell's first packet. */
enum { TREE_LEAF = 1 << 30 };

typedef struct {
    _Alignas(CACHE_LINE) float planes[6 * NODE_WIDTH]; /* Least X, Y, Z, then greatest. */
    uint32_t children[NODE_WIDTH];

    /* In a large tree only. For each octant of directions (bit 0 for -X, and so on), the slots from
     * far to near, four bits each. */
    uint32_t orders[8];
} TreeNode;

/* A tree of so many triangles outgrows the nearer caches, so that each visit waits for memory.
 * Walks then spend more instructions to save visits. */
enum { LARGE_TREE = 80000 };

typedef struct {
    IndexCells cells;
    TreeNode *nodes; /* The first is the root. */
    Entries entries;
    bool is_large;
} Tree;

static inline FloatBox slot_box(const float planes[], int slot) {
    const float *min = planes + slot, *max = min + 3 * NODE_WIDTH;
    return (FloatBox){{min[0], min[NODE_WIDTH], min[2 * NODE_WIDTH]},
                      {max[0], max[NODE_WIDTH], max[2 * NODE_WIDTH]}};
}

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

/* Sets all of `entries` but their first node, and returns how many there are. */
size_t lay_out_entries(Entries *entries, const Mesh *mesh, const IndexFrame *frame);
NodePlan plan_entry(const Entries *entries, const NodePlan plans[], size_t number);

/* Makes the nodes, with entries if the index has an occupancy, and books their memory to it. */
bool tree_fill(Index *index, const NodePlanList *plans);

void tree_destroy(Index *index);
void tree_walk(const Index *index, Search *search);
void tree_answer(const Index *index, const Selection *selection, Tally *tally);

#define TREE_STRATEGY(builder)                                                                     \
    {                                                                                              \
        .build = (builder), .destroy = tree_destroy, .walk = tree_walk, .answer = tree_answer,     \
        .cell_count = cells_count, .cell = cells_describe                                          \
    }
