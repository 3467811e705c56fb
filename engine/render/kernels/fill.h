/* The depth buffer's inner loops. */
#pragma once

#include "render/kernels/kernels.h"
#include "render/kernels/pixels.h"

/* A face replaces another only if it is this much nearer, so that of two in one plane the first
 * wins and neither flickers. */
#define CLEARLY_NEARER 1.00002F

static void fill(Canvas *canvas, const Scan *scan, Color pixel, float nearness_factor) {
    const Wide color = (Wide)((WideInt){0} + (int32_t)pixel);
    const Scan own = *scan; /* A copy cannot be changed by the stores below, so it stays at hand. */
    const Canvas target = *canvas;
    const float slope = (float)own.nearness_per_x * nearness_factor;
    for (int y = own.area.top; y < own.area.bottom; y++) {
        Span span = scan_row(&own, y);
        Color *pixels = target.pixels + canvas_offset(&target, span.left, y);
        float *nearness = target.nearness + canvas_offset(&target, span.left, y);
        int length = span.right - span.left;
        Wide along = LANE_NUMBERS;
        for (int x = 0; x < length; x += LANES, along += (float)LANES) {
            Wide ours = span.nearness * nearness_factor + along * slope;
            Wide theirs = wide_load(nearness + x);
            WideInt wins = where_above(ours, theirs * CLEARLY_NEARER) &
                           where_above(wide_splat((float)length), along);
            wide_store(nearness + x, choose(wins, ours, theirs));
            wide_store(pixels + x, choose(wins, color, wide_load(pixels + x)));
        }
    }
}

static float farthest(const Canvas *canvas, Area area) {
    Wide least = wide_splat(INFINITY);
    for (int y = area.top; y < area.bottom; y++)
        for (int x = area.left; x < area.right; x += LANES)
            least = wide_min(wide_load(canvas->nearness + canvas_offset(canvas, x, y)), least);
    float result = least[0];
    for (int lane = 1; lane < LANES; lane++) result = least[lane] < result ? least[lane] : result;
    return result;
}
