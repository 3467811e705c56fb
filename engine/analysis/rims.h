/* The edges at which a surface ends or turns. Every gap in a map is bounded by some. */
#pragma once

#include "analysis/survey.h"

typedef struct {
    Vec3 from, to;
    Vec3 normal, outward; /* Unit. `outward` lies in the triangle's plane and points off it. */
    const WorldTriangle *face;

    /* Where two triangles meet in a wedge, as on a box, both have a rim. The first of them holds
     * the other's `outward` here. It is zero for any other rim. */
    Vec3 other_outward;
    bool is_second_of_wedge;
} Rim;

typedef ARRAY(Rim) Rims;

/* Appends a rim for each side of a triangle on those layers, unless another goes on from it at less
 * than `turn_deg`. So a T-junction gives rims, and the edge of a box gives two. */
void rims_find(Survey *survey, Layers layers, double turn_deg, Rims *rims);

/* The sum of these over some corners names them, whatever their order. */
uint64_t corner_key(Vec3 corner);
