/* The depth-buffered rasteriser: meshes to flat, lit colour and nearness. The picture is cut into
 * bands of rows, each of which one thread fills while it is in that core's cache.
 *
 * Indoors, most faces are behind a wall. So faces are drawn in waves, the near ones first, and
 * between waves each tile of the band notes how far its farthest pixel is: a later face that is
 * farther still in every tile that it touches is skipped. */
#pragma once

#include "geometry/mesh.h"
#include "render/camera.h"
#include "render/canvas.h"

typedef struct PixelKernels PixelKernels;

enum { BAND_COUNT = 16, TILE_WIDTH = 32 };
enum { WAVE_NEAR, WAVE_MIDDLE, WAVE_FAR, WAVE_BACKS, WAVE_COUNT };

/* Where and when faces are drawn: a bit for each band, and above them one for each wave. */
typedef uint32_t Visits;

static inline bool visits_include(Visits visits, int band, int wave) {
    return (visits >> band & visits >> (BAND_COUNT + wave)) & 1;
}

/* A mesh, where it stands. */
typedef struct {
    Mesh *mesh;
    Rotation rotation;
    Vec3 position;
    const Color *colors; /* One for each surface. */
    Visits *visits;      /* One for each face. */
} Solid;

/* Faces of one solid, few enough to be a fair share of work and to lie in few bands. */
typedef struct {
    const Solid *solid;
    size_t begin, end;
    Visits visits; /* Of all of them. */
} Chunk;

/* In place of alpha, a pixel of a solid holds the axis that its face is most square to. */
enum { PIXEL_AXIS_SHIFT = 24 };

typedef struct {
    const PixelKernels *kernels;
    const View *view;
    Canvas *canvas;
    bool shows_backs;
} Raster;

Area band_area(const Canvas *canvas, int band);

/* Fills in the visits of the chunk and of its faces. */
void raster_plan_chunk(const Raster *raster, Chunk *chunk);

/* Clears the band, and draws the planned chunks in it. */
void raster_draw_band(const Raster *raster, const Chunk *chunks, size_t count, int band);
