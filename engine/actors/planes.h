/* The planes that a move has met, and what they leave of it. One makes a slide, two a crease and
 * three a stop. */
#pragma once

#include "math/vec3.h"

enum { PLANE_LIMIT = 8 };

/* Allows the moves that go at least `offset` along `normal`, which is unit or zero. */
typedef struct {
    Vec3 normal;
    double offset;
} Plane;

typedef struct {
    Plane items[PLANE_LIMIT];
    int count;
} Planes;

/* There is room for it. */
static inline void planes_add(Planes *planes, Vec3 normal, double offset) {
    planes->items[planes->count++] = (Plane){normal, offset};
}

/* The allowed move that is nearest the wanted one. False, with a move of zero, if there is none. */
bool planes_allow(const Planes *planes, Vec3 wanted, Vec3 *move);
