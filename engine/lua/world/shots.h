#pragma once

#include "lua/world/rules.h"

/* Reads the shot at `index`, for the world at index 1. Its own `rules` change the chosen ones,
 * which are still to be handed over. Leaves what it points to on the stack, and on top its `data`
 * or nil. */
CaromShot check_shot(Call call, int index, ChosenRules *rules);
