/* The warnings: surfaces that are probably not what their author meant. */
#pragma once

#include "analysis/reach.h"

/* Each object gets one finding of a kind, which counts its triangles and stands at the largest. */
void find_odd_surfaces(Survey *survey);

/* Where there are reaches, only a hole that one of them leads to counts. */
void find_ground_holes(Survey *survey, const Reaches *reaches);
