/* What Assimp reports as metadata: custom properties, and an FBX file's axes and units. */
#pragma once

#include <assimp/scene.h>

#include "import/model.h"
#include "math/affine.h"

/* Gives them to the model's last node. `metadata` may be NULL. */
bool add_custom_properties(Model *model, const struct aiMetadata *metadata, bool is_fbx,
                           Error *error);

/* Gives the last node the lines of `key = value` that 3ds Max keeps an object's properties in. */
bool add_max_properties(Model *model, Slice lines, Error *error);

/* Empty if there is no such text. */
Slice metadata_text(const struct aiMetadata *metadata, const char *key);

/* From the file's axes and units to Carom's. */
Affine fbx_conversion(const struct aiScene *scene);

static inline Slice slice_of_assimp(const struct aiString *text) {
    return (Slice){text->data, strnlen(text->data, sizeof text->data)};
}
