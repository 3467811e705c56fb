/* A search in floats, in the frame of an index's cells, and padded by more than floats can err. */
#pragma once

#include <float.h>

#include "index/cells.h"
#include "index/nearest_queries.h"
#include "math/wide.h"

/* Its own time runs from 0 to 1 over the part of the search that is near the mesh. */
typedef struct {
    Float4 origin, move, per_move, reach;

    /* A plane at p is reached at p * per_move + entry, and left behind at p * per_move + exit. */
    Float4 entry, exit;
    Int4 entry_planes, exit_planes; /* Where each axis's are among a TreeNode's, in bytes. */

    float spread, length; /* Of `reach` and `move`, summed over the axes. */
    float limit;
    double first, per_fraction; /* The search's fraction at time 0, and time per fraction. */
} IndexProbe;

WIDE_INLINE void probe_set_limit(IndexProbe *probe, double fraction) {
    double time = (fraction - probe->first) * probe->per_fraction;
    probe->limit = fraction < 0 ? -INFINITY : (float)lesser(time, 1);
}

/* For a probe that covers so much of its search, from the fraction `first` on. */
WIDE_INLINE void probe_set_times(IndexProbe *probe, double first, double share, double limit) {
    probe->first = first;
    probe->per_fraction = 1 / greater(share, 0x1p-60);
    probe_set_limit(probe, limit);
}

/* A part of a search, and the search's fractions at its ends. */
typedef struct {
    Vec3 from, to, reach;
    double first, last;
} SearchPart;

/* All three are in the frame, and not far from it. */
WIDE_INLINE void aim_floats(IndexProbe *probe, Float4 origin, Float4 move, Float4 reach) {
    /* No move is quite zero, and a probe that stands still is taken to move along Y. */
    const Float4 least = {0x1p-40F, 0x1p-30F, 0x1p-40F, 1};
    Float4 speed = float4_max(float4_abs(move), least);
    move = float4_with_sign(speed, move);
    reach = reach * (1 + FRAME_PADDING) + FRAME_PADDING;
    Float4 per_move = 1 / move, lead = reach * float4_abs(per_move);
    probe->origin = origin;
    probe->move = move;
    probe->per_move = per_move;
    probe->reach = reach;
    probe->entry = -origin * per_move - lead;
    probe->exit = -origin * per_move + lead;
    const Int4 least_planes = (Int4){0, 1, 2} * (int)sizeof(Wide),
               greatest_planes = (Int4){3, 4, 5} * (int)sizeof(Wide);
    Int4 swap = ((Int4)move >> 31) & (least_planes ^ greatest_planes);
    probe->entry_planes = least_planes ^ swap;
    probe->exit_planes = greatest_planes ^ swap;
    probe->spread = float4_sum(reach);
    probe->length = float4_sum(speed);
}

/* A probe that reaches so far holds the whole frame, and its products would overflow. */
#define VAST_REACH 0x1p20

/* Floats would lose the mesh from far away, so doubles first cut the line down to the frame. False
 * if nothing is left. */
static bool aim_along(IndexProbe *probe, const IndexFrame *frame, const SearchPart *stretch,
                      double limit) {
    Vec3 from = vec3_sub(stretch->from, frame->center), move = vec3_sub(stretch->to, stretch->from);
    Vec3 half_size = vec3_add(stretch->reach, vec3_splat(1.5 / frame->scale));
    double enter = 0, leave = 1, span = stretch->last - stretch->first;
    for (int axis = 0; axis < 3; axis++) {
        double side = copysign(half_size.axis[axis], move.axis[axis]),
               per_move = 1 / move.axis[axis];
        enter = greater((-side - from.axis[axis]) * per_move, enter);
        leave = lesser((side - from.axis[axis]) * per_move, leave);
    }
    if (enter > leave) return false;
    from = vec3_add_scaled(from, move, enter);
    move = vec3_scale(move, leave - enter);
    if (vec3_magnitude(stretch->reach) * frame->scale > VAST_REACH)
        aim_floats(probe, float4_splat(0), float4_splat(0), float4_splat(2));
    else
        aim_floats(probe, frame_size(frame, &from), frame_size(frame, &move),
                   frame_size(frame, &stretch->reach));
    probe_set_times(probe, stretch->first + span * enter, span * (leave - enter), limit);
    return true;
}

/* False, and nothing is done, if it starts or reaches beyond twice the frame, or is too long. */
WIDE_INLINE bool aim_nearby(IndexProbe *probe, Float4 from, Float4 to, Float4 reach) {
    Float4 extent = float4_max(float4_abs(from), float4_abs(to) * (2 / LONGEST_PROBE));
    if (__builtin_expect(int4_bits(float4_max(extent, reach) > 2), false)) return false;
    aim_floats(probe, from, to - from, reach);
    probe->first = 0;
    probe->per_fraction = probe->limit = 1;
    return true;
}

