/* Convex solids given by their planes. */
#pragma once

#include "geometry/mesh.h"

enum { BRUSH_PLANE_LIMIT = 32768 };

/* The solid lies behind it. Lengths are in Quake's units, for which the tolerances are set. */
typedef struct {
    Vec3 normal; /* Unit. */
    Vec3 point;
    uint32_t surface;
} BrushPlane;

typedef enum { BRUSH_ADDED, BRUSH_HAS_NO_VOLUME, BRUSH_IS_OPEN } BrushOutcome;

/* Adds the solid's surface, scaled by `unit`. It is closed, and its faces meet corner to corner. */
bool mesh_add_brush(Mesh *mesh, const BrushPlane *planes, size_t count, double unit,
                    BrushOutcome *outcome, Error *error);
