/* What the readers of .map and .bsp share. In their models each entity is a node with its keys as
 * properties. Each of its brushes and patches is a child, whose materials are textures.
 *
 * Points here are in Carom's axes but in Quake's units, for which the tolerances are set. They
 * become metres as they enter a mesh. */
#pragma once

#include "import/model.h"
#include "import/scanner.h"

#define METRES_PER_UNIT (1.0 / 32)

enum { BRUSH_PLANE_LIMIT = 32768, PATCH_SIDE_LIMIT = 129 };

static inline Vec3 from_quake_axes(Vec3 written) {
    return vec3(written.x, written.z, 0 - written.y);
}

/* A shader's name as a .map spells it. */
static inline Slice texture_of_shader(Slice name) {
    return slice_starts_with(name, "textures/") ? slice_after(name, strlen("textures/")) : name;
}

/* The solid lies behind it. */
typedef struct {
    Vec3 normal; /* Unit. */
    Vec3 point;
    uint32_t surface;
} BrushPlane;

typedef enum { BRUSH_ADDED, BRUSH_HAS_NO_VOLUME, BRUSH_IS_OPEN } BrushOutcome;

/* Adds the surface of a convex solid. It is closed, and its faces meet corner to corner. */
bool mesh_add_brush(Mesh *mesh, const BrushPlane *planes, size_t count, BrushOutcome *outcome,
                    Error *error);

/* A grid of control points. Each 3 x 3 of them is a quadratic Bézier surface, and neighbours share
 * a row. The point in column u and row v is points[u * strides[0] + v * strides[1]]. */
typedef struct {
    const Vec3 *points;
    uint32_t sizes[2], strides[2];
} Patch;

bool patch_is_valid(const Patch *patch);

/* Makes it the shape of the model's last node, which gains the property `is_patch`. */
bool model_add_patch(Model *model, const Patch *patch, Slice texture, Error *error);

/* Leaves out a triangle with no area. That is no fault of the designer's where a patch folds a side
 * into a point, as cones and caps do, or where the compiler made it. */
bool mesh_add_face_with_area(Mesh *mesh, Face face, Error *error);

/* The same bit in Quake 2 and 3. */
enum { SURFACE_NOT_DRAWN = 0x80 };

/* Those of a brush's first face, except that it is not drawn only if none of its faces is. */
typedef struct {
    uint32_t contents, surface;
} ShapeFlags;

/* Gives the last node the properties `contents` and `surface`, where they are not 0. */
bool model_add_flags(Model *model, ShapeFlags flags, Error *error);

/* Gives the file itself a property, which helps to tell what game it is for. */
bool model_add_note(Model *model, const char *key, Slice text, Error *error);

/* Reads the text of a .map, or the list of entities in a .bsp. */
bool read_entities(Scanner *text, Model *model, Error *error);
