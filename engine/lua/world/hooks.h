/* Running a script's hooks for the library's events. Each runs protected, so no error ever unwinds
 * through the library: the first is kept, and raised once the library has returned. */
#pragma once

#include "lua/world/things.h"

/* The user values that hold hooks. */
enum { ACTOR_ON_HIT = THING_HOOKS, VOLUME_ON_ENTER = THING_HOOKS, VOLUME_ON_EXIT };

/* One call into the library that may run hooks. Nothing may raise between its begin and its end. */
struct Visit {
    lua_State *L;
    WorldObject *object;
    int world_index, error_index;
    bool has_failed;
    Visit *outer;

    /* For a shot: where its `data` is, and where its first pellet goes. Otherwise 0. */
    int data_index, first_index;
};

/* Pushes a place for the error. `world_index` is absolute. */
CaromWorld *visit_begin(Visit *visit, lua_State *L, int world_index);

/* Raises the first error, of a hook or of a script's strategy, or else pops its place. */
void visit_end(Visit *visit);

/* A world's on_event. Its context is the WorldObject. */
CaromResponse run_hooks(void *context, const CaromEvent *event);
