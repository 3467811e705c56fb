/* A search in floats, in the frame of an index's cells, and padded by more than floats can err. */
#pragma once

#include <float.h>

#include "index/cells.h"
#include "index/nearest.h"
#include "math/wide.h"

/* Its own time runs from 0 to 1 over the part of the search that is near the mesh. */
typedef struct {
    Float4 origin, move, per_move, reach;

    /* A plane at p is reached at p * per_move + entry, and left behind at p * per_move + exit. */
    Float4 entry, exit;
    Int4 entry_planes, exit_planes; /* Where each axis's are among a Node's, in floats. */
    int octant;

    float spread, length; /* Of `reach` and `move`, summed over the axes. */
    bool is_thick;

    float limit;
    double first, per_fraction; /* The search's fraction at time 0, and time per fraction. */
} Probe;

WIDE_INLINE void probe_set_limit(Probe *probe, double fraction) {
    double time = (fraction - probe->first) * probe->per_fraction;
    probe->limit = fraction < 0 ? -INFINITY : (float)lesser(time, 1);
}

/* For a probe that covers so much of its search, from the fraction `first` on. */
WIDE_INLINE void probe_set_times(Probe *probe, double first, double share, double limit) {
    probe->first = first;
    probe->per_fraction = 1 / greater(share, 0x1p-60);
    probe_set_limit(probe, limit);
}

/* For a fraction that is not negative. */
WIDE_INLINE void probe_lower_limit(Probe *probe, double fraction) {
    probe->limit =
        lesser_float((float)((fraction - probe->first) * probe->per_fraction), probe->limit);
}

/* A part of a search, and the search's fractions at its ends. */
typedef struct {
    Vec3 from, to, reach;
    double first, last;
} Stretch;

/* All three are in the frame, and not far from it. */
WIDE_INLINE void aim_floats(Probe *probe, Float4 origin, Float4 move, Float4 reach) {
    /* No move is quite zero, and a probe that stands still is taken to move along Y. */
    const Float4 least = {0x1p-40F, 0x1p-30F, 0x1p-40F, 1};
    Int4 backwards = (Int4)move >> 31;
    Float4 speed = float4_max(float4_abs(move), least);
    move = (Float4)((Int4)speed | (backwards & INT32_MIN));
    reach = reach * (1 + FRAME_PADDING) + FRAME_PADDING;
    Float4 per_move = 1 / move, lead = reach * float4_abs(per_move);
    probe->origin = origin;
    probe->move = move;
    probe->per_move = per_move;
    probe->reach = reach;
    probe->entry = -origin * per_move - lead;
    probe->exit = -origin * per_move + lead;
    probe->entry_planes = (Int4){0, LANES, 2 * LANES} + (backwards & 3 * LANES);
    probe->exit_planes = (Int4){0, LANES, 2 * LANES} + (~backwards & 3 * LANES);
    probe->octant = (int)int4_bits(backwards) & 7;
    probe->spread = float4_sum(reach);
    probe->length = float4_sum(speed);
    probe->is_thick = reach[0] > 8 * FRAME_PADDING;
}

/* A probe that reaches so far holds the whole frame, and its products would overflow. */
#define VAST_REACH 0x1p20

/* Floats would lose the mesh from far away, so doubles first cut the line down to the frame. False
 * if nothing is left. */
