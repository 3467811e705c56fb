/* Runs a script, as `carom` would, with the benchmark's loops at hand. */
#include <lualib.h>
#include <stdio.h>

#include "bench/bench.h"
#include "lua/module.h"
#include "lua/support/recycler.h"

static int open_loops(lua_State *L) {
    lua_newtable(L);
    open_carom_loops(L);
    open_peer_batch(L);
    open_embree(L);
    open_bullet_physics(L);
    return 1;
}

static int run_script(lua_State *L) {
    char **words = lua_touserdata(L, 1);
    luaL_openlibs(L);
    preload_carom(L);
    luaL_requiref(L, "loops", open_loops, false);
    if (luaL_loadfile(L, words[1])) return lua_error(L);
    int count = 0;
    for (; words[count + 2] && lua_checkstack(L, 1); count++) lua_pushstring(L, words[count + 2]);
    lua_call(L, count, 0);
    return 0;
}

int main(int argc, char **argv) {
    lua_State *L = argc > 1 ? luaL_newstate() : NULL;
    if (!L) {
        fputs("usage: carom-bench SCRIPT [ARGS]\n", stderr);
        return 2;
    }
    Recycler recycler = {0};
    recycler_attach(&recycler, L);
    lua_pushcfunction(L, run_script);
    lua_pushlightuserdata(L, argv);
    bool finished = lua_pcall(L, 1, 0, 0) == LUA_OK;
    if (!finished) fprintf(stderr, "carom-bench: %s\n", luaL_tolstring(L, -1, NULL));
    lua_close(L);
    recycler_empty(&recycler);
    return !finished;
}
