/* Walking a tree for a batch.
 *
 * One walk alone waits at every step: for memory, and for a branch that nothing could foresee. Here
 * a group of walkers each queue for the kind of step that they need next, and ask for the memory
 * that it will read. A queue is served by one loop, whose turns do not depend on each other. */
#pragma once

#include "index/kernels/tree_walk.h"
#include "index/kernels/trial.h"

enum { GROUP = 32 };

typedef struct {
    Trial trial;
    Probe probe;
    Suspects suspects; /* Of the packet on top of the stack. */
    Stack stack;
} Walker;

typedef struct {
    const Tree *tree;
    Tester tester;
    Queue idle, at_nodes, at_packets, at_suspects;
    Tally tally;
} Group;

WIDE_INLINE uint32_t child_on_top(const Walker *walker) {
    return walker->stack.children[walker->stack.top];
}

WIDE_INLINE const Packet *packet_on_top(const Group *group, const Walker *walker) {
    return &group->tree->cells.packets[child_on_top(walker) - TREE_LEAF];
}

/* Queues the walker for what is at that place of its stack. */
WIDE_INLINE void go_on(Group *group, Walker *walker, size_t top) {
    uint32_t child = walker->stack.children[top];
    walker->stack.top = top;
    join_if(&group->at_nodes, walker, child < TREE_LEAF);
    join_if(&group->at_packets, walker, child / TREE_LEAF & 1);
    join_if(&group->idle, walker, child / TREE_END);
}

WIDE_INLINE void serve_nodes(Group *group) {
    const Node *nodes = group->tree->nodes;
    for (Queue queue = call_up(&group->at_nodes); queue.first < queue.end; queue.first++) {
        Walker *walker = *queue.first;
        const Probe *probe = &walker->probe;
        const Node *node = &nodes[child_on_top(walker)];
        Spans spans = group->tester.ground ? plumb_spans(probe, node->planes)
                                           : probe_spans(probe, node->planes);
        go_on(group, walker,
              replace_node(&walker->stack, walker->stack.top, node, probe->octant, spans));
    }
}

/* Moves on to the cell's next packet, or else past the cell. Returns the new top. */
WIDE_INLINE size_t pass_packet(Group *group, Walker *walker, const Packet *packet) {
    Stack *stack = &walker->stack;
    if (__builtin_expect(!packet_ends_cell(packet), false)) {
        stack->children[stack->top]++;
        return stack->top;
    }
    group->tally.cells_visited++;
    return stack->top - 1;
}

/* `clear` is room for those who have no suspects. */
WIDE_INLINE void serve_packets(Group *group, Queue clear) {
    for (Queue queue = call_up(&group->at_packets); queue.first < queue.end; queue.first++) {
        Walker *walker = *queue.first;
        const Packet *packet = packet_on_top(group, walker);
        walker->suspects = group->tester.ground ? cull_under_plumb(&walker->probe, packet)
                                                : cull_packet(&walker->probe, packet);
        group->tally.triangle_tests += packet_count(packet);
        join_if(&group->at_suspects, walker, walker->suspects.lanes != 0);
        join_if(&clear, walker, walker->suspects.lanes == 0);
    }
    for (; clear.first < clear.end; clear.first++) {
        Walker *walker = *clear.first;
        go_on(group, walker, pass_packet(group, walker, packet_on_top(group, walker)));
    }
}

