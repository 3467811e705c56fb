#include "lua/module.h"

#include <lauxlib.h>

#include "lua/scripts.h"

static int open_native(lua_State *L) {
    lua_newtable(L);
    open_args(L);
    open_audit(L);
    open_system(L);
    open_vec3(L);
    open_mesh(L);
    open_geom(L);
    open_scratch(L);
    open_batch(L);
    open_index(L);
    open_world(L);
    open_find_shot(L);
    open_reach(L);
    open_import(L);
    open_sandbox(L);
    open_draw(L);
    open_canvas(L);
    open_font(L);
    open_isolation(L);
    open_scene(L);
    open_trails(L);
    return 1;
}

static int load_script(lua_State *L) {
    const Script *script = lua_touserdata(L, lua_upvalueindex(1));
    if (luaL_loadbufferx(L, (const char *)script->text, script->size, script->chunk_name, "t"))
        return lua_error(L);
    lua_call(L, 0, 1);
    return 1;
}

void preload_carom(lua_State *L) {
    luaL_getsubtable(L, LUA_REGISTRYINDEX, LUA_PRELOAD_TABLE);
    lua_pushcfunction(L, luaopen_carom);
    lua_setfield(L, -2, "carom");
    lua_pushcfunction(L, open_native);
    lua_setfield(L, -2, "carom.native");
    for (const Script *script = embedded_scripts; script->module; script++) {
        lua_pushlightuserdata(L, (void *)script);
        lua_pushcclosure(L, load_script, 1);
        lua_setfield(L, -2, script->module);
    }
    lua_pop(L, 1);
}

int luaopen_carom(lua_State *L) {
    preload_carom(L);
    lua_getglobal(L, "require");
    lua_pushliteral(L, "carom.init");
    lua_call(L, 1, 1);
    return 1;
}
