#include "render/paint.h"

#include <string.h>

#include "render/scan.h"

/* What lies on a surface must show, even where that surface is seen nearly edge on and its
 * nearness changes fast: so it is enough to be in front of any neighbouring pixel. */
static inline bool shows(const Canvas *canvas, ptrdiff_t at, float nearness) {
    const float *there = canvas->nearness + at;
    nearness *= 1.0005F;
    return nearness >= there[0] || nearness >= there[canvas->stride] ||
           nearness >= there[-canvas->stride] || nearness >= there[1] || nearness >= there[-1];
}

static inline void plot(Canvas *canvas, ptrdiff_t at, float nearness, Color color, float coverage) {
    if (coverage > 0 && shows(canvas, at, nearness))
        color_blend(canvas->pixels + at, color, coverage < 1 ? coverage : 1);
}

/* Walks the longer axis. A steep line is the same walk with x and y exchanged. */
void paint_line(Canvas *canvas, Vec3 from, Vec3 to, double width, Color color) {
    Area clip = canvas->clip;
    ptrdiff_t step_along = 1, step_across = canvas->stride;
    if (fabs(to.y - from.y) > fabs(to.x - from.x)) {
        from = vec3(from.y, from.x, from.z);
        to = vec3(to.y, to.x, to.z);
        clip = (Area){clip.top, clip.left, clip.bottom, clip.right};
        step_along = canvas->stride;
        step_across = 1;
    }
    Area area = area_within(clip, lesser(from.x, to.x), lesser(from.y, to.y) - 2 * width,
                            greater(from.x, to.x), greater(from.y, to.y) + 2 * width);
    if (area_is_empty(area)) return;
    Vec3 slope = vec3_divide(vec3_sub(to, from), to.x - from.x);
    double reach = width / 2 * sqrt(1 + slope.y * slope.y) + 0.5;
    for (int x = area.left; x < area.right; x++) {
        Vec3 middle = vec3_add_scaled(from, slope, x + 0.5 - from.x);
        int y = pixel_from(middle.y - reach, area.top, area.bottom);
        for (; y < area.bottom && y + 0.5 < middle.y + reach; y++)
            plot(canvas, x * step_along + y * step_across, (float)middle.z, color,
                 (float)(reach - fabs(y + 0.5 - middle.y)));
    }
}

void paint_disc(Canvas *canvas, Vec3 center, double radius, Color color) {
    double reach = radius + 0.5;
    Area area = area_within(canvas->clip, center.x - reach, center.y - reach, center.x + reach,
                            center.y + reach);
    for (int y = area.top; y < area.bottom; y++) {
        for (int x = area.left; x < area.right; x++) {
            float across = (float)(x + 0.5 - center.x), down = (float)(y + 0.5 - center.y);
            plot(canvas, canvas_offset(canvas, x, y), (float)center.z, color,
                 (float)reach - sqrtf(across * across + down * down));
        }
    }
}

void paint_speck(Canvas *canvas, Vec3 center, Color color) {
    Area clip = canvas->clip;
    if (!(center.x >= clip.left + 1 && center.x < clip.right - 1 && center.y >= clip.top + 1 &&
          center.y < clip.bottom - 1))
        return;
    int x = (int)(center.x - 0.5), y = (int)(center.y - 0.5);
    ptrdiff_t at = canvas_offset(canvas, x, y);
    if (!shows(canvas, at, (float)center.z)) return;
    /* Each of the four pixels round the centre is the fuller, the nearer it is. */
    float right = (float)(center.x - 0.5 - x), below = (float)(center.y - 0.5 - y);
    const float columns[2] = {1 - right * right, right * (2 - right)};
    const float rows[2] = {1 - below * below, below * (2 - below)};
    Color *pixels = canvas->pixels + at;
    for (int row = 0; row < 2; row++, pixels += canvas->stride) {
        color_blend(pixels, color, rows[row] * columns[0]);
        color_blend(pixels + 1, color, rows[row] * columns[1]);
    }
}

void paint_triangle(Canvas *canvas, Vec3 a, Vec3 b, Vec3 c, Color color) {
    Scan scan;
    if (!scan_triangle(&scan, a, b, c, canvas->clip)) return;
    for (int y = scan.area.top; y < scan.area.bottom; y++) {
        Span span = scan_row(&scan, y);
        for (int x = span.left; x < span.right; x++)
            plot(canvas, canvas_offset(canvas, x, y),
                 span.nearness + (float)((x - span.left) * scan.nearness_per_x), color, 1);
    }
}

/* Panels cover much of the picture, so this is color_blend on all the bytes of four pixels. */
static void blend_run(Color *pixels, int count, Color color) {
    typedef uint16_t Pairs __attribute__((vector_size(16)));
    const uint16_t weight = (color >> 24) + (color >> 31), rest = 256 - weight;
    Pairs over, under;
    memcpy(&over, (Color[]){color, color, color, color}, sizeof over);
    for (; count >= 4; count -= 4, pixels += 4) {
        memcpy(&under, pixels, sizeof under);
        Pairs low = (over & 0xff) * weight + (under & 0xff) * rest;
        Pairs high = (over >> 8) * weight + (under >> 8) * rest;
        Pairs mixed = low >> 8 | (high & 0xff00);
        memcpy(pixels, &mixed, sizeof mixed);
    }
    for (; count > 0; count--) color_blend(pixels++, color, 1);
}

static void paint_rounded_ends(Color *row, Area area, int inset, double rise, double radius,
                               Color color) {
    for (int x = 0; x < inset; x++) {
        double run = greater(radius - x - 0.5, 0);
        float coverage = (float)clamp(radius + 0.5 - sqrt(run * run + rise * rise), 0, 1);
        color_blend(row + area.left + x, color, coverage);
        color_blend(row + area.right - 1 - x, color, coverage);
    }
}

void paint_rect(Canvas *canvas, Rect rect, Color color) {
    Area area =
        area_within(canvas->clip, rect.x, rect.y, rect.x + rect.width, rect.y + rect.height);
    if (area_is_empty(area)) return;
    double radius = lesser(rect.corner_radius, lesser(area.right - area.left, rect.height) / 2);
    for (int y = area.top; y < area.bottom; y++) {
        Color *row = canvas->pixels + canvas_offset(canvas, 0, y);
        double rise = radius - lesser(y + 0.5 - rect.y, rect.y + rect.height - y - 0.5);
        int inset = rise > 0 ? (int)radius : 0;
        paint_rounded_ends(row, area, inset, rise, radius, color);
        blend_run(row + area.left + inset, area.right - area.left - 2 * inset, color);
    }
}

bool paint_would_show(const Canvas *canvas, Vec3 point) {
    return point.x >= 0 && point.x < canvas->width && point.y >= 0 && point.y < canvas->height &&
           shows(canvas, canvas_offset(canvas, (int)point.x, (int)point.y), (float)point.z);
}
