/* The object of a collider or of a set of rules must outlive the core's last reference to it: a
 * bullet may name an owner that was removed long ago. So the world anchors these objects, and now
 * and then lets go of those that hold the only reference left. */
#pragma once

#include "lua/world/world.h"

/* The first member of every object that can be anchored. */
typedef struct {
    const size_t *references;
    uint64_t serial;
    bool is_anchored;
} Anchor;

/* Reserves the world's next serial for the object, so that anchoring it cannot fail once the core
 * has made the thing that it stands for. Nothing that runs Lua may come in between. */
void anchor_ahead(lua_State *L, int world_index, int object_index);

/* Does nothing to an object that is anchored already. */
void anchor(lua_State *L, int world_index, int object_index);

/* Brings the next sweep nearer, for an object that the core is about to let go of. */
void anchors_sweep_soon(lua_State *L, int world_index);

/* Pushes nil for a serial that is no longer anchored. */
void push_anchored(lua_State *L, int world_index, uint64_t serial);
