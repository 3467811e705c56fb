/* The warnings: surfaces that are probably not what their author meant. */
#pragma once

#include "analysis/searched.h"

/* Triangles of one object that touch and have the same fault make one finding. */
void find_odd_surfaces(Survey *survey);

/* Only a hole in the part of the map that was searched counts. */
void find_ground_holes(Survey *survey, const Searched *searched);
