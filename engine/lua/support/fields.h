/* Setting a field of the table on top of the stack. */
#pragma once

#include "lua/geometry/vec3.h"

static inline void set_vec3(lua_State *L, const char *key, Vec3 value) {
    push_vec3(L, value);
    lua_setfield(L, -2, key);
}

static inline void set_number(lua_State *L, const char *key, double value) {
    lua_pushnumber(L, value);
    lua_setfield(L, -2, key);
}

static inline void set_integer(lua_State *L, const char *key, lua_Integer value) {
    lua_pushinteger(L, value);
    lua_setfield(L, -2, key);
}

static inline void set_boolean(lua_State *L, const char *key, bool value) {
    lua_pushboolean(L, value);
    lua_setfield(L, -2, key);
}

/* NULL sets nothing. */
static inline void set_string(lua_State *L, const char *key, const char *value) {
    if (!value) return;
    lua_pushstring(L, value);
    lua_setfield(L, -2, key);
}
