/* Ruling out eight triangles at a time for a probe that has some breadth: a box, rounded by a ball.
 * To touch a triangle it must be near its bounds, near its plane, and not beyond the wall that
 * stands on any edge. Each of these narrows the span of time in which it may. */
#pragma once

#include "index/kernels/packet_cull.h"

/* The bounds of each triangle in the frame, laid out as a TreeNode's. */
WIDE_INLINE void bound_triangles(const Packet *packet, float planes[6 * LANES]) {
    Wide step = wide_splat(1 / packet->per_step), zero = wide_splat(0);
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        Wide a = wide_from_shorts(packet->a[axis]), origin = wide_splat(packet->origin[axis]);
        Wide ab = wide_from_shorts(packet->ab[axis]), ac = wide_from_shorts(packet->ac[axis]);
        wide_store(planes + axis * LANES,
                   wide_mul_add(a + least_of(ab, ac, zero) - 0.5F, step, origin));
        wide_store(planes + (axis + 3) * LANES,
                   wide_mul_add(a + greatest_of(ab, ac, zero) + 0.5F, step, origin));
    }
}

/* The probe, in a packet's steps. */
typedef struct {
    Wide3 move, box;
    Wide radius;
} PacketBall;

WIDE_INLINE Wide ball_reach(const PacketBall *ball, Wide3 direction) {
    Wide3 parts = {wide_abs(direction.x), wide_abs(direction.y), wide_abs(direction.z)};
    return wide_mul_add(wide_sqrt(wide3_dot(direction, direction)), ball->radius,
                        wide3_dot(parts, ball->box));
}

/* Keeps the time in which a height that changes at this rate has not used up the room. */
WIDE_INLINE Spans while_within(Spans spans, Wide room, Wide rate) {
    WideInt time = (WideInt)(room / rate), falls = (WideInt)rate >> 31;
    return (Spans){wide_max((Wide)(time | ~falls), spans.enter),
                   wide_min((Wide)(time | falls), spans.leave)};
}

/* `to_edge` leads from the ball's start to either end of the edge. */
WIDE_INLINE Spans while_within_wall(Spans spans, const PacketBall *ball, Wide3 to_edge,
                                    Wide3 outwards) {
    Wide room = ball_reach(ball, outwards) + wide3_dot(outwards, to_edge);
    return while_within(spans, room, wide3_dot(outwards, ball->move));
}

/* `radius` is the round part of the probe's reach, in the frame. */
WIDE_INLINE Suspects cull_for_ball(const IndexProbe *probe, float radius, const Packet *packet) {
    float planes[6 * LANES];
    bound_triangles(packet, planes);
    Spans spans = probe_spans(probe, planes);
    if (!spans_met(spans)) return (Suspects){0, spans.enter};

    radius = lesser_float(radius, probe->reach[0]);
    PacketBall ball = {wide3_splat(probe->move * packet->per_step),
                       wide3_splat((probe->reach - radius) * packet->per_step + 0.5F),
                       wide_splat(radius * packet->per_step)};
    Wide3 to_a = steps_to_corners(probe, packet), ab = wide3_from_shorts(packet->ab);
    Wide3 ac = wide3_from_shorts(packet->ac), normal = wide3_cross(ab, ac);
    Wide reach = ball_reach(&ball, normal), depth = wide3_dot(normal, to_a);
    Wide rate = wide3_dot(normal, ball.move);
    spans = while_within(while_within(spans, reach + depth, rate), reach - depth, -rate);
    if (!spans_met(spans)) return (Suspects){0, spans.enter};

    spans = while_within_wall(spans, &ball, to_a, wide3_cross(ab, normal));
    spans = while_within_wall(spans, &ball, to_a, wide3_cross(normal, ac));
    spans = while_within_wall(spans, &ball, wide3_add(to_a, ab),
                              wide3_cross(wide3_sub(ac, ab), normal));
    return (Suspects){spans_met(spans) & packet_lanes(packet), spans.enter};
}
