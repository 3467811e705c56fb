/* Walking a tree for a batch of short segments.
 *
 * A short segment seldom has anything behind its first hit, so the order of its visits is not worth
 * keeping. Then no walk needs a stack of its own: there is one list of the visits that are due, and
 * each kind of step is a loop without a branch. */
#pragma once

#include "index/kernels/exact_tests.h"
#include "index/kernels/tree_walk.h"

/* So many segments set out together, and so many nodes are visited in one round. */
enum { SHORT_GROUP = 32, VISIT_ROUND = 32 };

/* The newest visits are made first, so each level of the tree leaves at most one round's behind. */
enum { VISIT_LIMIT = SHORT_GROUP + (TREE_DEPTH_LIMIT + 2) * VISIT_ROUND * NODE_WIDTH };

/* Probes by their number in the group, and the node or packet that each is to visit. */
typedef struct {
    uint32_t *probes, *children;
    size_t count;
} VisitList;

typedef struct {
    const Index *index;
    const BatchPart *part;
    const uint32_t *slots;
    IndexProbe probes[SHORT_GROUP];
    TestList tests;
} ShortGroup;

WIDE_INLINE void list_visits(VisitList *list, Wide probes, Wide children, unsigned lanes) {
    WideInt kept = wide_keeping(lanes);
    wide_store(&list->probes[list->count], wide_pick(probes, kept));
    wide_store(&list->children[list->count], wide_pick(children, kept));
    list->count += (size_t)__builtin_popcount(lanes);
}

WIDE_INLINE void aim_group(ShortGroup *group, size_t count, VisitList *at_nodes) {
    const Tree *tree = group->index->data;
    const RayAimer aimer = ray_aimer(group->index, group->part->slack);
    const Ends *all = group->part->ends;
    for (uint32_t i = 0; i < count; i++) {
        const Ends *ends = &all[group->slots[i]];
        if (!probe_aim_ray(&group->probes[i], &aimer, &ends->from, &ends->to)) continue;
        uint32_t node = first_node(tree, &group->probes[i]);
        prefetch(&tree->nodes[node], sizeof(TreeNode));
        at_nodes->probes[at_nodes->count] = i;
        at_nodes->children[at_nodes->count++] = node;
    }
}

/* Makes a round of the newest visits, and lists the children that are entered. */
WIDE_INLINE void visit_nodes(const ShortGroup *group, VisitList *at_nodes, VisitList *entered) {
    const TreeNode *nodes = ((const Tree *)group->index->data)->nodes;
    size_t end = at_nodes->count;
    at_nodes->count = end > VISIT_ROUND ? end - VISIT_ROUND : 0;
    for (size_t i = at_nodes->count; i < end; i++) {
        const TreeNode *node = &nodes[at_nodes->children[i]];
        Spans spans = probe_spans(&group->probes[at_nodes->probes[i]], node->planes);
        unsigned lanes = spans_met(spans);
        wide_store(&entered->probes[entered->count],
                   (Wide)((WideInt){0} + (int32_t)at_nodes->probes[i]));
        wide_store(&entered->children[entered->count],
                   wide_pick(wide_load(node->children), wide_keeping(lanes)));
        entered->count += (size_t)__builtin_popcount(lanes);
    }
}

WIDE_INLINE void sort_visits(VisitList entered, VisitList *at_nodes, VisitList *at_packets) {
    for (size_t first = 0; first < entered.count; first += LANES) {
        Wide probes = wide_load(&entered.probes[first]),
             children = wide_load(&entered.children[first]);
        unsigned filled =
            entered.count - first < LANES ? (1U << (entered.count - first)) - 1 : 0xff;
        unsigned leaves = wide_bits(TREE_LEAF - 1 - ((WideInt)children & TREE_LEAF));
        ASSERT(at_nodes->count + LANES <= VISIT_LIMIT);
        list_visits(at_nodes, probes, children, filled & ~leaves);
        list_visits(at_packets, probes, children, filled & leaves);
    }
}

static __attribute__((noinline)) void visit_packets(ShortGroup *group, VisitList visits,
                                                    Tally *tally) {
    const Index *index = group->index;
    const Packet *packets = ((const IndexCells *)index->data)->packets;
    for (size_t i = 0; i < visits.count; i++)
        prefetch(&packets[visits.children[i] - TREE_LEAF], sizeof(Packet));
    size_t count = group->tests.count, looked_at = 0;
    for (size_t i = 0; i < visits.count; i++) {
        const Packet *packet = &packets[visits.children[i] - TREE_LEAF];
        do {
            unsigned lanes = cull_packet(&group->probes[visits.probes[i]], packet, false).lanes;
            lanes = visible_lanes(index, packet->triangles, lanes);
            count = list_tests(&group->tests, count, group->slots[visits.probes[i]],
                               wide_load(packet->triangles), lanes);
            looked_at += packet_count(packet);
            if (__builtin_expect(count > TEST_LIST_LIMIT - LANES, false)) {
                group->tests.count = count;
                run_segment_tests(index->mesh, group->part, &group->tests);
                count = 0;
            }
        } while (__builtin_expect(!packet_ends_cell(packet++), false));
    }
    group->tests.count = count;
    tally_add(tally, (Tally){0, visits.count, looked_at});
}

static void walk_unordered(const Index *index, const Selection *selection, Tally *tally) {
    enum { ROUND_ROOM = VISIT_ROUND * NODE_WIDTH + LANES };
    uint32_t for_nodes[2][VISIT_LIMIT], for_packets[2][ROUND_ROOM + SHORT_GROUP],
        for_entered[2][ROUND_ROOM];
    ShortGroup group;
    group.index = index;
    group.part = selection->part;
    group.tests.count = group.tests.done = 0;
    for (size_t first = 0; first < selection->count; first += SHORT_GROUP) {
        VisitList at_nodes = {for_nodes[0], for_nodes[1], 0},
                  at_packets = {for_packets[0], for_packets[1], 0};
        size_t left = selection->count - first;
        group.slots = selection->slots + first;
        aim_group(&group, left < SHORT_GROUP ? left : SHORT_GROUP, &at_nodes);
        while (at_nodes.count) {
            VisitList entered = {for_entered[0], for_entered[1], 0};
            visit_nodes(&group, &at_nodes, &entered);
            sort_visits(entered, &at_nodes, &at_packets);
            if (at_nodes.count && at_packets.count < SHORT_GROUP) continue;
            visit_packets(&group, at_packets, tally);
            at_packets.count = 0;
        }
    }
    run_segment_tests(index->mesh, group.part, &group.tests);
}

/* Whether a sample of the segments are no longer than an entry's square is wide. Either walk
 * answers any segment, so a wrong guess only costs time. */
static bool seem_short(const Tree *tree, const Selection *selection) {
    enum { SAMPLES = 8 };
    if (selection->part->ground) return false;
    for (size_t i = 0; i < SAMPLES; i++) {
        const Ends *ends = &selection->part->ends[selection->slots[i * selection->count / SAMPLES]];
        double length = vec3_magnitude(vec3_sub(ends->to, ends->from)) * tree->cells.frame.scale;
        if (length * tree->entries.per_step[0] > 1) return false;
    }
    return tree->entries.width > 0;
}
