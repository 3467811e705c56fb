/* What a collider is made of, in its own coordinates: a mesh, or some hit boxes. A shape never
 * changes, so a tick or a snapshot can keep the one that it saw. */
#pragma once

#include <stdatomic.h>

#include "base/shared.h"
#include "geometry/primitive.h"
#include "index/index.h"
#include "world/pose.h"

enum { PART_LIMIT = 1000 };

typedef struct {
    Primitive solid;
    const char *name, *material; /* Either may be NULL. */
    double damage_scale;
} Part;

typedef struct {
    Shared shared;
    Box bounds; /* Of parts, wide enough for any turn about Y, which is the only turn they make. */
    const char *material; /* Replaces a mesh's own, or stands in for a part's. May be NULL. */

    Index *index;           /* NULL for a shape of parts. */
    _Atomic(bool *) closed; /* See shape_closed_faces. */

    size_t part_count;
    Part parts[];
} Shape;

/* Each returns a shape with one reference, or NULL. */
Shape *shape_of_mesh(Index *index, const char *material, Error *error);

/* The bounds hold the `hull` too. With no parts, the hull is the one part. */
Shape *shape_of_parts(const Part *parts, size_t count, Capsule hull, const char *material,
                      Error *error);

/* Which triangles of the mesh bound a solid. It is worked out on first use, by any thread. NULL
 * when memory runs out. */
const bool *shape_closed_faces(Shape *shape);

/* `piece` is the number of a triangle or of a part. NULL if it has no material. */
const char *shape_material(const Shape *shape, uint32_t piece);

uint64_t hash_shape(uint64_t hash, const Shape *shape);

static inline Box shape_box(const Shape *shape, const Pose *pose) {
    return shape->index ? box_to_world(pose, shape->bounds)
                        : box_shifted(shape->bounds, pose->position);
}

static inline Triangle shape_triangle(const Shape *shape, const Pose *pose, uint32_t number) {
    Triangle local = mesh_triangle(index_mesh(shape->index), number);
    return (Triangle){point_to_world(pose, local.a), point_to_world(pose, local.b),
                      point_to_world(pose, local.c)};
}
