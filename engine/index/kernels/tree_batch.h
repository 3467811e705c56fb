/* Walking a tree for a batch.
 *
 * One walk alone waits at every step: for memory, and for a branch that nothing could foresee. Here
 * a group of walks each queue for the kind of step that they need next. A queue is served by one
 * loop, whose turns do not depend on each other. The exact tests come last, as in tree_ray.h. */
#pragma once

#include "index/kernels/short_batch.h"

enum { WALK_GROUP = 32 };

typedef struct {
    IndexProbe probe;
    uint32_t slot, child; /* The node or packet that is next. */
    size_t height;
    size_t untested;      /* At most so many of its suspects wait in the list. */
    RaySuspects suspects; /* Of that packet. */
    WalkStack stack;
} SlotWalk;

/* Walks join at `end`. To spare a branch, one may be written there without being counted. */
typedef struct {
    SlotWalk **first, **end;
} WalkQueue;

WIDE_INLINE void join_if(WalkQueue *queue, SlotWalk *walk, size_t joins) {
    *queue->end = walk;
    queue->end += joins;
}

/* Empties the queue, and returns all who waited. Each may join again while they are being served.
 */
WIDE_INLINE WalkQueue take_all(WalkQueue *queue) {
    WalkQueue waiting = *queue;
    queue->end = queue->first;
    return waiting;
}

/* The suspects that the walks have found. Most that were found before a nearer hit need no test. */
typedef struct {
    TestList tests;
    float earliest[TEST_LIST_LIMIT];
    float limits[BATCH_PART_LIMIT]; /* By slot. */
} SuspectList;

typedef struct {
    const Index *index;
    const Tree *tree;
    const BatchPart *part;
    WalkQueue idle, at_nodes, at_packets;
    SuspectList *listed;
    Tally tally;
} WalkGroup;

static void test_suspect_list(const Mesh *mesh, const BatchPart *part, SuspectList *listed) {
    TestList *tests = &listed->tests;
    size_t kept = 0;
    for (size_t i = 0; i < tests->count; i++) {
        uint32_t slot = tests->slots[i];
        tests->slots[kept] = slot;
        tests->triangles[kept] = tests->triangles[i];
        kept += listed->earliest[i] <= listed->limits[slot];
    }
    tests->count = kept;
    (part->ground ? run_plumb_tests : run_segment_tests)(mesh, part, tests);
}

WIDE_INLINE void go_on(WalkGroup *group, SlotWalk *walk, uint32_t child) {
    walk->child = child;
    join_if(&group->at_nodes, walk, child < TREE_LEAF);
    join_if(&group->at_packets, walk, child / TREE_LEAF & 1);
    join_if(&group->idle, walk, child / TREE_END);
}

WIDE_INLINE void serve_nodes(WalkGroup *group, bool is_large) {
    const TreeNode *nodes = group->tree->nodes;
    for (WalkQueue queue = take_all(&group->at_nodes); queue.first < queue.end; queue.first++) {
        SlotWalk *walk = *queue.first;
        const TreeNode *node = &nodes[walk->child];
        size_t height = walk->height;
        Spans spans = probe_spans(&walk->probe, node->planes);
        uint32_t child = is_large
                             ? descend_in_order(&walk->stack, &height, node, &walk->probe, spans)
                             : descend(&walk->stack, &height, node, spans);
        walk->height = height;
        go_on(group, walk, child);
    }
}

WIDE_INLINE const Packet *packet_of(const WalkGroup *group, const SlotWalk *walk) {
    return &group->tree->cells.packets[walk->child - TREE_LEAF];
}

/* Moves on to the cell's next packet, or else past the cell. */
WIDE_INLINE void pass_packet(WalkGroup *group, SlotWalk *walk, const Packet *packet) {
    if (__builtin_expect(packet_ends_cell(packet), true)) {
        group->tally.cells_visited++;
        go_on(group, walk, walk->stack.children[--walk->height]);
    } else {
        go_on(group, walk, walk->child + 1);
    }
}

/* Tells whether the walk should have them tested before it goes on. */
WIDE_INLINE bool list_slot_suspects(WalkGroup *group, SlotWalk *walk, const Packet *packet) {
    SuspectList *listed = group->listed;
    size_t count = listed->tests.count;
    unsigned lanes = walk->suspects.lanes;
    float limit = walk->probe.limit;
    do {
        int lane = __builtin_ctz(lanes);
        uint32_t triangle = packet->triangles[lane];
        if (!keep_suspect(group->index, &walk->probe, &walk->suspects, lane, triangle)) continue;
        listed->tests.slots[count] = walk->slot;
        listed->tests.triangles[count] = triangle;
        listed->earliest[count++] = walk->suspects.earliest[lane];
    } while (lanes &= lanes - 1);
    walk->untested += count - listed->tests.count;
    listed->tests.count = count;
    listed->limits[walk->slot] = walk->probe.limit;
    return is_time_to_test(group->tree->is_large, walk->untested, walk->probe.limit < limit);
}

