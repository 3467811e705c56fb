/* What the readers of nested, placed objects share. */
#pragma once

#include "import/model.h"
#include "math/affine.h"

#define UNMOVED ((Affine){{{1, 0, 0}}, {{0, 1, 0}}, {{0, 0, 1}}, {{0, 0, 0}}})

/* Applies `inner`, and then `outer`. */
Affine placement_within(const Affine *outer, const Affine *inner);

/* From a 4x4 matrix that lists the X, Y and Z axes and then the offset. */
Affine placement_from_matrix(const double matrix[16]);

ModelNode node_at(const Affine *placement, uint32_t parent, bool is_empty);

Vec3 srgb_from_linear(Vec3 color);

/* A small file can place one mesh a great many times, so readers add up before they build. */
bool check_scene_size(double triangles, double vertices, Error *error);

/* Puts the object's name, if it has one, ahead of the error's message. Returns false. */
bool fail_in_object(Slice name, Error *error);

/* The objects that one warning is about. Their names are borrowed. */
typedef struct {
    Slice names[6], last;
    size_t count;
} Mentions;

void mention(Mentions *mentions, Slice name);

/* Warns "`what`: 'a', 'b' and 3 more", unless nothing was mentioned. */
bool warn_of(Model *model, const Mentions *mentions, const char *what, Error *error);

#define HIDDEN_OBJECTS "left out what is hidden"
#define LOWER_DETAIL "left out the lower levels of detail"
#define LINES_AND_POINTS "left out the lines and points"
#define OTHER_SCENES "left out the scenes other than the default"
