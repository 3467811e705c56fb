/* The loops that touch every pixel, eight at a time. They are written once, in the other headers
 * here, which plain.c and avx2.c each compile to the same picture. */
#pragma once

#include "math/elementary.h"
#include "render/scan.h"
#include "render/shade.h"
#include "render/solid.h"

struct PixelKernels {
    /* Paints the triangle wherever its nearness, times the factor, is clearly the greater. */
    void (*fill)(Canvas *canvas, const Scan *scan, Color pixel, float nearness_factor);

    /* The least nearness in the area, whose sides are multiples of eight apart. */
    float (*farthest)(const Canvas *canvas, Area area);

    void (*shade)(const Shading *shading, Area area, Canvas *picture);
};

extern const PixelKernels PLAIN_PIXEL_KERNELS;

const PixelKernels *fastest_pixel_kernels(void);
