#pragma once

#include "lua/world/world.h"

/* The table that world:fire takes, for the world at index 1. It leaves its `data` or nil on top of
 * the stack, and below that the objects that keep the shot's colliders. */
Shot check_shot(Call call, int index, const Rules *rules);
