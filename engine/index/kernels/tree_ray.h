/* One segment or plumb line through a tree. The walk is all in floats, and leaves a short list of
 * suspects, which is usually just the triangle that is hit. Only those get the exact test. */
#pragma once

#include "index/kernels/quick_crossing.h"
#include "index/kernels/tree_walk.h"

enum { SHORTLIST_SIZE = SUSPECTS_WORTH_TESTING + PACKET_SIZE };

/* What is asked, and the best answer so far. One of `segment` and `plumb` is NULL. */
typedef struct {
    const Segment *segment;
    const Plumb *plumb;
    Hit *hit;
    bool found;
    size_t count;
    uint32_t triangles[SHORTLIST_SIZE];
    float earliest[SHORTLIST_SIZE];
} Shortlist;

WIDE_INLINE void test_listed(const Mesh *mesh, Shortlist *list, uint32_t number, bool ground) {
    Hit spare, *best = list->hit, *hit = list->found ? &spare : best;
    if (ground ? !plumb_hits_triangle(list->plumb, (Triangle[]){mesh_triangle(mesh, number)}, hit)
               : !segment_hits_face(list->segment, mesh, number, hit))
        return;
    hit->triangle = number;
    if (list->found &&
        comes_first(place_of(hit, ground), number, place_of(best, ground), best->triangle))
        *best = spare;
    list->found = true;
}

/* Tests those that may be hit within the limit, and empties the list. */
static void test_shortlist(const Mesh *mesh, Shortlist *list, float limit) {
    for (size_t i = 0; i < list->count; i++)
        if (list->earliest[i] <= limit) test_listed(mesh, list, list->triangles[i], !list->segment);
    list->count = 0;
}

WIDE_INLINE void prefetch_corners(const Mesh *mesh, uint32_t triangle) {
#pragma GCC unroll 3
    for (int corner = 0; corner < 3; corner++)
        prefetch(&mesh->vertices.items[mesh->faces.items[triangle].corners[corner]].y, 1);
}

WIDE_INLINE void list_suspects(const Index *index, Shortlist *list, IndexProbe *probe,
                               const Packet *packet, const RaySuspects *suspects) {
    float limit = probe->limit;
    for (unsigned lanes = suspects->lanes; lanes; lanes &= lanes - 1) {
        int lane = __builtin_ctz(lanes);
        uint32_t triangle = packet->triangles[lane];
        if (!keep_suspect(index, probe, suspects, lane, triangle)) continue;
        prefetch_corners(index->mesh, triangle);
        list->triangles[list->count] = triangle;
        list->earliest[list->count++] = suspects->earliest[lane];
    }
    if (!is_time_to_test(((const Tree *)index->data)->is_large, list->count, probe->limit < limit))
        return;
    test_shortlist(index->mesh, list, probe->limit);
    if (list->found)
        probe_stop_at(probe, index->mesh, list->hit, !list->segment,
                      list->segment ? 0 : list->plumb->from.y);
}

static __attribute__((noinline)) bool walk_ray_in_tree(const Index *index, Shortlist *list,
                                                       IndexProbe *probe, bool front_only,
                                                       Tally *tally) {
    const Tree *tree = index->data;
    WalkStack stack;
    stack_init(&stack);
    size_t height = 1;
    const float limit = probe->limit;
    (void)limit;
    list->found = false;
    list->count = 0;
    for (uint32_t child = first_node(tree, probe);;) {
        if (child < TREE_LEAF) child = descend_to_leaf(tree, probe, NULL, &stack, &height, child);
        if (child == TREE_END) break;
        const Packet *packet = &tree->cells.packets[child - TREE_LEAF];
        prefetch_faces(index->mesh, packet);
        RaySuspects suspects = cull_packet(probe, packet, front_only);
        tally->triangle_tests += packet_count(packet);
        if (suspects.lanes) {
            list_suspects(index, list, probe, packet, &suspects);
            height = prune_stack(&stack, height, probe->limit);
        }
        if (__builtin_expect(packet_ends_cell(packet), true)) {
            tally->cells_visited++;
            child = stack.children[--height];
        } else {
            child++;
        }
    }
    if (list->count) test_shortlist(index->mesh, list, probe->limit);
    ASSERT(list->found || probe->limit == limit); /* A hit that was certain is confirmed. */
    return list->found;
}

/* The occupancy would hardly ever turn a long segment away. */
WIDE_INLINE bool is_short_and_clear(const Index *index, const RayAimer *aimer,
                                    const Segment *segment) {
    const Entries *entries = &((const Tree *)index->data)->entries;
    FloatBox box = float_box_between(frame_point(&aimer->frame, &segment->from),
                                     frame_point(&aimer->frame, &segment->to));
    return !int4_bits((box.max - box.min) > 4 * entries->margin) && index->occupancy &&
           !occupancy_touches(index->occupancy, float_box_padded(box, aimer->reach));
}

static bool cast_in_tree(const Index *index, const Segment *segment, Tally *tally, Hit *hit) {
    tally->queries++;
    IndexProbe probe;
    RayAimer aimer = ray_aimer(index, segment->slack);
    if (is_short_and_clear(index, &aimer, segment)) return false;
    if (!probe_aim_ray(&probe, &aimer, &segment->from, &segment->to)) return false;
    Shortlist list;
    list.segment = segment;
    list.hit = hit;
    return walk_ray_in_tree(index, &list, &probe, segment->front_only, tally);
}

static bool drop_in_tree(const Index *index, const Plumb *plumb, Tally *tally, Hit *hit) {
    tally->queries++;
    IndexProbe probe;
    Vec3 bottom = plumb_bottom(index, plumb->from);
    RayAimer aimer = ray_aimer(index, plumb->slack);
    if (!probe_aim_ray(&probe, &aimer, &plumb->from, &bottom)) return false;
    Shortlist list;
    list.segment = NULL;
    list.plumb = plumb;
    list.hit = hit;
    return walk_ray_in_tree(index, &list, &probe, plumb->front_only, tally);
}
