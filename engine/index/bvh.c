/* A bounding volume hierarchy. Each triangle is in one leaf, and boxes fit what they hold. */
#include "base/assert.h"
#include "index/bvh_split.h"
#include "index/tree.h"

typedef struct {
    IndexCells *cells;
    Splits splits;
    NodePlanList plans;
    LeafList leaves;
} BvhBuilder;

/* Below this level a node takes the shallowest groups instead of the largest, and so descends
 * three splits at a time. */
enum { FREE_NODE_DEPTH = TREE_DEPTH_LIMIT - SPLIT_DEPTH_LIMIT / 3 - 1 };

/* Which of the children to replace with its halves, or -1. */
static int child_to_open(const TriangleGroup children[], int count, int depth) {
    int best = -1;
    float best_claim = -INFINITY;
    for (int slot = 0; slot < count; slot++) {
        const TriangleGroup *child = &children[slot];
        float claim =
            depth < FREE_NODE_DEPTH ? float_box_half_area(child->box) : -(float)child->depth;
        if (!child->halves || claim <= best_claim) continue;
        best = slot;
        best_claim = claim;
    }
    return best;
}

static int choose_children(const BvhBuilder *builder, TriangleGroup children[], int depth) {
    int count = 1;
    for (int slot; count < NODE_WIDTH && (slot = child_to_open(children, count, depth)) >= 0;) {
        const TriangleGroup *halves = &builder->splits.groups[children[slot].halves];
        children[slot] = halves[0];
        children[count++] = halves[1];
    }
    return count;
}

static bool plan_node(BvhBuilder *builder, const TriangleGroup *group, int depth, uint32_t *number);

static bool plan_child(BvhBuilder *builder, const TriangleGroup *group, int depth,
                       uint32_t *child) {
    if (group->halves) return plan_node(builder, group, depth, child);
    bool added = cells_add(builder->cells, &builder->leaves, group->triangles, NULL, child);
    *child += TREE_LEAF;
    return added;
}

static bool plan_node(BvhBuilder *builder, const TriangleGroup *group, int depth,
                      uint32_t *number) {
    ASSERT(depth < TREE_DEPTH_LIMIT);
    TriangleGroup children[NODE_WIDTH] = {*group};
    NodePlan plan = {.count = choose_children(builder, children, depth)};
    *number = (uint32_t)builder->plans.count;
    if (!ARRAY_RESERVE(&builder->plans, builder->plans.count + 1)) return false;
    builder->plans.count++;
    for (int slot = 0; slot < plan.count; slot++) {
        plan_box(&plan, slot, children[slot].box);
        if (!plan_child(builder, &children[slot], depth + 1, &plan.children[slot])) return false;
    }
    builder->plans.items[*number] = plan;
    return true;
}

static bool build(Index *index, const IndexOptions *options, Error *error) {
    (void)options;
    BvhBuilder builder = {.cells = cells_new(index, sizeof(Tree), error)};
    if (!builder.cells) return false;
    if (!index->mesh->faces.count) return true;
    uint32_t root;
    bool built = index_add_occupancy(index) &&
                 split_mesh(&builder.splits, index->mesh, &builder.cells->frame, index->team) &&
                 plan_node(&builder, builder.splits.groups, 0, &root) &&
                 tree_fill(index, &builder.plans) &&
                 cells_fill(index, &builder.leaves, builder.splits.triangles);
    free(builder.splits.groups);
    free(builder.splits.triangles);
    ARRAY_FREE(&builder.plans);
    ARRAY_FREE(&builder.leaves);
    return built || fail_memory(error);
}

const Strategy BVH_STRATEGY = TREE_STRATEGY(build);
