/* The triangles of a glTF scene. Its nodes are walked first, and list the parts to be built. */
#pragma once

#include "import/gltf/document.h"

/* One mesh, or one of the shapes that a physics collider can have, in its place. */
typedef struct {
    const json_t *mesh, *shape; /* One of them is NULL. */
    const json_t *node; /* Gives a mesh its morph weights, skin and instances. May be NULL. */
    Slice name;         /* For messages. */
    Affine placement;
    uint32_t owner; /* In the model. */
    bool is_hull;   /* It stands for its convex hull. */
    bool is_omi;    /* OMI_physics_shape has other default sizes than KHR_implicit_shapes. */
} GltfPart;

/* Rotation is a quaternion: x, y, z, w. */
Affine gltf_placement(Vec3 translation, const double rotation[4], Vec3 scale);

/* Adds to the totals of triangles and of surfaces, with little work for each. */
bool gltf_measure_mesh(Gltf *gltf, const GltfPart *part, double *triangles, double *surfaces);

/* `joints` has the placement of each of the file's nodes. */
bool gltf_add_mesh(Gltf *gltf, const GltfPart *part, const Affine *joints);

/* Whether gltf_add_shape can build it. */
bool gltf_knows_shape(const json_t *shape);
double gltf_measure_shape(const json_t *shape);
bool gltf_add_shape(Gltf *gltf, const GltfPart *part);

/* Reads the default scene into the model. */
bool gltf_add_scene(Gltf *gltf);

/* Whether its mesh has primitives that are lines or points. */
bool gltf_has_lines(const GltfPart *part);
