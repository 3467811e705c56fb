#pragma once

#include <lua.h>

#include "geometry/hit.h"
#include "geometry/mesh.h"

/* Pushes a plain table, with room for the caller's `body` or `actor`. Without a mesh it has no
 * `triangle`, `material` or `object`. The mesh must outlive anything that a finaliser can do. */
void push_hit(lua_State *L, const Hit *hit, const Mesh *mesh);

/* Adds `center`, `start_solid` and `depth` to the hit on top of the stack. */
void add_sweep_fields(lua_State *L, const Hit *hit);
