/* Colours, all in sRGB. */
#pragma once

#include <stdint.h>

/* 0xAARRGGBB. A canvas ignores the alpha of what it holds. */
typedef uint32_t Color;

/* Each component is from 0 to 1. */
static inline Color color_from_rgba(float red, float green, float blue, float alpha) {
    return (Color)(alpha * 255 + 0.5F) << 24 | (Color)(red * 255 + 0.5F) << 16 |
           (Color)(green * 255 + 0.5F) << 8 | (Color)(blue * 255 + 0.5F);
}

/* Red is channel 0, and blue channel 2. */
static inline float color_channel(Color color, int channel) {
    return (float)(color >> (16 - 8 * channel) & 0xff) * (1.0F / 255);
}

static inline Color color_faded(Color color, double opacity) {
    return (Color)((color >> 24) * opacity) << 24 | (color & 0xffffff);
}

/* Paints `over` on the share `coverage` of a pixel. Red and blue share one multiplication. */
static inline void color_blend(Color *pixel, Color over, float coverage) {
    uint32_t weight = (uint32_t)((float)(over >> 24) * coverage * (256.5F / 255));
    uint32_t red_blue = (over & 0xff00ff) * weight + (*pixel & 0xff00ff) * (256 - weight);
    uint32_t green = (over & 0xff00) * weight + (*pixel & 0xff00) * (256 - weight);
    *pixel = ((red_blue & 0xff00ff00) | (green & 0xff0000)) >> 8;
}
