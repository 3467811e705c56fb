/* Ruling out eight triangles at a time, so that the exact tests run on little but hits. This is the
 * test of Möller and Trumbore, with every comparison widened by more than the probe's reach, the
 * packet's coarseness and the rounding can add up to. */
#pragma once

#include "index/kernels/probe.h"
#include "math/wide3.h"

/* The lanes that may be hit, and for each a time before which it is not. */
typedef struct {
    unsigned lanes;
    Wide earliest;
} Suspects;

WIDE_INLINE Wide steps_along(const Probe *probe, const Packet *packet, int axis) {
    Wide offset = wide_splat(packet->origin[axis]) - wide_splat(probe->origin[axis]);
    return wide_mul_add(offset, wide_splat(packet->per_step), wide_from_shorts(packet->a[axis]));
}

/* From the probe's origin to each triangle's first corner. */
WIDE_INLINE Wide3 steps_to_corners(const Probe *probe, const Packet *packet) {
    return (Wide3){steps_along(probe, packet, 0), steps_along(probe, packet, 1),
                   steps_along(probe, packet, 2)};
}

/* Given the weights of the corners b and c, and the sum of all three, for either winding. */
WIDE_INLINE Wide least_weight(Wide b, Wide c, Wide sum) {
    b = wide_times_sign(b, sum);
    c = wide_times_sign(c, sum);
    return least_of(b, c, wide_abs(sum) - b - c);
}

WIDE_INLINE Suspects cull_packet(const Probe *probe, const Packet *packet) {
    Wide3 ab = wide3_from_shorts(packet->ab), ac = wide3_from_shorts(packet->ac);
    Wide3 to_a = steps_to_corners(probe, packet), move = wide3_splat(probe->move);
    Wide3 normal = wide3_cross(ac, ab), about_a = wide3_cross(move, to_a);
    Wide rate = wide3_dot(normal, move), depth = wide_times_sign(wide3_dot(normal, to_a), rate);
    Wide least = least_weight(wide3_dot(ac, about_a), -wide3_dot(ab, about_a), rate);

    /* No edge is longer than 1.5 sizes, and no normal than the size squared. */
    Wide squared_size = wide3_dot(ab, ab) + wide3_dot(ac, ac),
         per_step = wide_splat(packet->per_step);
    Wide spread = wide_mul_add(wide_splat(probe->spread), per_step, wide_splat(1));
    Wide weight_doubt = wide_sqrt(squared_size) * (1.5F * spread * wide_splat(probe->length));
    Wide depth_doubt = squared_size * spread;

    /* Seen edge on, a triangle makes this infinite or NaN, which wide_max turns into 0. */
    Wide earliest = wide_max((depth - depth_doubt) / (wide_abs(rate) * per_step), wide_splat(0));
    WideInt suspect = (wide_min(least + weight_doubt, depth + depth_doubt) >= 0) &
                      (earliest <= wide_splat(probe->limit));
    return (Suspects){wide_bits(suspect) & packet_lanes(packet), earliest};
}

/* The same for a probe that was aimed down. */
WIDE_INLINE Suspects cull_under_plumb(const Probe *probe, const Packet *packet) {
    Wide3 ab = wide3_from_shorts(packet->ab), ac = wide3_from_shorts(packet->ac);
    Wide3 to_a = steps_to_corners(probe, packet);
    Wide least = least_weight(wide_mul_add(ac.x, to_a.z, -(ac.z * to_a.x)),
                              wide_mul_add(ab.z, to_a.x, -(ab.x * to_a.z)),
                              wide_mul_add(ab.x, ac.z, -(ab.z * ac.x)));
    Wide size = wide_abs(ab.x) + wide_abs(ab.z) + wide_abs(ac.x) + wide_abs(ac.z);
    Wide spread = wide_splat(2 * probe->reach[0] * packet->per_step + 1), zero = wide_splat(0);
    Wide earliest = (to_a.y + greatest_of(ab.y, ac.y, zero) + spread) / -packet->per_step;
    WideInt suspect = (wide_mul_add(size, spread, least) >= 0) &
                      (to_a.y + least_of(ab.y, ac.y, zero) <= spread) & (earliest <= probe->limit);
    return (Suspects){wide_bits(suspect) & packet_lanes(packet), earliest};
}