WIDE_INLINE void choose_suspects(Group *group) {
    for (Queue queue = group->at_suspects; queue.first < queue.end; queue.first++) {
        Walker *walker = *queue.first;
        walker->trial.triangle =
            packet_on_top(group, walker)->triangles[__builtin_ctz(walker->suspects.lanes)];
        prefetch_face_and_hit(&group->tester, &walker->trial);
    }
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

/* Each walker has one suspect tested. `done` is room for those who have no more. */
WIDE_INLINE void serve_suspects(Group *group, Queue done) {
    Queue queue = call_to_trial(&group->at_suspects);
    Outcome outcome = {.fraction = real_splat(0)};
    for (; queue.first < queue.end; queue.first += REAL_LANES) {
        try_plainly(&group->tester, queue, &outcome);
        for (int lane = 0; lane < REAL_LANES && queue.first + lane < queue.end; lane++) {
            Walker *walker = queue.first[lane];
            double place;
            if (settle_trial(&group->tester, walker->trial, &outcome, lane, &place))
                probe_lower_limit(&walker->probe, place * HIT_RANK_SLACK);
            Suspects *suspects = &walker->suspects;
            suspects->lanes &=
                (suspects->lanes - 1) & wide_bits(suspects->earliest <= walker->probe.limit);
            join_if(&group->at_suspects, walker, suspects->lanes != 0);
            join_if(&done, walker, suspects->lanes == 0);
        }
    }
    for (; done.first < done.end; done.first++) {
        Walker *walker = *done.first;
        size_t top = pass_packet(group, walker, packet_on_top(group, walker));
        go_on(group, walker, prune_stack(&walker->stack, top, walker->probe.limit));
    }
}

WIDE_INLINE void prefetch_nodes(const Group *group) {
    for (Queue queue = group->at_nodes; queue.first < queue.end; queue.first++)
        prefetch(&group->tree->nodes[child_on_top(*queue.first)], sizeof(Node));
}

WIDE_INLINE void prefetch_packets(const Group *group) {
    for (Queue queue = group->at_packets; queue.first < queue.end; queue.first++)
        prefetch(packet_on_top(group, *queue.first), sizeof(Packet));
}

WIDE_INLINE void set_out(Group *group, const Index *index, uint32_t slot) {
    Walker *walker = group->idle.end[-1];
    const Ends *ends = &group->tester.batch.ends[slot];
    if (group->tester.ground) {
        prefetch_stream(ends + GROUP, 1);
        probe_aim_down(&walker->probe, &group->tree->cells, &ends->from);
    } else if (!probe_aim_ray(&walker->probe, index, &ends->from, &ends->to)) {
        return;
    }
    group->idle.end--;
    walker->trial.slot = slot;
    stack_begin(&walker->stack, group->tree, &walker->probe);
    prefetch(&group->tree->nodes[child_on_top(walker)], sizeof(Node));
    join_if(&group->at_nodes, walker, 1);
}

/* The steps are ordered so that other work comes between a prefetch and the use of its memory. */
WIDE_INLINE void serve_queues(Group *group, Queue spare, bool is_large) {
    serve_packets(group, spare);
    choose_suspects(group);
    serve_nodes(group);
    prefetch_corners(&group->tester, group->at_suspects);
    prefetch_packets(group);
    if (is_waiting(group->at_suspects)) serve_suspects(group, spare);
    if (is_large) prefetch_nodes(group);
}

/* `ground` is a constant wherever this is inlined. */
WIDE_INLINE void answer_in_group(const Index *index, const Selection *selection, bool ground,
                                 Tally *tally) {
    Walker walkers[GROUP];
    void *room[5][GROUP + REAL_LANES];
    Group group = {.tree = index->data,
                   .tester = tester_for(index, selection, ground),
                   .idle = {room[0], room[0]},
                   .at_nodes = {room[1], room[1]},
                   .at_packets = {room[2], room[2]},
                   .at_suspects = {room[3], room[3]}};
    for (int i = 0; i < GROUP; i++) join_if(&group.idle, &walkers[i], 1);
    const uint32_t *slot = selection->slots, *end = slot + selection->count;
    do {
        while (slot < end && is_waiting(group.idle)) set_out(&group, index, *slot++);
        serve_queues(&group, (Queue){room[4], room[4]}, index->bytes > (1 << 21));
    } while (slot < end || group.idle.end < group.idle.first + GROUP);
    tally_add(tally, group.tally);
}

static void cast_in_tree(const Index *index, const Selection *selection, Tally *tally) {
    answer_in_group(index, selection, false, tally);
}

static void drop_in_tree(const Index *index, const Selection *selection, Tally *tally) {
    answer_in_group(index, selection, true, tally);
}
