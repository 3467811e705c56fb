/* Cutting polygons into triangles. */
#pragma once

#include "geometry/mesh.h"

/* Appends triangles that cover the polygon whose corners are these `count` >= 3 existing vertices,
 * with its winding. A triangle is added as it is.
 *
 * The polygon may be concave, bent, or joined to its holes by edges that it walks both ways. A
 * corner in the middle of a straight side is kept, so neighbours that share it still meet edge to
 * edge. A polygon that crosses itself or has no area gets triangles too, of no promised shape. */
bool mesh_add_polygon(Mesh *mesh, const uint32_t *corners, size_t count, uint32_t surface,
                      Error *error);

/* Turns a polygon over. Its first corner stays first, so a bent quad keeps its fold. */
void reverse_polygon(uint32_t *corners, size_t count);
