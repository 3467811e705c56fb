/* One line of UTF-8 at one size. Bytes that are not UTF-8 show as replacement characters. */
#pragma once

#include "render/canvas.h"
#include "render/glyph.h"

enum { FONT_TYPEFACE_LIMIT = 4, FONT_CACHE_SIZE = 2048 };

/* Zero it, and set its size. Glyphs are rendered when first used. */
typedef struct {
    float size; /* In pixels to the em. */
    Typeface typefaces[FONT_TYPEFACE_LIMIT];
    size_t typeface_count;
    struct {
        uint32_t key; /* 0 while empty. */
        Glyph glyph;
    } cache[FONT_CACHE_SIZE];
} Font;

/* The file will draw what those before it cannot. False if it is no font, or one too many. */
bool font_add_typeface(Font *font, const char *path);
void font_free(Font *font);

double font_measure(Font *font, const char *text, size_t length);

/* (x, y) is where the baseline begins. */
void font_paint(Font *font, Canvas *canvas, double x, double y, const char *text, size_t length,
                Color color);
