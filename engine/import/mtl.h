/* The material libraries of an OBJ file, of which Carom needs only the diffuse colours. */
#pragma once

#include "import/model.h"

/* `libraries` are the texts of the file's mtllib statements. One that cannot be read is a warning.
 */
bool mtl_color_surfaces(Model *model, const char *obj_path, const Slice *libraries, size_t count,
                        Error *error);
