/* `require "carom"`. The bindings fill one private table, `carom.native`, from which
 * scripts/carom/init.lua assembles the public module. */
#pragma once

#include <lua.h>

__attribute__((visibility("default"))) int luaopen_carom(lua_State *L);

/* Makes "carom", "carom.native" and the embedded scripts known to `require`. */
void preload_carom(lua_State *L);

/* One for each binding. Each adds to the native table, which is on top of the stack. */
void open_args(lua_State *L);
void open_audit(lua_State *L);
void open_find_shot(lua_State *L);
void open_reach(lua_State *L);
void open_system(lua_State *L);
void open_vec3(lua_State *L);
void open_mesh(lua_State *L);
void open_geom(lua_State *L);
void open_scratch(lua_State *L);
void open_batch(lua_State *L);
void open_index(lua_State *L);
void open_world(lua_State *L);
void open_import(lua_State *L);
void open_sandbox(lua_State *L);
void open_draw(lua_State *L);
void open_canvas(lua_State *L);
void open_font(lua_State *L);
void open_isolation(lua_State *L);
void open_scene(lua_State *L);
void open_trails(lua_State *L);
