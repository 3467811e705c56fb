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

static void visit_packet(const Index *index, Search *search, Probe *probe, const Packet *packet) {
    const Cells *cells = index->data;
    search->tally->triangle_tests += packet_count(packet);
#pragma GCC unroll 8
    for (int lane = 0; lane < LANES; lane++)
        prefetch(&index->mesh->faces.items[packet->triangles[lane]], 1);

    Suspects suspects =
        probe->is_thick ? cull_for_ball(probe, (float)(search->radius * cells->frame.scale), packet)
                        : cull_packet(probe, packet);
    while (suspects.lanes) {
        int lane = earliest_lane(&suspects);
        Triangle triangle = mesh_triangle(index->mesh, packet->triangles[lane]);
        search->test(search, packet->triangles[lane], &triangle);
        suspects.lanes ^= 1U << lane;
        probe_set_limit(probe, search->limit);
        if (suspects.lanes) suspects.lanes &= wide_bits(suspects.earliest <= probe->limit);
    }
}

WIDE_INLINE void visit_cell(const Index *index, Search *search, Probe *probe,
                            uint32_t first_packet) {
    const Cells *cells = index->data;
    const Packet *packet = &cells->packets[first_packet];
    search->tally->cells_visited++;
    if (search->trace) cells_trace(cells, first_packet, search->trace);
    do visit_packet(index, search, probe, packet);
    while (!packet_ends_cell(packet++) && search->limit >= 0);
}
