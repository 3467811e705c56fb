/* Which triangles of a mesh bound a solid, and which are open sheets. */
#pragma once

#include "geometry/mesh.h"

/* A flag for each triangle, for the caller to free. NULL when memory runs out.
 *
 * Vertices at one position count as one. A patch is what hangs together by edges that have just
 * two faces. It is closed if each of its edges is run as often one way as the other, either by
 * its own faces (a box with a sheet attached) or by all (boxes that share a side). */
bool *mesh_closed_faces(const Mesh *mesh);
