/* Ctrl-C, a request to end, a closed terminal and a closed pipe, put off until a run has written
 * its outputs. scripts/carom/system.lua describes each function. */
#include <lauxlib.h>
#include <stdio.h>

#include "lua/host/host.h"
#include "os/program.h"

static lua_State *volatile running;

/* Setting a hook is the one thing that Lua allows a signal handler to do. */
static void notice(void) {
    if (running) lua_sethook(running, watchdog_look, LUA_MASKCOUNT, 1);
}

static int forget_state(lua_State *L) {
    (void)L;
    running = NULL;
    return 0;
}

/* Until the state is closed, which runs the finaliser that is left in its registry here. */
static void remember_state(lua_State *L) {
    lua_newtable(L);
    lua_newtable(L);
    lua_pushcfunction(L, forget_state);
    lua_setfield(L, -2, "__gc");
    lua_setmetatable(L, -2);
    luaL_ref(L, LUA_REGISTRYINDEX);
    lua_rawgeti(L, LUA_REGISTRYINDEX, LUA_RIDX_MAINTHREAD);
    running = lua_tothread(L, -1);
}

static int catch_interruptions(lua_State *L) {
    remember_state(L);
    program_catch_interruptions(notice);
    return 0;
}

static int report_interruption(lua_State *L) {
    lua_pushboolean(L, program_is_interrupted());
    return 1;
}

static int obey_interruption(lua_State *L) {
    (void)L;
    fflush(NULL);
    program_obey_interruption();
    return 0;
}

void add_interruptions(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"catch_interruptions", catch_interruptions},
        {"is_interrupted", report_interruption},
        {"obey_interruption", obey_interruption},
        {NULL, NULL},
    };
    luaL_setfuncs(L, functions, 0);
}