static bool aim_along(Probe *probe, const Frame *frame, const Stretch *stretch, double limit) {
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

/* False, and nothing is done, unless all three are within twice the frame. */
WIDE_INLINE bool aim_nearby(Probe *probe, Float4 from, Float4 to, Float4 reach) {
    if (int4_bits(float4_max(float4_max(float4_abs(from), float4_abs(to)), reach) > 2))
        return false;
    aim_floats(probe, from, to - from, reach);
    probe->first = 0;
    probe->per_fraction = probe->limit = 1;
    return true;
}

/* For a search that has yet to find anything. False if it is nowhere near the mesh. */
WIDE_INLINE bool probe_aim(Probe *probe, const Frame *frame, const Search *search) {
    return aim_nearby(probe, frame_point(frame, &search->from), frame_point(frame, &search->to),
                      frame_size(frame, &search->reach)) ||
           aim_along(probe, frame, &(Stretch){search->from, search->to, search->reach, 0, 1}, 1);
}

/* The same for a bare segment. */
WIDE_INLINE bool probe_aim_ray(Probe *probe, const Index *index, const Vec3 *from, const Vec3 *to) {
    const Cells *cells = index->data;
    const Frame *frame = &cells->frame;
    if (aim_nearby(probe, frame_point(frame, from), frame_point(frame, to), cells->rounding))
        return true;
    Vec3 reach = vec3_splat(rounding_reach(index, *from, *to, vec3_splat(0)));
    return aim_along(probe, frame, &(Stretch){*from, *to, reach, 0, 1}, 1);
}

/* A plumb line, of which only `origin`, `move`, `reach`, `octant` and the limit are set. Its time
 * is the drop in the frame, and its "fraction" the drop in metres. A start outside the frame moves
 * up to it, which can only add candidates. */
WIDE_INLINE void probe_aim_down(Probe *probe, const Cells *cells, const Vec3 *from) {
    const Frame *frame = &cells->frame;
    probe->origin =
        float4_min(float4_max(frame_point(frame, from), float4_splat(-2)), float4_splat(2));
    probe->move = float4_splat(0);
    probe->reach = cells->rounding * 2 + FRAME_PADDING;
    probe->octant = 2;
    probe->limit = FLT_MAX;
    probe->per_fraction = frame->scale;
    probe->first = greater(from->y - frame->center.y - 2 / frame->scale, 0);
}

/* The search's reach without the room for its curve's sag. */
static inline Vec3 reach_off_curve(const Search *search) {
    const ArcQuery *curve = search->curve;
    return vec3_sub(search->reach, arc_sag(&curve->arc, curve->end - curve->begin));
}

/* Follows the chord of a part of the search's curve, which sags far less than the whole. */
static bool probe_aim_at_curve(Probe *probe, const Frame *frame, const Search *search, double first,
                               double last) {
    const ArcQuery *curve = search->curve;
    double duration = curve->end - curve->begin;
    Vec3 from = arc_position(&curve->arc, curve->begin + first * duration);
    Vec3 to = arc_position(&curve->arc, curve->begin + last * duration);
    Vec3 reach = vec3_add(reach_off_curve(search), arc_sag(&curve->arc, (last - first) * duration));
    if (!aim_nearby(probe, frame_point(frame, &from), frame_point(frame, &to),
                    frame_size(frame, &reach)))
        return aim_along(probe, frame, &(Stretch){from, to, reach, first, last}, search->limit);
    probe_set_times(probe, first, last - first, search->limit);
    return true;
}

/* When the probe is in each of eight boxes. It misses those that it would leave before it enters,
 * or at a NaN, which is what a lane of all ones is.
 */
typedef struct {
    Wide enter, leave;
} Spans;

WIDE_INLINE Wide plane_times(const Probe *probe, const float *planes, int axis, float offset) {
    return wide_mul_add(wide_load(planes), wide_splat(probe->per_move[axis]), wide_splat(offset));
}

WIDE_INLINE Spans probe_spans(const Probe *probe, const float *planes) {
    Spans spans = {wide_splat(0), wide_splat(probe->limit)};
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        Wide enter = plane_times(probe, planes + (uint32_t)probe->entry_planes[axis], axis,
                                 probe->entry[axis]);
        Wide leave = plane_times(probe, planes + (uint32_t)probe->exit_planes[axis], axis,
                                 probe->exit[axis]);
        spans = (Spans){wide_max(enter, spans.enter), wide_min(leave, spans.leave)};
    }
    return spans;
}

/* The same for a probe that was aimed down. */
WIDE_INLINE Spans plumb_spans(const Probe *probe, const float *planes) {
    Wide x = wide_splat(probe->origin[0]), y = wide_splat(probe->origin[1]),
         z = wide_splat(probe->origin[2]);
    Wide reach = wide_splat(probe->reach[0]);
    Wide beside =
        wide_max(wide_max(wide_load(planes) - x, x - wide_load(planes + 3 * LANES)),
                 wide_max(wide_load(planes + 2 * LANES) - z, z - wide_load(planes + 5 * LANES)));
    WideInt misses = wide_max(beside, wide_load(planes + LANES) - y) > reach;
    return (Spans){y - reach - wide_load(planes + 4 * LANES),
                   (Wide)((WideInt)wide_splat(probe->limit) | misses)};
}
