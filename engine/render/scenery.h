/* The picture of everything solid. For as long as neither the view nor the solids change, each
 * frame adds one more sample to it, shifted by part of a pixel, until it is smooth; from then on
 * a frame costs only a copy. */
#pragma once

#include "render/solid.h"

enum { SCENERY_SAMPLES = 8 };

typedef ARRAY(Solid) Solids;

typedef struct {
    bool grid;  /* Lines a metre apart, on every surface. */
    bool backs; /* Without them, one sees into a level from outside. */
} SceneryStyle;

/* A zeroed one is empty. */
typedef struct {
    Solids solids;
    Solids shown; /* Those of the last frame. Holding their meshes keeps the addresses unique. */
    ARRAY(Color) colors;
    ARRAY(Visits) visits;
    ARRAY(Chunk) chunks;
    Canvas flat, smooth;
    uint64_t fingerprint; /* Of all that `smooth` shows. */
    int samples;
} Scenery;

void scenery_free(Scenery *scenery);

/* Adds a solid to the next frame. Returns the colours of the mesh's surfaces, for the caller to
 * fill at once, or NULL on failure. */
Color *scenery_add(Scenery *scenery, Mesh *mesh, Vec3 position, const Rotation *rotation,
                   Error *error);

/* Lets a quarter of the last frame show through whatever has been painted over it since. */
void scenery_show_through(const Scenery *scenery, Canvas *canvas);

/* Replaces the canvas's pixels and nearness with the solids added since the last frame. */
bool scenery_draw(Scenery *scenery, const View *view, SceneryStyle style, Canvas *canvas,
                  Error *error);
