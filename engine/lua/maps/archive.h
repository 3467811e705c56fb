#pragma once

#include <lua.h>

/* Adds `archive` to the native table, which is on top of the stack. */
void open_archive(lua_State *L);
