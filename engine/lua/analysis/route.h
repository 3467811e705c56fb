/* The legs of a route as plain Lua tables, so that a route can be copied, kept and compared. */
#pragma once

#include "actors/route.h"
#include "lua/support/call.h"

void push_route_legs(lua_State *L, const RouteLeg *legs, size_t count);

/* Gives actors the method `follow`. The native table is on top of the stack. */
void open_follow(lua_State *L);
