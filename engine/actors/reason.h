/* Why an actor was stopped, as a level designer would say it. */
#pragma once

#include "actors/actor.h"

enum { REASON_SIZE = 128 };

void word_refusal(const Actor *actor, const Collider *blocker, char reason[REASON_SIZE]);