/* For a search that has yet to find anything. False if it is nowhere near the mesh. */
WIDE_INLINE bool probe_aim(IndexProbe *probe, const IndexFrame *frame, const Search *search) {
    return aim_nearby(probe, frame_point(frame, &search->from), frame_point(frame, &search->to),
                      frame_size(frame, &search->reach)) ||
           aim_along(probe, frame, &(SearchPart){search->from, search->to, search->reach, 0, 1}, 1);
}

static __attribute__((noinline)) bool aim_ray_from_afar(IndexProbe *probe, const Index *index,
                                                        Vec3 from, Vec3 to, double slack) {
    Vec3 reach = vec3_splat(rounding_reach(index, from, to, vec3_splat(0)) + 2 * slack);
    return aim_along(probe, &((const IndexCells *)index->data)->frame,
                     &(SearchPart){from, to, reach, 0, 1}, 1);
}

/* What is the same for all the rays of a batch. As a local copy, it can stay in registers. */
typedef struct {
    const Index *index;
    IndexFrame frame;
    Float4 reach;
    double slack;
} RayAimer;

WIDE_INLINE RayAimer ray_aimer(const Index *index, double slack) {
    const IndexCells *cells = index->data;
    return (RayAimer){index, cells->frame,
                      cells->rounding + (float)(2 * slack * cells->frame.scale), slack};
}

/* As probe_aim, for a bare segment. */
WIDE_INLINE bool probe_aim_ray(IndexProbe *probe, const RayAimer *aimer, const Vec3 *from,
                               const Vec3 *to) {
    return aim_nearby(probe, frame_point(&aimer->frame, from), frame_point(&aimer->frame, to),
                      aimer->reach) ||
           aim_ray_from_afar(probe, aimer->index, *from, *to, aimer->slack);
}

/* The search's reach without the room for its curve's sag. */
static inline Vec3 reach_off_curve(const Search *search) {
    const ArcQuery *curve = search->curve;
    return vec3_sub(search->reach, arc_sag(&curve->arc, curve->end - curve->begin));
}

/* Follows the chord of a part of the search's curve, which sags far less than the whole. */
static bool probe_aim_at_curve(IndexProbe *probe, const IndexFrame *frame, const Search *search,
                               double first, double last) {
    const ArcQuery *curve = search->curve;
    double duration = curve->end - curve->begin;
    Vec3 from = arc_position(&curve->arc, curve->begin + first * duration);
    Vec3 to = arc_position(&curve->arc, curve->begin + last * duration);
    Vec3 reach = vec3_add(reach_off_curve(search), arc_sag(&curve->arc, (last - first) * duration));
    if (!aim_nearby(probe, frame_point(frame, &from), frame_point(frame, &to),
                    frame_size(frame, &reach)))
        return aim_along(probe, frame, &(SearchPart){from, to, reach, first, last}, search->limit);
    probe_set_times(probe, first, last - first, search->limit);
    return true;
}

/* When the probe is in each of eight boxes. It misses those that it would leave before it enters,
 * or at a NaN, which is what a lane of all ones is.
 */
typedef struct {
    Wide enter, leave;
} Spans;

/* A bit for each box that is not missed. */
WIDE_INLINE unsigned spans_met(Spans spans) {
    return wide_bits(wide_at_most(spans.enter, spans.leave));
}

/* What the test of boxes needs of a probe, spread over the lanes. A long walk keeps one at hand. */
typedef struct {
    Wide per_move[3], entry[3], exit[3];
    size_t entry_planes[3], exit_planes[3];
} WideProbe;

WIDE_INLINE WideProbe wide_probe_of(const IndexProbe *probe) {
    WideProbe wide;
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        wide.per_move[axis] = wide_splat(probe->per_move[axis]);
        wide.entry[axis] = wide_splat(probe->entry[axis]);
        wide.exit[axis] = wide_splat(probe->exit[axis]);
        wide.entry_planes[axis] = (uint32_t)probe->entry_planes[axis];
        wide.exit_planes[axis] = (uint32_t)probe->exit_planes[axis];
    }
    return wide;
}

WIDE_INLINE Spans spans_in(const WideProbe *probe, const float *planes, float limit) {
    const char *bytes = (const char *)planes;
    Spans spans = {wide_splat(0), wide_splat(limit)};
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        Wide enter = wide_mul_add(wide_load(bytes + probe->entry_planes[axis]),
                                  probe->per_move[axis], probe->entry[axis]);
        Wide leave = wide_mul_add(wide_load(bytes + probe->exit_planes[axis]),
                                  probe->per_move[axis], probe->exit[axis]);
        spans = (Spans){wide_max(enter, spans.enter), wide_min(leave, spans.leave)};
    }
    return spans;
}

WIDE_INLINE Spans probe_spans(const IndexProbe *probe, const float *planes) {
    WideProbe wide = wide_probe_of(probe);
    return spans_in(&wide, planes, probe->limit);
}
