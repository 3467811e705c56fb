/* The colour of a surface for which a script has chosen none. */
#pragma once

#include "geometry/mesh.h"
#include "render/color.h"

/* The file's own colour, or else one that follows from the material's name, which may be NULL. */
Color palette_color(const Surface *surface, const char *material);