/* Runs all the tests that wait, and stops these walks at their hits. */
static void test_early(const Index *index, const BatchPart *part, SuspectList *listed,
                       WalkQueue walks) {
    test_suspect_list(index->mesh, part, listed);
    for (; walks.first < walks.end; walks.first++) {
        SlotWalk *walk = *walks.first;
        walk->untested = 0;
        if (part->found[walk->slot])
            probe_stop_at(&walk->probe, index->mesh, &part->hits[walk->slot], part->ground,
                          part->ends[walk->slot].from.y);
    }
}

WIDE_INLINE void serve_packets(WalkGroup *group, bool front_only) {
    SlotWalk *room[2][WALK_GROUP + 1];
    WalkQueue clear = {room[0], room[0]}, suspicious = {room[1], room[1]};
    for (WalkQueue queue = take_all(&group->at_packets); queue.first < queue.end; queue.first++) {
        SlotWalk *walk = *queue.first;
        const Packet *packet = packet_of(group, walk);
        walk->suspects = cull_packet(&walk->probe, packet, front_only);
        group->tally.triangle_tests += packet_count(packet);
        join_if(&suspicious, walk, walk->suspects.lanes != 0);
        join_if(&clear, walk, walk->suspects.lanes == 0);
    }
    for (; clear.first < clear.end; clear.first++)
        pass_packet(group, *clear.first, packet_of(group, *clear.first));
    WalkQueue impatient = {room[0], room[0]};
    for (SlotWalk **walk = suspicious.first; walk < suspicious.end; walk++)
        join_if(&impatient, *walk, list_slot_suspects(group, *walk, packet_of(group, *walk)));
    if (impatient.end > impatient.first)
        test_early(group->index, group->part, group->listed, impatient);
    for (; suspicious.first < suspicious.end; suspicious.first++) {
        SlotWalk *walk = *suspicious.first;
        const Packet *packet = packet_of(group, walk);
        walk->height = prune_stack(&walk->stack, walk->height, walk->probe.limit);
        pass_packet(group, walk, packet);
    }
}

/* Starts a walk for as many of the slots as there are idle ones. Returns the first that is left. */
WIDE_INLINE const uint32_t *start_walks(WalkGroup *group, const uint32_t *slot,
                                        const uint32_t *end) {
    const BatchPart part = *group->part;
    const RayAimer aimer = ray_aimer(group->index, part.slack);
    for (; slot < end && group->idle.end > group->idle.first; slot++) {
        SlotWalk *walk = group->idle.end[-1];
        const Ends *ends = &part.ends[*slot];
        prefetch(ends + WALK_GROUP, 1);
        Vec3 bottom;
        if (part.ground) bottom = plumb_bottom(group->index, ends->from);
        if (!probe_aim_ray(&walk->probe, &aimer, &ends->from, part.ground ? &bottom : &ends->to))
            continue;
        group->idle.end--;
        walk->slot = *slot;
        walk->height = 1;
        walk->untested = 0;
        walk->child = first_node(group->tree, &walk->probe);
        join_if(&group->at_nodes, walk, 1);
    }
    return slot;
}

WIDE_INLINE void prefetch_nodes(const WalkGroup *group) {
    for (WalkQueue queue = group->at_nodes; queue.first < queue.end; queue.first++)
        prefetch(&group->tree->nodes[(*queue.first)->child], sizeof(TreeNode));
}

WIDE_INLINE void prefetch_packets(const WalkGroup *group) {
    for (WalkQueue queue = group->at_packets; queue.first < queue.end; queue.first++)
        prefetch(packet_of(group, *queue.first), sizeof(Packet));
}

static void walk_in_order(const Index *index, const Selection *selection, Tally *tally) {
    SlotWalk walks[WALK_GROUP], *room[3][WALK_GROUP + 1];
    SuspectList listed;
    listed.tests.count = listed.tests.done = 0;
    const BatchPart *part = selection->part;
    WalkGroup group = {
        index,   index->data, part, {room[0], room[0]}, {room[1], room[1]}, {room[2], room[2]},
        &listed, {0}};
    for (int i = 0; i < WALK_GROUP; i++) {
        stack_init(&walks[i].stack);
        join_if(&group.idle, &walks[i], 1);
    }
    const uint32_t *slot = selection->slots, *end = slot + selection->count;
    do {
        slot = start_walks(&group, slot, end);
        if (group.tree->is_large) prefetch_nodes(&group);
        serve_packets(&group, part->front_only);
        if (group.tree->is_large)
            serve_nodes(&group, true);
        else
            serve_nodes(&group, false);
        prefetch_packets(&group);
        if (listed.tests.count > TEST_LIST_LIMIT - WALK_GROUP * PACKET_SIZE)
            test_suspect_list(index->mesh, part, &listed);
    } while (slot < end || group.idle.end < group.idle.first + WALK_GROUP);
    test_suspect_list(index->mesh, part, &listed);
    tally_add(tally, group.tally);
}

static void answer_in_tree(const Index *index, const Selection *selection, Tally *tally) {
    (seem_short(index->data, selection) ? walk_unordered : walk_in_order)(index, selection, tally);
}
