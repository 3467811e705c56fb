/* Walking a tree for a group of searches at once.
 *
 * One walk alone waits at every step: for memory, and for a branch that nothing could foresee. Here
 * each search queues for the kind of step that it needs next, and asks for the memory that it will
 * read. A queue is then served by one loop whose turns do not depend on each other. */
#pragma once

#include "index/kernels/tree_walk.h"

typedef struct {
    Search *search;
    Probe probe;
    Suspects suspects; /* Of the packet on top of the stack. */
    Stack stack;
} Walker;

typedef struct {
    size_t count;
    Walker *walkers[WALK_GROUP + 1];
} Queue;

/* Counts are copied into locals, where a store to a list cannot be taken to change them. */
typedef struct {
    const Tree *tree;
    Walker **nodes, **leaves; /* Where the next walker joins each queue. */
} Router;

WIDE_INLINE void prefetch_lines(const void *memory, int lines) {
#pragma GCC unroll 4
    for (int line = 0; line < lines; line++)
        __builtin_prefetch((const char *)memory + line * CACHE_LINE);
}

/* Joins both queues and is counted in at most one. */
WIDE_INLINE void route(Router *router, Walker *walker, size_t top) {
    uint32_t child = walker->stack.children[top];
    walker->stack.top = top;
    *router->nodes = *router->leaves = walker;
    router->nodes += child < TREE_LEAF;
    router->leaves += child / TREE_LEAF & 1;
}

WIDE_INLINE const Packet *packet_on_top(const Tree *tree, const Walker *walker) {
    return &tree->cells.packets[walker->stack.children[walker->stack.top] - TREE_LEAF];
}

WIDE_INLINE void step_node(Router *router, Walker *walker) {
    Stack *stack = &walker->stack;
    const Node *node = &router->tree->nodes[stack->children[stack->top]];
    Spans spans = probe_spans(&walker->probe, node->planes);
    route(router, walker, replace_node(stack, stack->top, node, walker->probe.octant, spans));
}

/* Moves on to the cell's next packet, or else past the cell. */
WIDE_INLINE size_t pass_packet(Walker *walker, const Packet *packet, Tally *tally) {
    Stack *stack = &walker->stack;
    if (!packet->ends_cell) {
        stack->children[stack->top]++;
        return stack->top;
    }
    tally->cells_visited++;
    return stack->top - 1;
}

/* Drops what lies beyond a hit, and returns the new top. */
WIDE_INLINE size_t prune_stack(Stack *stack, size_t top, float limit) {
    size_t kept = 0;
    for (size_t first = 0; first <= top; first += LANES) {
        Wide enters = wide_load(&stack->enters[first]),
             children = wide_load(&stack->children[first]);
        unsigned live = top - first < LANES ? (2U << (top - first)) - 1 : 0xff;
        live &= wide_bits(enters <= wide_splat(limit));
        wide_store(&stack->enters[kept], wide_pick(enters, wide_keeping(live)));
        wide_store(&stack->children[kept], wide_pick(children, wide_keeping(live)));
        kept += (size_t)__builtin_popcount(live);
    }
    return kept - 1;
}

WIDE_INLINE const Face *first_suspect(const Index *index, const Walker *walker) {
    const Packet *packet = packet_on_top(index->data, walker);
    return &index->mesh->faces.items[packet->triangles[__builtin_ctz(walker->suspects.lanes)]];
}

/* Sorts the walkers into those that have triangles to test and those that go on. */
WIDE_INLINE void cull_leaves(const Tree *tree, const Queue *leaves, Queue *testing, Queue *passing,
                             Tally *tally) {
    Walker **tests = testing->walkers, **passes = passing->walkers;
    for (size_t i = 0, count = leaves->count; i < count; i++) {
        Walker *walker = leaves->walkers[i];
        walker->suspects = cull_packet(&walker->probe, packet_on_top(tree, walker), tally);
        *tests = *passes = walker;
        tests += walker->suspects.lanes != 0;
        passes += walker->suspects.lanes == 0;
    }
    testing->count = (size_t)(tests - testing->walkers);
    passing->count = (size_t)(passes - passing->walkers);
}

WIDE_INLINE void step_test(Router *router, const Index *index, Walker *walker, Tally *tally) {
    const Packet *packet = packet_on_top(router->tree, walker);
    test_suspects(index->mesh, walker->search, &walker->probe, packet, &walker->suspects);
    size_t top = pass_packet(walker, packet, tally);
    route(router, walker, prune_stack(&walker->stack, top, walker->probe.limit));
}

WIDE_INLINE void prefetch_corners(const Index *index, const Walker *walker) {
    const Face *face = first_suspect(index, walker);
    for (int corner = 0; corner < 3; corner++) {
        const Vec3 *vertex = &index->mesh->vertices.items[face->corners[corner]];
        __builtin_prefetch(&vertex->x);
        __builtin_prefetch(&vertex->z);
    }
}

#define EACH(walker, queue)                                                                        \
    for (Walker **place = (queue)->walkers, **end = place + (queue)->count, *walker;               \
         place < end && (walker = *place); place++)

static void walk_tree_many(const Index *index, Search *const searches[], int count) {
    const Tree *tree = index->data;
    Walker walkers[WALK_GROUP];
    Queue nodes = {0}, leaves = {0}, testing, passing;
    Tally tally = {0};
    for (int i = 0; i < count; i++) {
        Walker *walker = nodes.walkers[nodes.count] = &walkers[i];
        walker->search = searches[i];
        stack_begin(&walker->stack);
        nodes.count += probe_aim(&walker->probe, &tree->cells.frame, searches[i]);
    }
    while (nodes.count || leaves.count) {
        Router router = {tree, nodes.walkers, NULL};
        cull_leaves(tree, &leaves, &testing, &passing, &tally);
        router.leaves = leaves.walkers;
        EACH(walker, &testing) __builtin_prefetch(first_suspect(index, walker));
        EACH(walker, &nodes) step_node(&router, walker);
        EACH(walker, &testing) prefetch_corners(index, walker);
        EACH(walker, &passing)
        route(&router, walker, pass_packet(walker, packet_on_top(tree, walker), &tally));
        EACH(walker, &testing) step_test(&router, index, walker, &tally);
        nodes.count = (size_t)(router.nodes - nodes.walkers);
        leaves.count = (size_t)(router.leaves - leaves.walkers);
        EACH(walker, &leaves) prefetch_lines(packet_on_top(tree, walker), 2);
        if (index->bytes < 1 << 21) continue;
        EACH(walker, &nodes)
        prefetch_lines(&tree->nodes[walker->stack.children[walker->stack.top]], 4);
    }
    tally_add(searches[0]->tally, tally);
}
