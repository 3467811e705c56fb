/* Walking a tree, nearest box first. */
#pragma once

#include "base/assert.h"
#include "index/kernels/curve_cull.h"
#include "index/tree.h"

/* At the bottom of every stack. */
#define TREE_END (2U * TREE_LEAF)

enum { STACK_SIZE = (NODE_WIDTH - 1) * (TREE_DEPTH_LIMIT + 1) + 2 * NODE_WIDTH };

/* The children still to visit, and when the probe enters each. Its height is kept apart, so that it
 * can stay in a register. */
typedef struct {
    uint32_t children[STACK_SIZE];
    float enters[STACK_SIZE];
} WalkStack;

WIDE_INLINE uint32_t first_node(const Tree *tree, const IndexProbe *probe) {
    Float4 half = probe->move / 2;
    return entry_for(&tree->entries, probe->origin + half, float4_abs(half) + probe->reach);
}

/* An empty stack has a height of 1. No walk changes this bottom. */
WIDE_INLINE void stack_init(WalkStack *stack) {
    stack->children[0] = TREE_END;
    stack->enters[0] = -INFINITY;
}

/* Writes the given lanes from that height on. It writes all eight, so that it needs no branch. */
WIDE_INLINE void stack_write(WalkStack *stack, size_t height, Wide children, Wide enters,
                             unsigned lanes) {
    ASSERT(height + LANES <= STACK_SIZE);
    WideInt kept = wide_keeping(lanes);
    wide_store(&stack->children[height], wide_pick(children, kept));
    wide_store(&stack->enters[height], wide_pick(enters, kept));
}

/* Returns the nearest of the node's children that are entered, and stacks the others as they come:
 * in a small tree, sorting them saves few visits. If none is entered, it returns the top of the
 * stack. */
WIDE_INLINE uint32_t descend(WalkStack *stack, size_t *height, const TreeNode *node, Spans spans) {
    WideInt missed = wide_exceeds(spans.enter, spans.leave);
    unsigned entered = wide_bits(missed) ^ 0xff;
    unsigned nearest = wide_least_lane((WideInt)spans.enter | missed); /* Times are not negative. */
    unsigned others = entered & ~(1U << nearest);
    size_t base = *height, count = (size_t)__builtin_popcount(entered);
    uint32_t top = stack->children[base - 1], child = node->children[nearest];
    stack_write(stack, base, wide_load(node->children), spans.enter, others);
    *height = base + count - 1;
    return child ^ ((child ^ top) & (uint32_t)((count - 1) >> 32)); /* Not a branch. */
}

/* The same for a large tree, where a long ray crosses many of a node's children. */
WIDE_INLINE uint32_t descend_in_order(WalkStack *stack, size_t *height, const TreeNode *node,
                                      const IndexProbe *probe, Spans spans) {
    ASSERT(*height + LANES <= STACK_SIZE);
    WideInt order = wide_from_nibbles(node->orders[int4_bits((Int4)probe->move) & 7]);
    unsigned entered =
        wide_bits((WideInt)wide_pick((Wide)wide_at_most(spans.enter, spans.leave), order));
    WideInt slots = (WideInt)wide_pick((Wide)order, wide_keeping(entered));
    wide_store(&stack->children[*height], wide_pick(wide_load(node->children), slots));
    wide_store(&stack->enters[*height], wide_pick(spans.enter, slots));
    *height += (size_t)__builtin_popcount(entered) - 1;
    return stack->children[*height];
}

/* Drops what lies beyond the limit, and returns the new height. */
WIDE_INLINE size_t prune_stack(WalkStack *stack, size_t height, float limit) {
    size_t kept = 0, first = 0;
    do {
        Wide enters = wide_load(&stack->enters[first]);
        WideInt places = (WideInt){0, 1, 2, 3, 4, 5, 6, 7} + (int32_t)first;
        unsigned live =
            wide_bits(wide_at_most(enters, wide_splat(limit)) & (places - (int32_t)height));
        stack_write(stack, kept, wide_load(&stack->children[first]), enters, live);
        kept += (size_t)__builtin_popcount(live);
    } while ((first += LANES) < height);
    return kept;
}

/* This takes no branch, so that the memory is on its way while the processor recovers from a wrong
 * guess at what comes next. */
WIDE_INLINE void prefetch_child(const TreeNode *nodes, const Packet *packets, uint32_t child) {
    uintptr_t node = (uintptr_t)nodes + child * sizeof(TreeNode);
    uintptr_t packet = (uintptr_t)packets + (child - TREE_LEAF) * sizeof(Packet);
    uintptr_t is_leaf = -(uintptr_t)(child / TREE_LEAF);
    prefetch(address_after(NULL, node ^ ((node ^ packet) & is_leaf)), sizeof(TreeNode));
}

/* Goes on from a node until a leaf or the end is next. `bend` is NULL for a straight line. */
WIDE_INLINE uint32_t descend_to_leaf(const Tree *tree, const IndexProbe *probe,
                                     const CurveHeight *bend, WalkStack *stack, size_t *height,
                                     uint32_t child) {
    const WideProbe wide = wide_probe_of(probe);
    const TreeNode *nodes = tree->nodes;
    const Packet *packets = tree->cells.packets;
    do {
        const TreeNode *node = &nodes[child];
        Spans spans = spans_in(&wide, node->planes, probe->limit);
        if (bend) spans = bend_spans(bend, node->planes, spans);
        unsigned entered = spans_met(spans);
        uint32_t first = node->children[__builtin_ctz(entered | 0x80)];
        prefetch_child(nodes, packets, first);
        if (!entered) {
            child = stack->children[--*height];
        } else if (!(entered & (entered - 1))) {
            child = first;
        } else {
            prefetch_child(nodes, packets, node->children[31 - __builtin_clz(entered)]);
            child = tree->is_large ? descend_in_order(stack, height, node, probe, spans)
                                   : descend(stack, height, node, spans);
        }
    } while (child < TREE_LEAF);
    return child;
}

WIDE_INLINE void walk_nodes(const Index *index, Search *search, IndexProbe *probe,
                            const CurveHeight *bend) {
    const Tree *tree = index->data;
    WalkStack stack;
    stack_init(&stack);
    size_t height = 1;
    for (uint32_t child = first_node(tree, probe);;) {
        if (child < TREE_LEAF) child = descend_to_leaf(tree, probe, bend, &stack, &height, child);
        if (child == TREE_END) return;
        float limit = probe->limit;
        if (bend)
            visit_cell_on_curve(index, search, probe, bend, child - TREE_LEAF);
        else
            visit_cell(index, search, probe, child - TREE_LEAF);
        if (probe->limit < limit) height = prune_stack(&stack, height, probe->limit);
        child = stack.children[--height];
    }
}

static void walk_tree(const Index *index, Search *search) {
    const IndexCells *cells = index->data;
    IndexProbe probe;
    CurveHeight bend;
    if (!probe_aim(&probe, &cells->frame, search)) return;
    if (search->curve && bend_aim(&bend, &probe, &cells->frame, search))
        walk_nodes(index, search, &probe, &bend);
    else
        walk_nodes(index, search, &probe, NULL);
}
