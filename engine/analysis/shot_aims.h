/* The ways of aiming. Each makes a few shots, and the best of those is then nudged for as long as
 * that improves it. */
#pragma once

#include "analysis/shot_trial.h"

/* The best shot of the turn that the marksman has begun. */
Trial aim_in_turn(Marksman *marksman, const Turn *turn);
