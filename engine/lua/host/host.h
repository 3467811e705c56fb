/* What the files of this folder share, and what the program adds to a plain Lua state. */
#pragma once

#include <lua.h>

/* Gives every script the ordered `pairs`, and has the standard library tell files.lua of each file
 * that it reads. Only the program does this: a module leaves its host's globals alone. */
void adapt_standard_library(lua_State *L);

/* Both add to native.system, which is on top of the stack. */
void add_interruptions(lua_State *L);
void add_processes(lua_State *L);

/* Adds to the native table, which is on top of the stack. */
void add_heap(lua_State *L);

/* The hook that stops an endless loop. */
void watchdog_look(lua_State *L, lua_Debug *frame);
