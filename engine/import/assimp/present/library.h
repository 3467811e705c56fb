/* Assimp itself. It is loaded only in the child, so those who never use it do not wait for it, and
 * nothing that it allocates is freed: the child ends instead. */
#pragma once

#include <assimp/scene.h>

#include "import/formats.h"

/* Reads the source's `bytes`, and notes in the model which other files that opens. NULL on failure.
 */
const struct aiScene *assimp_import(const Source *source, Model *model, Error *error);
