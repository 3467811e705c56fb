#pragma once

#include <lua.h>

/* Pushes an object that holds an empty ARRAY of any item, and returns that array. Its items are
 * freed with the object, so an error while they are turned into Lua values leaks nothing. */
void *push_scratch_array(lua_State *L);
