#include "render/palette.h"

#include <ctype.h>

#include "base/hash.h"

#define PLAIN 0xffdedfe0U

static const struct {
    const char *word;
    Color color;
} SUGGESTED[] = {
    {"wood", 0xffd1ab7e},  {"crate", 0xffc49a6c}, {"brick", 0xffd6a794}, {"grass", 0xff9cbf7f},
    {"steel", 0xffa3b1c2}, {"metal", 0xffa3b1c2}, {"glass", 0xffb5e0ea}, {"water", 0xff7fb0d9},
    {"sky", 0xff9dbbe3},   {"sand", 0xffe3d2a4},  {"dirt", 0xffb39b7d},  {"rock", 0xffbab4a9},
};

/* Pale enough for bullets and overlays to stand out on each. */
static const Color PASTELS[] = {0xffe6ddcb, 0xffcfdae6, 0xffd5e2cd, 0xffe8d3c8, 0xffd9d4e6,
                                0xffcde0dd, 0xffe3e0c3, 0xffd6d6d6, 0xffdccdbd, 0xffc5cdd8};

static bool holds_word(const char *name, const char *word) {
    for (; *name; name++) {
        size_t i = 0;
        while (word[i] && tolower((unsigned char)name[i]) == word[i]) i++;
        if (!word[i]) return true;
    }
    return false;
}

static Color color_of_name(const char *material) {
    for (size_t i = 0; i < COUNT_OF(SUGGESTED); i++)
        if (holds_word(material, SUGGESTED[i].word)) return SUGGESTED[i].color;
    return PASTELS[hash_text(0, material) % COUNT_OF(PASTELS)];
}

/* A textured material is saved as plain white or light grey, which tells nothing apart. */
static bool has_telling_color(const Surface *surface) {
    const float *rgb = surface->color;
    return surface->has_color && !(rgb[0] == rgb[1] && rgb[1] == rgb[2] && rgb[0] > 0.75F);
}

/* A dark colour would show no shading, so white is mixed in until it does. */
static Color brightened(const float rgb[3]) {
    double white = greater(0.12, 0.5 - 0.7 * clamp((rgb[0] + rgb[1] + rgb[2]) / 3, 0, 1));
    float mixed[3];
    for (int i = 0; i < 3; i++) mixed[i] = (float)(white + (1 - white) * clamp(rgb[i], 0, 1));
    return color_from_rgba(mixed[0], mixed[1], mixed[2], 1);
}

Color palette_color(const Surface *surface, const char *material) {
    if (has_telling_color(surface)) return brightened(surface->color);
    return material ? color_of_name(material) : PLAIN;
}
