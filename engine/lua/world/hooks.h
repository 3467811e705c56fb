/* Running a script's hooks from within the core. Each runs protected, so no error ever unwinds
 * through the core: the first is kept, and raised once the core has returned. */
#pragma once

#include "lua/world/world.h"

/* One call into the core that may run hooks. Nothing may raise between its begin and its end. */
struct Visit {
    lua_State *L;
    WorldObject *object;
    int world_index, error_index;
    bool has_failed;
    Visit *outer;
};

/* Pushes a place for the error. `world_index` is absolute. */
World *visit_begin(Visit *visit, lua_State *L, int world_index);

/* Raises the first error, of a hook or of a script's strategy, or else pops its place. */
void visit_end(Visit *visit);

/* A world's Hooks.call. Its context is the WorldObject. */
Response call_hook(void *context, const HookCall *call);
