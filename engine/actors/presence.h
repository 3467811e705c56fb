/* Which volumes each actor is in. It is worked out as a tick ends, and compared with the last. */
#pragma once

#include "world/world.h"

typedef struct {
    uint64_t actor, volume; /* Serials. */
} Presence;

/* In order of actor, and then of volume. */
typedef ARRAY(Presence) Presences;

/* Fills an empty list. False when memory runs out. */
bool presences_find(World *world, Presences *found);

bool presences_include(const Presences *presences, Presence wanted);
