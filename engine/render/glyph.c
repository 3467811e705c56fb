#include "render/glyph.h"

#include <stb_easy_font.h>
#include <stdlib.h>

#include "os/files.h"

enum { SMALLEST_FONT_FILE = 1024 };

bool typeface_open(Typeface *typeface, const char *path) {
    size_t size;
    void *file = file_map(path, &size);
    if (!file) return false;

    *typeface = (Typeface){.file = file, .file_size = size};
    int offset = size < SMALLEST_FONT_FILE ? -1 : stbtt_GetFontOffsetForIndex(file, 0);
    if (offset >= 0 && stbtt_InitFont(&typeface->info, file, offset)) return true;
    typeface_close(typeface);
    return false;
}

void typeface_close(Typeface *typeface) {
    file_unmap(typeface->file, typeface->file_size);
}

static bool allocate_coverage(Glyph *glyph) {
    if (glyph->width > 0 && glyph->height > 0)
        glyph->coverage = calloc((size_t)glyph->width, (size_t)glyph->height);
    return glyph->coverage;
}

static Glyph outline_glyph(const stbtt_fontinfo *info, int number, float size, float shift) {
    float scale = stbtt_ScaleForMappingEmToPixels(info, size);
    int advance, right, bottom;
    Glyph glyph = {0};
    stbtt_GetGlyphHMetrics(info, number, &advance, NULL);
    stbtt_GetGlyphBitmapBoxSubpixel(info, number, scale, scale, shift, 0, &glyph.left, &glyph.top,
                                    &right, &bottom);
    glyph.width = right - glyph.left;
    glyph.height = bottom - glyph.top;
    glyph.advance = (float)advance * scale;
    if (allocate_coverage(&glyph))
        stbtt_MakeGlyphBitmapSubpixel(info, glyph.coverage, glyph.width, glyph.height, glyph.width,
                                      scale, scale, shift, 0, number);
    return glyph;
}

static void fill_box(Glyph *glyph, int left, int top, int right, int bottom, unsigned char value) {
    for (int y = top < 0 ? 0 : top; y < bottom && y < glyph->height; y++)
        for (int x = left < 0 ? 0 : left; x < right && x < glyph->width; x++)
            glyph->coverage[y * glyph->width + x] = value;
}

/* stb_easy_font draws a character as boxes on whole pixels, with its baseline at 7. */
static Glyph built_in_glyph(char character, float size) {
    struct {
        float x, y, z;
        unsigned char color[4];
    } boxes[32][4];
    char text[] = {character, 0};
    int zoom = size < 18 ? 1 : (int)(size / 9);
    int count = stb_easy_font_print(0, 0, text, NULL, boxes, sizeof boxes);
    int width = stb_easy_font_width(text) * zoom;
    Glyph glyph = {.top = -8 * zoom, .width = width, .height = 12 * zoom, .advance = (float)width};
    if (!allocate_coverage(&glyph)) return glyph;
    for (int i = 0; i < count; i++)
        fill_box(&glyph, (int)boxes[i][0].x * zoom, (int)boxes[i][0].y * zoom,
                 (int)boxes[i][2].x * zoom, (int)boxes[i][2].y * zoom, 255);
    return glyph;
}

static Glyph missing_glyph(float size) {
    int width = (int)(size * 0.55F), height = (int)(size * 0.75F);
    Glyph glyph = {1, -height, width, height, (float)width + 2, NULL};
    if (!allocate_coverage(&glyph)) return glyph;
    fill_box(&glyph, 0, 0, width, height, 160);
    fill_box(&glyph, 1, 1, width - 1, height - 1, 0);
    return glyph;
}

Glyph glyph_render(const Typeface *typefaces, size_t count, uint32_t character, float size,
                   float shift) {
    for (size_t i = 0; i < count; i++) {
        int number = stbtt_FindGlyphIndex(&typefaces[i].info, (int)character);
        if (number) return outline_glyph(&typefaces[i].info, number, size, shift);
    }
    if (character >= ' ' && character <= '~') return built_in_glyph((char)character, size);
    return missing_glyph(size);
}
