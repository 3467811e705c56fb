#include "render/canvas.h"

#include <stb_image_write.h>
#include <stdlib.h>
#include <string.h>

static ptrdiff_t origin_of(const Canvas *canvas) {
    return canvas_offset(canvas, CANVAS_MARGIN, CANVAS_MARGIN);
}

bool canvas_init(Canvas *canvas, int width, int height, Error *error) {
    Canvas made = {.width = width, .height = height, .stride = width + 2 * CANVAS_MARGIN};
    size_t count = (size_t)made.stride * (size_t)(height + 2 * CANVAS_MARGIN);
    Color *pixels = calloc(count, sizeof *pixels);
    float *nearness = calloc(count, sizeof *nearness);
    if (!pixels || !nearness) {
        free(pixels);
        free(nearness);
        return fail_memory(error);
    }
    made.pixels = pixels + origin_of(&made);
    made.nearness = nearness + origin_of(&made);
    made.clip = canvas_area(&made);
    *canvas = made;
    return true;
}

void canvas_free(Canvas *canvas) {
    if (!canvas->pixels) return;
    free(canvas->pixels - origin_of(canvas));
    free(canvas->nearness - origin_of(canvas));
    *canvas = (Canvas){0};
}

static unsigned char *packed_rgb(const Canvas *canvas) {
    unsigned char *bytes = malloc((size_t)canvas->width * (size_t)canvas->height * 3);
    unsigned char *next = bytes;
    for (int y = 0; bytes && y < canvas->height; y++)
        for (int x = 0; x < canvas->width; x++)
            for (int shift = 16; shift >= 0; shift -= 8)
                *next++ = canvas->pixels[canvas_offset(canvas, x, y)] >> shift;
    return bytes;
}

/* stb hands over the whole file in one call. */
static void keep_png(void *context, void *bytes, int count) {
    Png *png = context;
    if (!ARRAY_RESERVE(png, (size_t)count)) return;
    memcpy(png->items, bytes, (size_t)count);
    png->count = (size_t)count;
}

bool canvas_encode_png(const Canvas *canvas, Png *png, Error *error) {
    unsigned char *rgb = packed_rgb(canvas);
    png->count = 0;
    if (rgb) stbi_write_png_to_func(keep_png, png, canvas->width, canvas->height, 3, rgb, 0);
    free(rgb);
    return png->count > 0 || fail_memory(error);
}
