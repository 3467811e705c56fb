/* Walking a tree, nearest box first. */
#pragma once

#include "index/kernels/bend.h"
#include "index/tree.h"

/* At the bottom of every stack. */
#define TREE_END (2U * TREE_LEAF)

enum { STACK_SIZE = (NODE_WIDTH - 1) * (TREE_DEPTH_LIMIT + 1) + 2 * NODE_WIDTH };

/* The children still to visit, the nearest at `top`, and when the probe enters each. */
typedef struct {
    size_t top;
    uint32_t children[STACK_SIZE];
    float enters[STACK_SIZE];
} Stack;

WIDE_INLINE void stack_begin(Stack *stack, const Tree *tree, const Probe *probe) {
    Float4 half = probe->move / 2;
    stack->children[0] = TREE_END;
    stack->enters[0] = -INFINITY;
    stack->children[1] =
        entry_for(&tree->entries, probe->origin + half, float4_abs(half) + probe->reach);
    stack->top = 1;
}

/* Writes the node's children that are entered from place `top` on, and returns the new top. It
 * writes all eight lanes and counts only some, so that it needs no branch. */
WIDE_INLINE size_t replace_node(Stack *stack, size_t top, const Node *node, int octant,
                                Spans spans) {
    WideInt order = wide_from_nibbles(node->orders[octant]);
    unsigned entered = wide_bits((WideInt)wide_pick((Wide)(spans.enter <= spans.leave), order));
    WideInt kept = wide_keeping(entered);
    wide_store(&stack->children[top], wide_pick(wide_pick(wide_load(node->children), order), kept));
    wide_store(&stack->enters[top], wide_pick(wide_pick(spans.enter, order), kept));
    return top + (size_t)__builtin_popcount(entered) - 1;
}

WIDE_INLINE void prefetch_child(const Tree *tree, uint32_t child) {
    const void *tables[] = {tree->nodes, tree->cells.packets};
    size_t is_leaf = child / TREE_LEAF & 1;
    size_t size = sizeof(Node) - is_leaf * (sizeof(Node) - sizeof(Packet));
    prefetch(address_after(tables[is_leaf], child % TREE_LEAF * size), sizeof(Node));
}

/* Seldom are more than two entered. This takes no branch, so that the memory is on its way while
 * the processor recovers from a wrong guess at what comes next. */
WIDE_INLINE void prefetch_children(const Tree *tree, const Node *node, unsigned entered) {
    prefetch_child(tree, node->children[__builtin_ctz(entered | 0x80)]);
    prefetch_child(tree, node->children[31 - __builtin_clz(entered | 1)]);
}

/* `bend` is NULL for a straight line. */
WIDE_INLINE void walk_nodes(const Index *index, Search *search, Probe *probe, const Bend *bend) {
    const Tree *tree = index->data;
    Stack stack;
    stack_begin(&stack, tree, probe);
    size_t top = 0;
    for (uint32_t child = stack.children[1]; child != TREE_END;) {
        if (child < TREE_LEAF) {
            const Node *node = &tree->nodes[child];
            Spans spans = probe_spans(probe, node->planes);
            if (bend) spans = bend_spans(bend, node->planes, spans);
            prefetch_children(tree, node, wide_bits(spans.enter <= spans.leave));
            top = replace_node(&stack, top + 1, node, probe->octant, spans);
        } else if (bend) {
            visit_cell_on_curve(index, search, probe, bend, child - TREE_LEAF);
        } else {
            visit_cell(index, search, probe, child - TREE_LEAF);
        }
        if (search->limit < 0) return;
        while (stack.enters[top] > probe->limit) top--;
        child = stack.children[top--];
    }
}

static void walk_tree(const Index *index, Search *search) {
    const Cells *cells = index->data;
    Probe probe;
    Bend bend;
    if (!probe_aim(&probe, &cells->frame, search)) return;
    if (search->curve && bend_aim(&bend, &probe, &cells->frame, search))
        walk_nodes(index, search, &probe, &bend);
    else
        walk_nodes(index, search, &probe, NULL);
}
