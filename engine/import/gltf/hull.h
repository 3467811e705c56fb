/* Convex hulls, for the colliders that ask for one. */
#pragma once

#include "geometry/mesh.h"

/* Replaces the faces from `first_face` on with the hull of the vertices from `first_vertex` on.
 * They stay, and `is_replaced` is false, if the hull has no volume or thousands of faces. */
bool replace_with_hull(Mesh *mesh, size_t first_vertex, size_t first_face, bool *is_replaced,
                       Error *error);
