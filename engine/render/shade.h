/* What turns flat colour and nearness into a picture that reads: sky, haze, a grid of metres,
 * shadow in corners and light on edges. Each costs the same whatever the map's size. */
#pragma once

#include "render/camera.h"
#include "render/canvas.h"

/* A surface loses half of its colour `depth` metres past the start. */
typedef struct {
    double start, depth;
} Haze;

typedef struct {
    const Canvas *flat;
    const View *view;
    Haze haze;
    bool grid;
    int sample; /* From 0. The result is averaged with the samples before it. */
} Shading;
