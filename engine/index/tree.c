#include "index/tree.h"

#include "base/assert.h"
#include "base/pages.h"
#include "index/kernels/kernels.h"

/* Sets the order for the octant, and its reverse for the opposite one. A key is a place along the
 * octant's diagonal with the slot in its last bits, so that no two are equal. */
static void order_slots(TreeNode *node, const float middles[3][NODE_WIDTH], int octant) {
    float x = octant & 1 ? -0x1p20F : 0x1p20F, y = octant & 2 ? -0x1p20F : 0x1p20F;
    int32_t keys[NODE_WIDTH], further[NODE_WIDTH] = {0};
    for (int slot = 0; slot < NODE_WIDTH; slot++) {
        float place = x * middles[0][slot] + y * middles[1][slot] + 0x1p20F * middles[2][slot];
        keys[slot] = (int32_t)place * NODE_WIDTH + slot;
    }
    for (int other = 0; other < NODE_WIDTH; other++)
        for (int slot = 0; slot < NODE_WIDTH; slot++) further[slot] += keys[other] > keys[slot];
    uint32_t order = 0, reverse = 0;
    for (int slot = 0; slot < NODE_WIDTH; slot++) {
        order |= (uint32_t)slot << 4 * further[slot];
        reverse |= (uint32_t)slot << 4 * (NODE_WIDTH - 1 - further[slot]);
    }
    node->orders[octant] = order;
    node->orders[7 - octant] = reverse;
}

static void order_node(TreeNode *node, const NodePlan *plan) {
    float middles[3][NODE_WIDTH];
    for (int axis = 0; axis < 3; axis++)
        for (int slot = 0; slot < NODE_WIDTH; slot++)
            middles[axis][slot] = plan->planes[axis * NODE_WIDTH + slot] +
                                  plan->planes[(axis + 3) * NODE_WIDTH + slot];
    for (int octant = 0; octant < 4; octant++)
        order_slots(node, (const float(*)[NODE_WIDTH])middles, octant);
}

/* An empty slot's box is inside out, so that nothing enters it. */
static void fill_node(TreeNode *node, const NodePlan *plan) {
    ASSERT(plan->count <= NODE_WIDTH);
    memcpy(node->planes, plan->planes, sizeof node->planes);
    memcpy(node->children, plan->children, sizeof node->children);
    for (int plane = 0; plane < 6; plane++)
        for (int slot = plan->count; slot < NODE_WIDTH; slot++)
            node->planes[plane * NODE_WIDTH + slot] = plane < 3 ? INFINITY : -INFINITY;
}

typedef struct {
    Tree *tree;
    const NodePlanList *plans;
} NodeFilling;

static void fill_nodes(void *context, size_t begin, size_t end, int worker) {
    (void)worker;
    Tree *tree = ((NodeFilling *)context)->tree;
    const NodePlanList *plans = ((NodeFilling *)context)->plans;
    for (size_t i = begin; i < end; i++) {
        NodePlan plan = i < plans->count
                            ? plans->items[i]
                            : plan_entry(&tree->entries, plans->items, i - plans->count);
        fill_node(&tree->nodes[i], &plan);
        if (tree->is_large) order_node(&tree->nodes[i], &plan);
    }
}

bool tree_fill(Index *index, const NodePlanList *plans) {
    Tree *tree = index->data;
    tree->is_large = index->mesh->faces.count >= LARGE_TREE;
    size_t count = plans->count;
    if (index->occupancy) {
        count += lay_out_entries(&tree->entries, index->mesh, &tree->cells.frame);
        tree->entries.first_node = (uint32_t)plans->count;
    }
    tree->nodes = allocate_table(count * sizeof(TreeNode));
    if (!tree->nodes) return false;
    team_for(index->team, count, 32, fill_nodes, &(NodeFilling){tree, plans});
    index->bytes += count * sizeof(TreeNode);
    index->raycast = index->kernels->cast_in_tree;
    index->ground = index->kernels->drop_in_tree;
    return true;
}

void tree_destroy(Index *index) {
    Tree *tree = index->data;
    if (!tree) return;
    free(tree->nodes);
    cells_free(&tree->cells);
}

void tree_walk(const Index *index, Search *search) {
    index->kernels->walk_tree(index, search);
}

void tree_answer(const Index *index, const Selection *selection, Tally *tally) {
    index->kernels->answer_in_tree(index, selection, tally);
}
