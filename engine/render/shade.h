/* What turns flat colour and nearness into a picture that reads: sky, haze, a grid of metres,
 * shadow in corners and light on edges. Each costs the same whatever the map's size. */
#pragma once

#include "render/camera.h"
#include "render/canvas.h"

typedef struct {
    const Canvas *flat;
    const View *view;
    double haze_distance; /* Where half of a surface's colour is lost. */
    bool grid;
    int sample; /* From 0. The result is averaged with the samples before it. */
} Shading;

void shade_area(const Shading *shading, Area area, Canvas *picture);
