/* Whether a point lies within a ring, as seen from above. */
#pragma once

#include <stddef.h>

#include "math/vec3.h"

typedef enum { RING_OUTSIDE, RING_BOUNDARY, RING_INSIDE } RingSide;

/* Exact. The ring closes by itself, and may be concave and wind either way. One that crosses itself
 * is filled by the even-odd rule. */
RingSide point_in_ring(Vec3 point, const Vec3 *corners, size_t count);
