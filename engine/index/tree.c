#include "index/tree.h"

#include "base/parallel.h"
#include "index/kernels/kernels.h"

/* Sets the order for the octant, and its reverse for the opposite one. */
static void order_slots(Node *node, int count, int octant) {
    float places[NODE_WIDTH] = {0};
    for (int axis = 0; axis < 3; axis++)
        for (int slot = 0; slot < count; slot++) {
            float middle = node->planes[axis * NODE_WIDTH + slot] +
                           node->planes[(axis + 3) * NODE_WIDTH + slot];
            places[slot] += octant >> axis & 1 ? -middle : middle;
        }
    uint32_t order = 0, reverse = 0;
    for (int slot = 0; slot < NODE_WIDTH; slot++) {
        int further = 0;
        for (int other = 0; other < NODE_WIDTH; other++)
            further +=
                (places[other] > places[slot]) | ((places[other] == places[slot]) & (other < slot));
        order |= (uint32_t)slot << 4 * further;
        reverse |= (uint32_t)slot << 4 * (NODE_WIDTH - 1 - further);
    }
    node->orders[octant] = order;
    node->orders[7 - octant] = reverse;
}

/* An empty slot's box is inside out, so that nothing enters it. */
static void fill_node(Node *node, const NodePlan *plan) {
    memcpy(node->planes, plan->planes, sizeof node->planes);
    memcpy(node->children, plan->children, sizeof node->children);
    for (int plane = 0; plane < 6; plane++)
        for (int slot = plan->count; slot < NODE_WIDTH; slot++)
            node->planes[plane * NODE_WIDTH + slot] = plane < 3 ? INFINITY : -INFINITY;
    for (int octant = 0; octant < 4; octant++) order_slots(node, plan->count, octant);
}

typedef struct {
    Node *nodes;
    const NodePlan *plans;
} Filling;

static void fill_nodes(void *context, size_t begin, size_t end, int worker) {
    (void)worker;
    const Filling *filling = context;
    for (size_t i = begin; i < end; i++) fill_node(&filling->nodes[i], &filling->plans[i]);
}

bool tree_fill(Index *index, const NodePlanList *plans, int threads) {
    Tree *tree = index->data;
    tree->nodes = aligned_alloc(CACHE_LINE, plans->count * sizeof(Node));
    if (!tree->nodes) return false;
    parallel_for(plans->count, 512, threads, fill_nodes, &(Filling){tree->nodes, plans->items});
    index->bytes += plans->count * sizeof(Node);
    return true;
}

void tree_destroy(Index *index) {
    Tree *tree = index->data;
    if (!tree) return;
    free(tree->nodes);
    cells_free(&tree->cells);
}

void tree_walk(const Index *index, Search *search) {
    ((const Cells *)index->data)->kernels->walk_tree(index, search);
}

void tree_walk_many(const Index *index, Search *const searches[], int count) {
    ((const Cells *)index->data)->kernels->walk_tree_many(index, searches, count);
}
