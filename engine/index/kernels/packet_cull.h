/* Ruling out eight triangles at a time, so that the exact tests run on little but hits. This is the
 * shear test of Woop, Benthin and Wald, with every comparison widened by the probe's reach. */
#pragma once

#include "index/kernels/probe.h"

/* A corner as seen along the probe, which is then the point (0, 0). */
typedef struct {
    Wide x, y, depth;
} Seen;

/* How a packet lies relative to a probe. `x` and `y` count the packet's steps. */
typedef struct {
    Wide shear_x, shear_y, origin_x, origin_y, spread_x, spread_y;
} View;

WIDE_INLINE View view_packet(const Probe *probe, const Packet *packet) {
    int x = probe->across[0], y = probe->across[1];
    Float4 offset = packet_origin(packet) - probe->origin;
    float depth = packet->origin[probe->along] - probe->origin[probe->along];
    float origin[4], spread[4];
    Float4 origins = (offset + depth * probe->shear) * packet->per_step;
    Float4 spreads = probe->spread * packet->per_step + 0.5F * probe->widening;
    memcpy(origin, &origins, sizeof origin);
    memcpy(spread, &spreads, sizeof spread);
    return (View){wide_splat(probe->shear[x]), wide_splat(probe->shear[y]), wide_splat(origin[x]),
                  wide_splat(origin[y]),       wide_splat(spread[x]),       wide_splat(spread[y])};
}

WIDE_INLINE Seen see_corner(const Probe *probe, const View *view, const Steps corner[3][LANES]) {
    Wide depth = wide_from_bytes(corner[probe->along]);
    Wide x = wide_from_bytes(corner[probe->across[0]]) + view->origin_x;
    Wide y = wide_from_bytes(corner[probe->across[1]]) + view->origin_y;
    return (Seen){wide_mul_add(depth, view->shear_x, x), wide_mul_add(depth, view->shear_y, y),
                  depth};
}

/* The area between an edge and the probe, and how much that varies over the probe's breadth. */
typedef struct {
    Wide area, doubt;
} EdgeSide;

WIDE_INLINE EdgeSide side_of_edge(const View *view, Seen from, Seen to) {
    Wide x = to.x - from.x, y = to.y - from.y;
    return (EdgeSide){wide_mul_add(from.x, y, -(from.y * x)),
                      wide_mul_add(wide_abs(x), view->spread_y, wide_abs(y) * view->spread_x)};
}

WIDE_INLINE Wide least_of(Wide a, Wide b, Wide c) {
    return wide_min(wide_min(a, b), c);
}

WIDE_INLINE Wide greatest_of(Wide a, Wide b, Wide c) {
    return wide_max(wide_max(a, b), c);
}

/* For either winding. */
WIDE_INLINE WideInt may_be_inside(EdgeSide u, EdgeSide v, EdgeSide w) {
    return wide_max(least_of(u.area + u.doubt, v.area + v.doubt, w.area + w.doubt),
                    least_of(u.doubt - u.area, v.doubt - v.area, w.doubt - w.area)) >= 0;
}

/* The lanes that may be hit, and for each a time before which it is not. */
typedef struct {
    unsigned lanes;
    Wide earliest;
} Suspects;

WIDE_INLINE Suspects cull_packet(const Probe *probe, const Packet *packet) {
    View view = view_packet(probe, packet);
    Seen a = see_corner(probe, &view, packet->corners[0]),
         b = see_corner(probe, &view, packet->corners[1]),
         c = see_corner(probe, &view, packet->corners[2]);
    EdgeSide u = side_of_edge(&view, b, c), v = side_of_edge(&view, c, a),
             w = side_of_edge(&view, a, b);
    WideInt suspect = may_be_inside(u, v, w);

    /* Seen edge on, a triangle makes these infinite or NaN, and its corners' depths stand. */
    Wide least = least_of(a.depth, b.depth, c.depth), most = greatest_of(a.depth, b.depth, c.depth);
    Wide per_area = wide_splat(1) / (u.area + v.area + w.area);
    Wide rise = wide_mul_add(v.area, b.depth - a.depth, w.area * (c.depth - a.depth));
    Wide depth = wide_mul_add(rise, per_area, a.depth);
    Wide doubt = (u.doubt + v.doubt + w.doubt) * (most - least) * wide_abs(per_area);
    int along = probe->along;
    float per_move = probe->per_move[along], step = packet->step * per_move;
    float lead = fabsf(step) / 2;
    Wide one_end = wide_max(depth - doubt, least) * step,
         other_end = wide_min(depth + doubt, most) * step;
    float base = packet->origin[along] * per_move;
    Wide earliest = wide_min(one_end, other_end) + (base + probe->entry[along] - lead);
    Wide latest = wide_max(one_end, other_end) + (base + probe->exit[along] + lead);
    suspect &= (earliest <= wide_splat(probe->limit)) & (latest >= 0);
    return (Suspects){wide_bits(suspect) & packet->lanes, earliest};
}

WIDE_INLINE Seen see_from_above(const View *view, const Steps corner[3][LANES]) {
    return (Seen){wide_from_bytes(corner[0]) + view->origin_x,
                  wide_from_bytes(corner[2]) + view->origin_y, wide_from_bytes(corner[1])};
}

/* The same for a probe that was aimed down, which needs no shear. */
WIDE_INLINE Suspects cull_under_plumb(const Probe *probe, const Packet *packet) {
    Float4 offset = (packet_origin(packet) - probe->origin) * packet->per_step;
    Wide spread = wide_splat(probe->reach[0] * packet->per_step + 0.5F);
    View view = {.origin_x = wide_splat(offset[0]),
                 .origin_y = wide_splat(offset[2]),
                 .spread_x = spread,
                 .spread_y = spread};
    Seen a = see_from_above(&view, packet->corners[0]),
         b = see_from_above(&view, packet->corners[1]),
         c = see_from_above(&view, packet->corners[2]);
    WideInt suspect = may_be_inside(side_of_edge(&view, b, c), side_of_edge(&view, c, a),
                                    side_of_edge(&view, a, b));
    Wide earliest = (greatest_of(a.depth, b.depth, c.depth) + offset[1] + spread) * -packet->step;
    suspect &=
        (least_of(a.depth, b.depth, c.depth) + offset[1] <= spread) & (earliest <= probe->limit);
    return (Suspects){wide_bits(suspect) & packet->lanes, earliest};
}
