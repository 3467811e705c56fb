/* The walking controller. */
#pragma once

#include "actors/nearby.h"

/* Takes an actor that is not kinematic through this tick. Whatever pushes it has moved already. */
void actor_walk(Actor *actor, Nearby *nearby);
