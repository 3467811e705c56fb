/* Pixels in memory, each with the nearness of what it shows (see camera.h). */
#pragma once

#include <stddef.h>

#include "base/array.h"
#include "base/error.h"
#include "math/vec3.h"
#include "render/color.h"

enum {
    CANVAS_SIZE_LIMIT = 8192,
    CANVAS_MARGIN = 32, /* Pixels that exist beyond each side, so filters need no bounds checks. */
};

/* The pixels from (left, top) up to, but without, (right, bottom). */
typedef struct {
    int left, top, right, bottom;
} Area;

typedef struct {
    int width, height;
    ptrdiff_t stride;
    Color *pixels;
    float *nearness; /* 0 where there is only sky. */
    Area clip;       /* All painting keeps within it. */
} Canvas;

bool canvas_init(Canvas *canvas, int width, int height, Error *error);
void canvas_free(Canvas *canvas); /* Also of a zeroed one. */

typedef ARRAY(char) Png;

/* Replaces what `png` holds with the bytes of a PNG file. */
bool canvas_encode_png(const Canvas *canvas, Png *png, Error *error);

static inline Area canvas_area(const Canvas *canvas) {
    return (Area){0, 0, canvas->width, canvas->height};
}

static inline ptrdiff_t canvas_offset(const Canvas *canvas, int x, int y) {
    return y * canvas->stride + x;
}

/* How many pixels the area's whole rows hold, margins included. */
static inline size_t canvas_row_pixels(const Canvas *canvas, Area area) {
    return (size_t)canvas_offset(canvas, 0, area.bottom - area.top);
}

/* The first pixel from `low` to `high` whose centre is at or past the coordinate. */
static inline int pixel_from(double coordinate, int low, int high) {
    double edge = clamp(coordinate - 0.5, low, high);
    int whole = (int)edge;
    return whole + (whole < edge);
}

/* The pixels of `within` whose centres lie in the rectangle. */
static inline Area area_within(Area within, double left, double top, double right, double bottom) {
    return (Area){pixel_from(left, within.left, within.right),
                  pixel_from(top, within.top, within.bottom),
                  pixel_from(right, within.left, within.right),
                  pixel_from(bottom, within.top, within.bottom)};
}

static inline bool area_is_empty(Area area) {
    return area.left >= area.right || area.top >= area.bottom;
}
