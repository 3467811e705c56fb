/* The depth-buffered rasteriser: meshes to flat, lit colour and nearness. The picture is cut into
 * bands of rows, each of which one thread fills while it is in that core's cache. */
#pragma once

#include "geometry/mesh.h"
#include "math/rotation.h"
#include "render/camera.h"
#include "render/canvas.h"

enum { BAND_COUNT = 16 };
typedef uint16_t BandSet; /* A bit for each band. */

/* A mesh, where it stands. */
typedef struct {
    Mesh *mesh;
    Rotation rotation;
    Vec3 position;
    bool shows_backs;
    const Color *colors; /* One for each surface. */
    BandSet *bands;      /* One for each face: where it may cover a pixel. */
} Solid;

/* In place of alpha, a pixel of a solid holds the axis that its face is most square to. */
enum { PIXEL_AXIS_SHIFT = 24 };

Area band_area(const Canvas *canvas, int band);

/* Fills `bands` for the faces from `begin` up to `end`, and returns their union. */
BandSet solid_find_bands(const Solid *solid, size_t begin, size_t end, const View *view,
                         const Canvas *canvas);

/* Draws the part of those faces that lies in one band. */
void solid_draw_band(const Solid *solid, size_t begin, size_t end, const View *view, Canvas *canvas,
                     int band);
