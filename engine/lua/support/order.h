#pragma once

#include <lua.h>

/* `pairs`, in an order that is the same in every run: numbers, then strings, each rising; then
 * bullets, then other objects and tables, each in the order of their making; then false and true.
 * Functions and coroutines follow as they come, as do tables in a state without a recycler. */
int ordered_pairs(lua_State *L);
