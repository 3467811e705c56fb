/* Strategies written in Lua. One runs in the middle of a query, so it runs protected: its error
 * waits until the query is over, and meanwhile every triangle is a candidate. */
#pragma once

#include "index/index.h"
#include "lua/support/call.h"

typedef struct {
    int running;
    bool failed;
} StrategyCalls;

/* One for each Lua state, which it lives as long as. */
StrategyCalls *strategy_calls(lua_State *L);

/* A world refuses to be edited while this holds. */
bool strategy_is_running(lua_State *L);

/* Raises the error that is waiting, if there is one. */
void raise_strategy_error(lua_State *L);

/* Builds the index for the object on top of the stack, whose user value INDEX_CANDIDATES is set. */
Index *new_script_index(lua_State *L, Mesh *mesh, Error *error);
