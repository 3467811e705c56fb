/* What a single search does at a cell: it culls, and tests the rest, nearest first. */
#pragma once

#include "index/kernels/ball_cull.h"

WIDE_INLINE int earliest_lane(const Suspects *suspects) {
    int best = __builtin_ctz(suspects->lanes);
    for (unsigned others = suspects->lanes; (others &= others - 1);) {
        int lane = __builtin_ctz(others);
        best = suspects->earliest[lane] < suspects->earliest[best] ? lane : best;
    }
    return best;
}

static void test_suspects(const Mesh *mesh, Search *search, IndexProbe *probe, const Packet *packet,
                          Suspects *suspects) {
    while (suspects->lanes) {
        int lane = earliest_lane(suspects);
        Triangle triangle = mesh_triangle(mesh, packet->triangles[lane]);
        if (!is_hidden(search->hidden, packet->triangles[lane]))
            search->test(search, packet->triangles[lane], &triangle);
        suspects->lanes ^= 1U << lane;
        probe_set_limit(probe, search->limit);
        if (suspects->lanes)
            suspects->lanes &=
                wide_bits(wide_at_most(suspects->earliest, wide_splat(probe->limit)));
    }
}

/* Kept apart, so that the walk of a thin probe stays small. */
__attribute__((noinline)) static void visit_packet_with_ball(const Index *index, Search *search,
                                                             IndexProbe *probe,
                                                             const Packet *packet) {
    const IndexCells *cells = index->data;
    Suspects suspects = cull_for_ball(probe, (float)(search->radius * cells->frame.scale), packet);
    if (suspects.lanes) test_suspects(index->mesh, search, probe, packet, &suspects);
}

/* Neighbours in space tend to be neighbours in the mesh, so three bring most of the rest. */
WIDE_INLINE void prefetch_faces(const Mesh *mesh, const Packet *packet) {
    prefetch(&mesh->faces.items[packet->triangles[0]], 1);
    prefetch(&mesh->faces.items[packet->triangles[PACKET_SIZE / 2 - 1]], 1);
    prefetch(&mesh->faces.items[packet->triangles[PACKET_SIZE - 1]], 1);
}

WIDE_INLINE void visit_packet(const Index *index, Search *search, IndexProbe *probe,
                              const Packet *packet) {
    search->tally->triangle_tests += packet_count(packet);
    prefetch_faces(index->mesh, packet);
    if (probe->reach[0] > 8 * FRAME_PADDING) {
        visit_packet_with_ball(index, search, probe, packet);
        return;
    }
    RaySuspects culled = cull_packet(probe, packet, false);
    Suspects suspects = {culled.lanes, culled.earliest};
    if (suspects.lanes) test_suspects(index->mesh, search, probe, packet, &suspects);
}

WIDE_INLINE void visit_cell(const Index *index, Search *search, IndexProbe *probe,
                            uint32_t first_packet) {
    const IndexCells *cells = index->data;
    const Packet *packet = &cells->packets[first_packet];
    search->tally->cells_visited++;
    if (search->trace) cells_trace(cells, first_packet, search->trace);
    do visit_packet(index, search, probe, packet);
    while (!packet_ends_cell(packet++) && search->limit >= 0);
}
