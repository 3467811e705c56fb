#include "render/font.h"

#include <stdlib.h>

/* Each character is rendered at so many offsets within a pixel, which keeps the spacing even. */
enum { SHIFT_COUNT = 4, REPLACEMENT_CHARACTER = 0xfffd };

bool font_add_typeface(Font *font, const char *path) {
    bool added = font->typeface_count < FONT_TYPEFACE_LIMIT &&
                 typeface_open(&font->typefaces[font->typeface_count], path);
    font->typeface_count += added;
    return added;
}

void font_free(Font *font) {
    for (size_t i = 0; i < font->typeface_count; i++) typeface_close(&font->typefaces[i]);
    for (size_t i = 0; i < FONT_CACHE_SIZE; i++) free(font->cache[i].glyph.coverage);
}

static uint32_t next_character(const char **text, const char *end) {
    uint32_t first = (unsigned char)*(*text)++;
    if (first < 0x80) return first == '\t' ? ' ' : first;
    if (first < 0xc2 || first > 0xf4) return REPLACEMENT_CHARACTER;
    int following = first >= 0xf0 ? 3 : first >= 0xe0 ? 2 : 1;
    uint32_t character = first & (0x3fU >> following);
    for (; following > 0; following--) {
        if (*text == end || (**text & 0xc0) != 0x80) return REPLACEMENT_CHARACTER;
        character = character << 6 | (*(*text)++ & 0x3f);
    }
    return character;
}

/* Valid until the next call, which may take its place in the cache. */
static const Glyph *glyph_of(Font *font, uint32_t character, int shift) {
    uint32_t key = character * SHIFT_COUNT + (uint32_t)shift + 1, slot = key % FONT_CACHE_SIZE;
    if (font->cache[slot].key != key) {
        free(font->cache[slot].glyph.coverage);
        font->cache[slot].key = key;
        font->cache[slot].glyph = glyph_render(font->typefaces, font->typeface_count, character,
                                               font->size, (float)shift / SHIFT_COUNT);
    }
    return &font->cache[slot].glyph;
}

double font_measure(Font *font, const char *text, size_t length) {
    double width = 0;
    for (const char *end = text + length; text < end;)
        width += glyph_of(font, next_character(&text, end), 0)->advance;
    return width;
}

static void paint_glyph(const Glyph *glyph, Canvas *canvas, int left, int top, Color color) {
    Area area = area_within(canvas->clip, left, top, left + glyph->width, top + glyph->height);
    for (int y = area.top; y < area.bottom; y++) {
        for (int x = area.left; x < area.right; x++) {
            float coverage = glyph->coverage[(y - top) * glyph->width + x - left] * (1.0F / 255);
            /* Blending in sRGB thins light strokes on a dark ground, and this makes up for it. */
            if (coverage > 0)
                color_blend(canvas->pixels + canvas_offset(canvas, x, y), color,
                            coverage * (1.45F - 0.45F * coverage));
        }
    }
}

void font_paint(Font *font, Canvas *canvas, double x, double y, const char *text, size_t length,
                Color color) {
    double slack = 2 * font->size;
    if (!(y > -slack && y < canvas->height + slack)) return;
    for (const char *end = text + length; text < end && x < canvas->width + slack;) {
        double whole = floor(x);
        const Glyph *glyph = glyph_of(font, next_character(&text, end),
                                      (int)((x - whole) * SHIFT_COUNT) % SHIFT_COUNT);
        if (glyph->coverage && x > -slack)
            paint_glyph(glyph, canvas, (int)whole + glyph->left, (int)round(y) + glyph->top, color);
        x += glyph->advance;
    }
}
