/* Following a parabola. A probe's chord, padded by the whole sag, is tight along the axes that have
 * no acceleration. That gives each box a span of time, over which the height is easily bounded. */
#pragma once

#include "index/kernels/cell_visit.h"

/* The height along the axis of most acceleration, in the frame and in the probe's time. */
typedef struct {
    int axis;
    float start, slope, curvature;
    float turn; /* The time of the highest or lowest point. */
    float reach;
} CurveHeight;

/* False if the chord is as good as the curve. */
static inline bool bend_aim(CurveHeight *bend, const IndexProbe *probe, const IndexFrame *frame,
                            const Search *search) {
    const ArcQuery *curve = search->curve;
    double duration = curve->end - curve->begin;
    Vec3 sag = arc_sag(&curve->arc, duration);
    double most = vec3_magnitude(sag) * frame->scale;
    if (most < 0x1p-12 || vec3_magnitude(search->reach) * frame->scale > VAST_REACH) return false;

    int axis = sag.y >= greater(sag.x, sag.z) ? 1 : 2 * (sag.z > sag.x);
    Arc arc = arc_from(&curve->arc, curve->begin + probe->first * duration);
    double span = duration / probe->per_fraction;
    double start = (arc.origin.axis[axis] - frame->center.axis[axis]) * frame->scale;
    double slope = arc.velocity.axis[axis] * span * frame->scale;
    double curvature = arc.acceleration.axis[axis] * span * span / 2 * frame->scale;
    double reach = reach_off_curve(search).axis[axis] * frame->scale;
    reach += FRAME_PADDING * (1 + reach + fabs(start) + fabs(slope) + fabs(curvature));
    *bend = (CurveHeight){axis,
                          (float)start,
                          (float)slope,
                          (float)curvature,
                          (float)clamp(-slope / (2 * curvature), 0, 1),
                          (float)reach};
    return true;
}

WIDE_INLINE Wide bend_height(const CurveHeight *bend, Wide time) {
    Wide mean_slope = wide_mul_add(time, wide_splat(bend->curvature), wide_splat(bend->slope));
    return wide_mul_add(time, mean_slope, wide_splat(bend->start));
}

/* Empties the spans during which the curve stays above or below its box. */
WIDE_INLINE Spans bend_spans(const CurveHeight *bend, const float *planes, Spans spans) {
    Wide first = bend_height(bend, spans.enter), last = bend_height(bend, spans.leave);
    Wide turn =
        bend_height(bend, wide_min(wide_max(wide_splat(bend->turn), spans.enter), spans.leave));
    Wide gap = wide_max(least_of(first, last, turn) - wide_load(planes + (bend->axis + 3) * LANES),
                        wide_load(planes + bend->axis * LANES) - greatest_of(first, last, turn));
    spans.leave = (Wide)((WideInt)spans.leave | wide_below(wide_splat(bend->reach), gap));
    return spans;
}

/* Finds when the curve is near the packet's triangles, and culls them by the chord of that part. */
static void visit_packet_on_curve(const Index *index, Search *search, const IndexProbe *probe,
                                  const CurveHeight *bend, const Packet *packet) {
    float planes[6 * LANES];
    bound_triangles(packet, planes);
    Spans spans = bend_spans(bend, planes, probe_spans(probe, planes));
    unsigned near = spans_met(spans);
    if (!near) return;
    float enter = 1, leave = 0;
    for (; near; near &= near - 1) {
        enter = lesser_float(enter, spans.enter[__builtin_ctz(near)]);
        leave = greater_float(leave, spans.leave[__builtin_ctz(near)]);
    }
    IndexProbe chord;
    const IndexCells *cells = index->data;
    if (probe_aim_at_curve(&chord, &cells->frame, search,
                           probe->first + enter / probe->per_fraction,
                           probe->first + (leave + 0x1p-22) / probe->per_fraction))
        visit_packet(index, search, &chord, packet);
}

WIDE_INLINE void visit_cell_on_curve(const Index *index, Search *search, IndexProbe *probe,
                                     const CurveHeight *bend, uint32_t first_packet) {
    const Packet *packet = &((const IndexCells *)index->data)->packets[first_packet];
    search->tally->cells_visited++;
    do {
        visit_packet_on_curve(index, search, probe, bend, packet);
        probe_set_limit(probe, search->limit);
    } while (!packet_ends_cell(packet++));
}
