#pragma once

#include <lua.h>

/* Sets native.open_window. Only the program has it: the library is linked without SDL. The native
 * table is on top of the stack. */
void open_window(lua_State *L);
