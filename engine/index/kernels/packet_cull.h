/* Ruling out eight triangles at a time, so that the exact tests run on little but hits. This is the
 * shear test of Woop, Benthin and Wald, with every comparison widened by the probe's reach. */
#pragma once

#include "index/kernels/probe.h"

/* A corner as seen along the probe, which is then the point (0, 0). */
typedef struct {
    Wide x, y, depth;
} Seen;

WIDE_INLINE Wide offset_along(const Probe *probe, const float corner[3][LANES], int axis) {
    return wide_load(corner[axis]) - wide_splat(probe->origin[axis]);
}

WIDE_INLINE Seen see_corner(const Probe *probe, const float corner[3][LANES]) {
    Wide depth = offset_along(probe, corner, probe->along);
    Wide x = offset_along(probe, corner, probe->across[0]);
    Wide y = offset_along(probe, corner, probe->across[1]);
    return (Seen){wide_mul_add(depth, wide_splat(probe->shear[0]), x),
                  wide_mul_add(depth, wide_splat(probe->shear[1]), y), depth};
}

/* The area between an edge and the probe, and how much that varies over the probe's breadth. */
typedef struct {
    Wide area, doubt;
} EdgeSide;

WIDE_INLINE EdgeSide side_of_edge(const Probe *probe, Seen from, Seen to) {
    Wide x = to.x - from.x, y = to.y - from.y;
    return (EdgeSide){wide_mul_add(from.x, y, -(from.y * x)),
                      wide_mul_add(wide_abs(x), wide_splat(probe->spread[1]),
                                   wide_abs(y) * wide_splat(probe->spread[0]))};
}

WIDE_INLINE Wide least_of(Wide a, Wide b, Wide c) {
    return wide_min(wide_min(a, b), c);
}

WIDE_INLINE Wide greatest_of(Wide a, Wide b, Wide c) {
    return wide_max(wide_max(a, b), c);
}

WIDE_INLINE WideInt straddles(Wide a, Wide b, Wide c, float spread) {
    return wide_max(least_of(a, b, c), -greatest_of(a, b, c)) <= wide_splat(spread);
}

/* The lanes that may be hit, and for each a time before which it is not. */
typedef struct {
    unsigned lanes;
    Wide earliest;
} Suspects;

WIDE_INLINE Suspects cull_packet(const Probe *probe, const Packet *packet, Tally *tally) {
    Seen a = see_corner(probe, packet->corners[0]), b = see_corner(probe, packet->corners[1]),
         c = see_corner(probe, packet->corners[2]);
    EdgeSide u = side_of_edge(probe, b, c), v = side_of_edge(probe, c, a),
             w = side_of_edge(probe, a, b);
    Wide inside = wide_max(least_of(u.area + u.doubt, v.area + v.doubt, w.area + w.doubt),
                           least_of(u.doubt - u.area, v.doubt - v.area, w.doubt - w.area));
    WideInt suspect = inside >= wide_splat(0);
    if (probe->is_thick)
        suspect &=
            straddles(a.x, b.x, c.x, probe->spread[0]) & straddles(a.y, b.y, c.y, probe->spread[1]);

    /* Seen edge on, a triangle makes these infinite or NaN, and its corners' depths stand. */
    Wide least = least_of(a.depth, b.depth, c.depth), most = greatest_of(a.depth, b.depth, c.depth);
    Wide per_area = wide_splat(1) / (u.area + v.area + w.area);
    Wide rise = wide_mul_add(v.area, b.depth - a.depth, w.area * (c.depth - a.depth));
    Wide depth = wide_mul_add(rise, per_area, a.depth);
    Wide doubt = (u.doubt + v.doubt + w.doubt) * (most - least) * wide_abs(per_area);
    Wide per_move = wide_splat(probe->per_move[probe->along]),
         reach = wide_splat(probe->depth_reach);
    Wide one_end = wide_max(depth - doubt, least) * per_move;
    Wide other_end = wide_min(depth + doubt, most) * per_move;
    Wide earliest = wide_min(one_end, other_end) - reach;
    suspect &= (earliest <= wide_splat(probe->limit)) & (wide_max(one_end, other_end) >= -reach);

    unsigned filled = wide_bits((WideInt)wide_load(packet->triangles)) ^ 0xff;
    tally->triangle_tests += (unsigned)__builtin_popcount(filled);
    return (Suspects){wide_bits(suspect) & filled, earliest};
}

WIDE_INLINE void test_suspects(const Mesh *mesh, Search *search, Probe *probe, const Packet *packet,
                               const Suspects *suspects) {
    for (unsigned lanes = suspects->lanes; lanes; lanes &= lanes - 1) {
        int lane = __builtin_ctz(lanes);
        if (suspects->earliest[lane] > probe->limit) continue;
        uint32_t number = packet_triangle(packet, lane);
        Triangle triangle = mesh_triangle(mesh, number);
        search->test(search, number, &triangle);
        probe_set_limit(probe, search->limit);
    }
}

static void visit_packet(const Index *index, Search *search, Probe *probe, const Packet *packet) {
    Suspects suspects = cull_packet(probe, packet, search->tally);
    test_suspects(index->mesh, search, probe, packet, &suspects);
}

WIDE_INLINE void visit_cell(const Index *index, Search *search, Probe *probe,
                            uint32_t first_packet) {
    const Cells *cells = index->data;
    const Packet *packet = &cells->packets[first_packet];
    search->tally->cells_visited++;
    if (search->trace) cells_trace(cells, first_packet, search->trace);
    do visit_packet(index, search, probe, packet);
    while (packet++->triangles[0] & PACKET_CONTINUES && search->limit >= 0);
}
