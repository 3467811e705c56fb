/* The search for straight ways out of a map. */
#pragma once

#include "analysis/reach.h"

void find_leaks(Survey *survey, const Reaches *reaches);
