/* A search in floats, in the frame of an index's cells, and padded by more than floats can err. */
#pragma once

#include "index/cells.h"
#include "math/wide.h"

/* The padding, as a share of the frame. Rounding adds up to less than half of it. */
#define PROBE_PADDING 0x1p-19

/* Its own time runs from 0 to 1 over the part of the search that is near the mesh. Each list of
 * four is by axis. */
typedef struct {
    float origin[4], move[4], per_move[4], reach[4];

    /* A plane at p is reached at p * per_move + entry, and left behind at p * per_move + exit. */
    float entry[4], exit[4];
    int entry_plane[4], exit_plane[4]; /* Rows of Node's `planes`. */
    int octant;

    /* Shearing `along`, the axis of most movement, into the other two makes the move a point. */
    int across[2], along;
    float shear[2], spread[2], depth_reach;
    bool is_thick;

    float limit;
    double first, per_fraction; /* The search's fraction at time 0, and time per fraction. */
} Probe;

static inline float lesser_float(float a, float b) {
    return a < b ? a : b;
}

static inline float greater_float(float a, float b) {
    return a > b ? a : b;
}

WIDE_INLINE void probe_set_limit(Probe *probe, double fraction) {
    double time = (fraction - probe->first) * probe->per_fraction;
    probe->limit = fraction < 0 ? -INFINITY : (float)lesser(time, 1);
}

/* A line in the frame, and the fractions of the search at its ends. */
typedef struct {
    Vec3 from, move, reach;
    double first, last;
} Stretch;

/* Floats would lose the mesh from far away, so doubles first cut the line down to the frame. */
static bool clip_to_frame(Stretch *stretch) {
    double enter = 0, leave = 1;
    for (int axis = 0; axis < 3; axis++) {
        double from = stretch->from.axis[axis], move = stretch->move.axis[axis];
        double side = copysign(1.5 + stretch->reach.axis[axis], move);
        enter = greater((-side - from) / move, enter);
        leave = lesser((side - from) / move, leave);
    }
    if (enter > leave) return false;
    double span = stretch->last - stretch->first;
    stretch->from = vec3_add_scaled(stretch->from, stretch->move, enter);
    stretch->move = vec3_scale(stretch->move, leave - enter);
    stretch->last = stretch->first + span * leave;
    stretch->first += span * enter;

    /* This holds the whole frame wherever it is, and keeps products within a float's range. */
    if (vec3_magnitude(stretch->reach) > 0x1p20)
        *stretch =
            (Stretch){.reach = vec3_splat(2), .first = stretch->first, .last = stretch->last};
    return true;
}

WIDE_INLINE void aim_axis(Probe *probe, const Stretch *stretch, int axis) {
    /* No move is quite zero, and a probe that stands still is taken to move along Y. */
    float least = axis == 1 ? 0x1p-30F : 0x1p-40F, move = (float)stretch->move.axis[axis];
    move = copysignf(greater_float(fabsf(move), least), move);
    float origin = (float)stretch->from.axis[axis], per_move = 1 / move;
    float reach = (float)(stretch->reach.axis[axis] * (1 + PROBE_PADDING) + PROBE_PADDING);
    int backwards = move < 0;
    probe->origin[axis] = origin;
    probe->move[axis] = move;
    probe->per_move[axis] = per_move;
    probe->reach[axis] = reach;
    probe->entry[axis] = -origin * per_move - reach * fabsf(per_move);
    probe->exit[axis] = -origin * per_move + reach * fabsf(per_move);
    probe->entry_plane[axis] = axis + 3 * backwards;
    probe->exit_plane[axis] = axis + 3 - 3 * backwards;
    probe->octant |= backwards << axis;
}

WIDE_INLINE void aim_shear(Probe *probe) {
    float x = fabsf(probe->move[0]), y = fabsf(probe->move[1]), z = fabsf(probe->move[2]);
    int z_leads = z > greater_float(x, y), along = 2 * z_leads + ((y > x) & !z_leads);
    probe->along = along;
    probe->across[0] = along == 0;
    probe->across[1] = 2 - z_leads;
    for (int i = 0; i < 2; i++) {
        float shear = probe->move[probe->across[i]] * probe->per_move[along];
        probe->shear[i] = -shear;
        probe->spread[i] = probe->reach[probe->across[i]] + fabsf(shear) * probe->reach[along];
    }
    probe->depth_reach = probe->reach[along] * fabsf(probe->per_move[along]);
    probe->is_thick = probe->spread[0] > 16 * (float)PROBE_PADDING;
}

/* False if the stretch is nowhere near the mesh. */
WIDE_INLINE bool aim_along(Probe *probe, Stretch stretch, double limit) {
    Vec3 extent = vec3_max(vec3_abs(stretch.from), vec3_abs(vec3_add(stretch.from, stretch.move)));
    if (vec3_magnitude(vec3_max(extent, stretch.reach)) > 2 && !clip_to_frame(&stretch))
        return false;
    probe->octant = 0;
    aim_axis(probe, &stretch, 0);
    aim_axis(probe, &stretch, 1);
    aim_axis(probe, &stretch, 2);
    aim_shear(probe);
    probe->first = stretch.first;
    probe->per_fraction = 1 / greater(stretch.last - stretch.first, 0x1p-60);
    probe_set_limit(probe, limit);
    return true;
}

WIDE_INLINE Stretch stretch_between(const Frame *frame, Vec3 from, Vec3 to, Vec3 reach) {
    return (Stretch){frame_point(frame, from), vec3_scale(vec3_sub(to, from), frame->scale),
                     vec3_scale(reach, frame->scale), 0, 1};
}

WIDE_INLINE bool probe_aim(Probe *probe, const Frame *frame, const Search *search) {
    return aim_along(probe, stretch_between(frame, search->from, search->to, search->reach),
                     search->limit);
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
    Stretch stretch = stretch_between(frame, from, to, reach);
    stretch.first = first;
    stretch.last = last;
    return aim_along(probe, stretch, search->limit);
}

/* When the probe is in each of eight boxes. It misses those that it would leave before it enters.
 */
typedef struct {
    Wide enter, leave;
} Spans;

WIDE_INLINE Wide plane_times(const Probe *probe, const float *planes, int axis, float offset) {
    return wide_mul_add(wide_load(planes), wide_splat(probe->per_move[axis]), wide_splat(offset));
}

WIDE_INLINE Spans probe_spans(const Probe *probe, const float planes[6][LANES]) {
    Spans spans = {wide_splat(0), wide_splat(probe->limit)};
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        Wide enter = plane_times(probe, planes[probe->entry_plane[axis]], axis, probe->entry[axis]);
        Wide leave = plane_times(probe, planes[probe->exit_plane[axis]], axis, probe->exit[axis]);
        spans = (Spans){wide_max(enter, spans.enter), wide_min(leave, spans.leave)};
    }
    return spans;
}
