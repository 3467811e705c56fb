/* Where walkers meet the world: it gives them their obstacles, and takes their moves. */
#pragma once

#include "actors/actor.h"

/* Takes every actor that is not kinematic through this tick. Whatever pushes them has moved. */
void actors_walk(World *world);
