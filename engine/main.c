/* The host: a Lua state with Carom in it. The command line itself is scripts/carom/cli.lua. */
#include <lauxlib.h>
#include <lualib.h>
#include <stdbool.h>
#include <stdio.h>

#include "lua/host/host.h"
#include "lua/host/window.h"
#include "lua/module.h"
#include "lua/support/recycler.h"
#include "os/program.h"

/* Takes argv, and returns the exit status. */
static int run_command_line(lua_State *L) {
    char **words = lua_touserdata(L, 1);
    luaL_openlibs(L);
    preload_carom(L);
    lua_getglobal(L, "require");
    lua_pushliteral(L, "carom.native");
    lua_call(L, 1, 1);
    open_window(L);
    adapt_standard_library(L);
    lua_getglobal(L, "require");
    lua_pushliteral(L, "carom.cli");
    lua_call(L, 1, 1);
    lua_newtable(L);
    for (int i = 0; words[i]; i++) {
        lua_pushstring(L, words[i]);
        lua_rawseti(L, -2, i);
    }
    lua_call(L, 1, 1);
    return 1;
}

int main(int argc, char **argv) {
    (void)argc;
    program_begin(argv);
    lua_State *L = luaL_newstate();
    if (!L) {
        fputs("carom: out of memory\n", stderr);
        return 1;
    }
    Recycler recycler = {0};
    recycler_attach(&recycler, L);
    lua_pushcfunction(L, run_command_line);
    lua_pushlightuserdata(L, argv);
    bool finished = lua_pcall(L, 1, 1, 0) == LUA_OK;
    if (!finished)
        fprintf(stderr, "carom: %s\n", lua_isstring(L, -1) ? lua_tostring(L, -1) : "error");
    int status = finished ? (int)lua_tointeger(L, -1) : 1;
    lua_close(L);
    recycler_empty(&recycler);
    program_end(status);
    return status;
}
