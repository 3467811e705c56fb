/* The shapes of characters, from TrueType files or, without any, from a small built-in alphabet. */
#pragma once

#include <stb_truetype.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    stbtt_fontinfo info;
    void *file; /* Mapped, so a large font costs only the pages that are used. */
    size_t file_size;
} Typeface;

bool typeface_open(Typeface *typeface, const char *path);
void typeface_close(Typeface *typeface);

typedef struct {
    int left, top, width, height; /* Of the picture, from the pen on the baseline. */
    float advance;
    unsigned char *coverage; /* Owned. NULL for a space, or when memory ran out. */
} Glyph;

/* From the first typeface that has the character, with the pen `shift` of a pixel to the right.
 * What none has is drawn as a box. */
Glyph glyph_render(const Typeface *typefaces, size_t count, uint32_t character, float size,
                   float shift);
