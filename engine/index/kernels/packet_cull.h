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

/* For a ray, also a time by which the lane is certainly hit, or else NaN. */
typedef struct {
    unsigned lanes;
    Wide earliest, latest;
} RaySuspects;

WIDE_INLINE Wide steps_along(const IndexProbe *probe, const Packet *packet, int axis) {
    Wide offset = wide_splat(packet->origin[axis]) - wide_splat(probe->origin[axis]);
    return wide_mul_add(offset, wide_splat(packet->per_step), wide_from_shorts(packet->a[axis]));
}

/* From the probe's origin to each triangle's first corner. */
WIDE_INLINE Wide3 steps_to_corners(const IndexProbe *probe, const Packet *packet) {
    return (Wide3){steps_along(probe, packet, 0), steps_along(probe, packet, 1),
                   steps_along(probe, packet, 2)};
}

/* Given the weight of the corner b, that of c negated, and the sum of all three, for either
 * winding. */
WIDE_INLINE Wide least_weight(Wide b, Wide minus_c, Wide sum) {
    b = wide_times_sign(b, sum);
    minus_c = wide_times_sign(minus_c, sum);
    return least_of(b, -minus_c, wide_abs(sum) - b + minus_c);
}

WIDE_INLINE RaySuspects cull_packet(const IndexProbe *probe, const Packet *packet,
                                    bool front_only) {
    Wide3 ab = wide3_from_shorts(packet->ab), ac = wide3_from_shorts(packet->ac);
    Wide3 to_a = steps_to_corners(probe, packet), move = wide3_splat(probe->move);
    Wide3 normal = wide3_cross(ac, ab), about_a = wide3_cross(move, to_a);
    Wide rate = wide3_dot(normal, move), depth = wide_times_sign(wide3_dot(normal, to_a), rate);
    Wide least = least_weight(wide3_dot(ac, about_a), wide3_dot(ab, about_a), rate);

    /* No edge is longer than 1.5 sizes, and no normal than the size squared. */
    Wide squared_size = wide3_dot(ab, ab) + wide3_dot(ac, ac),
         per_step = wide_splat(packet->per_step);
    Wide spread = wide_mul_add(wide_splat(probe->spread), per_step, wide_splat(1));
    Wide weight_doubt = wide_sqrt(squared_size) * (1.5F * spread * wide_splat(probe->length));
    Wide depth_doubt = squared_size * spread;

    /* Seen edge on, a triangle makes this infinite or NaN, which wide_max turns into 0. */
    Wide per_rate = 1 / (wide_abs(rate) * per_step), zero = wide_splat(0);
    Wide earliest = wide_max((depth - depth_doubt) * per_rate, zero);
    WideInt suspect = wide_at_most(zero, wide_min(least + weight_doubt, depth + depth_doubt)) &
                      wide_at_most(earliest, wide_splat(probe->limit));
    WideInt certain = wide_below(zero, wide_min(least - weight_doubt, depth - depth_doubt));
    if (front_only) suspect &= ~certain | wide_below(zero, rate);
    Wide latest = (Wide)((WideInt)((depth + depth_doubt) * per_rate) | ~certain);
    return (RaySuspects){wide_bits(suspect) & packet_lanes(packet), earliest, latest};
}

/* Looks at one of a ray's suspects, and tells whether it needs the exact test. One that is hit
 * beyond doubt lowers the probe's limit at once, so that the walk need not wait for that test. */
WIDE_INLINE bool keep_suspect(const Index *index, IndexProbe *probe, const RaySuspects *suspects,
                              int lane, uint32_t triangle) {
    if (is_hidden(index->hidden, triangle)) return false;
    probe->limit = lesser_float(suspects->latest[lane], probe->limit);
    return true;
}

/* A ray that skims a wall gathers suspects of which none is certain. Once it has so many they are
 * tested at once, since it could otherwise go on far beyond its hit. */
enum { SUSPECTS_WORTH_TESTING = 6 };

/* `is_certain` tells whether the last packet lowered the limit. In a large mesh, floats are too
 * coarse for many hits to be certain, and each needless visit waits for memory. */
static inline bool is_time_to_test(bool is_large, size_t untested, bool is_certain) {
    return __builtin_expect((untested >= SUSPECTS_WORTH_TESTING) | (is_large & !is_certain), false);
}

/* For a segment's hit, or that of a plumb line which runs from that height to below the mesh. */
static inline void probe_stop_at(IndexProbe *probe, const Mesh *mesh, const Hit *hit, bool ground,
                                 double height) {
    double fraction = ground ? hit->distance / (height - mesh->bounds.min.y) : hit->fraction;
    float limit = probe->limit;
    if (fraction >= 0) probe_set_limit(probe, fraction * HIT_RANK_SLACK);
    probe->limit = lesser_float(probe->limit, limit);
}
