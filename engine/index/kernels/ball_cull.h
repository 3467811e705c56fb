/* Ruling out eight triangles at a time for a probe that has some breadth: a box, rounded by a ball.
 * To touch a triangle it must be near its bounds, near its plane, and not beyond the wall that
 * stands on any edge. Each of these narrows the span of time in which it may. */
#pragma once

#include "index/kernels/packet_cull.h"

typedef struct {
    Wide x, y, z;
} Wide3;

WIDE_INLINE Wide3 wide3_sub(Wide3 a, Wide3 b) {
    return (Wide3){a.x - b.x, a.y - b.y, a.z - b.z};
}

WIDE_INLINE Wide3 wide3_cross(Wide3 a, Wide3 b) {
    return (Wide3){wide_mul_add(a.y, b.z, -(a.z * b.y)), wide_mul_add(a.z, b.x, -(a.x * b.z)),
                   wide_mul_add(a.x, b.y, -(a.y * b.x))};
}

WIDE_INLINE Wide wide3_dot(Wide3 a, Wide3 b) {
    return wide_mul_add(a.x, b.x, wide_mul_add(a.y, b.y, a.z * b.z));
}

WIDE_INLINE Wide3 wide3_splat(Float4 v) {
    return (Wide3){wide_splat(v[0]), wide_splat(v[1]), wide_splat(v[2])};
}

WIDE_INLINE Wide3 corner_steps(const Steps corner[3][LANES]) {
    return (Wide3){wide_from_bytes(corner[0]), wide_from_bytes(corner[1]),
                   wide_from_bytes(corner[2])};
}

/* The bounds of each triangle in the frame, laid out as a Node's. */
WIDE_INLINE void bound_triangles(const Packet *packet, float planes[6 * LANES]) {
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        Wide a = wide_from_bytes(packet->corners[0][axis]),
             b = wide_from_bytes(packet->corners[1][axis]);
        Wide c = wide_from_bytes(packet->corners[2][axis]);
        Wide step = wide_splat(packet->step), origin = wide_splat(packet->origin[axis]);
        wide_store(planes + axis * LANES, wide_mul_add(least_of(a, b, c) - 0.5F, step, origin));
        wide_store(planes + (axis + 3) * LANES,
                   wide_mul_add(greatest_of(a, b, c) + 0.5F, step, origin));
    }
}

/* The probe, in a packet's steps. */
typedef struct {
    Wide3 origin, move, box;
    Wide radius;
} Ball;

WIDE_INLINE Wide ball_reach(const Ball *ball, Wide3 direction) {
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

WIDE_INLINE Spans while_within_wall(Spans spans, const Ball *ball, Wide3 from, Wide3 to,
                                    Wide3 normal) {
    Wide3 outwards = wide3_cross(wide3_sub(to, from), normal);
    Wide room = ball_reach(ball, outwards) - wide3_dot(outwards, wide3_sub(ball->origin, from));
    return while_within(spans, room, wide3_dot(outwards, ball->move));
}

/* `radius` is the round part of the probe's reach, in the frame. */
WIDE_INLINE Suspects cull_for_ball(const Probe *probe, float radius, const Packet *packet) {
    float planes[6 * LANES];
    bound_triangles(packet, planes);
    Spans spans = probe_spans(probe, planes);
    if (!wide_bits(spans.enter <= spans.leave)) return (Suspects){0, spans.enter};

    radius = lesser_float(radius, probe->reach[0]);
    Ball ball = {wide3_splat((probe->origin - packet_origin(packet)) * packet->per_step),
                 wide3_splat(probe->move * packet->per_step),
                 wide3_splat((probe->reach - radius) * packet->per_step + 0.5F),
                 wide_splat(radius * packet->per_step)};
    Wide3 a = corner_steps(packet->corners[0]), b = corner_steps(packet->corners[1]);
    Wide3 c = corner_steps(packet->corners[2]),
          normal = wide3_cross(wide3_sub(b, a), wide3_sub(c, a));
    Wide reach = ball_reach(&ball, normal), height = wide3_dot(normal, wide3_sub(ball.origin, a));
    Wide rate = wide3_dot(normal, ball.move);
    spans = while_within(while_within(spans, reach - height, rate), reach + height, -rate);
    if (!wide_bits(spans.enter <= spans.leave)) return (Suspects){0, spans.enter};

    spans = while_within_wall(spans, &ball, a, b, normal);
    spans = while_within_wall(spans, &ball, b, c, normal);
    spans = while_within_wall(spans, &ball, c, a, normal);
    return (Suspects){wide_bits(spans.enter <= spans.leave) & packet->lanes, spans.enter};
}
