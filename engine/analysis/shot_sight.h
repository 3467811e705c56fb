/* What rays say of a shot before it is flown. They cost a few hundredths of a flight, and only
 * choose which shots to try. */
#pragma once

#include "analysis/shot_trial.h"

/* A shot that drops less than this is aimed well enough as if there were no air. */
#define FLAT_DROP 0.3

bool is_in_sight(Marksman *marksman, Vec3 from, Vec3 to);

/* Whether the arc that takes `time` without air meets nothing, or if it `pierces`, no more than the
 * weapon can. The time is infinite for a point that is out of range without air. */
bool seems_to_arrive(Marksman *marksman, Vec3 start, Vec3 point, double time, bool pierces);
