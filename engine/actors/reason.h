/* The names under which the Lua binding of actors reads a gait. */
#pragma once

#include "actors/actor.h"

typedef GaitHit Touch;

static inline void word_refusal(const Actor *actor, const Collider *blocker, char *reason) {
    describe_refusal(actor->gait.refusal, &actor->physique, blocker->name, reason);
}
