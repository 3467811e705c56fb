#include "render/canvas.h"

#include <errno.h>
#include <stb_image_write.h>
#include <stdio.h>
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

/* A failure stays in the stream's error flag. */
static void append_to_file(void *file, void *bytes, int count) {
    (void)fwrite(bytes, 1, (size_t)count, file);
}

static bool write_png(const Canvas *canvas, const unsigned char *rgb, const char *path) {
    FILE *file = fopen(path, "wb");
    if (!file) return false;
    bool written =
        stbi_write_png_to_func(append_to_file, file, canvas->width, canvas->height, 3, rgb, 0) &&
        !ferror(file);
    return fclose(file) == 0 && written;
}

bool canvas_save_png(const Canvas *canvas, const char *path, Error *error) {
    unsigned char *rgb = packed_rgb(canvas);
    if (!rgb) return fail_memory(error);
    bool saved =
        write_png(canvas, rgb, path) || fail(error, "cannot write %s: %s", path, strerror(errno));
    free(rgb);
    return saved;
}
