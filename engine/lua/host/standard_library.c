/* The program's changes to Lua's standard library. A reader is called in its wrapper's own frame,
 * so that its errors name the same function and line as ever. */
#include <lauxlib.h>
#include <string.h>

#include "lua/host/host.h"
#include "lua/support/order.h"
#include "os/files.h"

#define ORIGINAL lua_upvalueindex(1)
#define NOTE_READ lua_upvalueindex(2)

static void note_read(lua_State *L, int path) {
    if (lua_type(L, path) != LUA_TSTRING) return;
    path = lua_absindex(L, path);
    lua_pushvalue(L, NOTE_READ);
    lua_pushvalue(L, path);
    lua_call(L, 1, 0);
}

static int read_by_path(lua_State *L) {
    note_read(L, 1);
    return lua_tocfunction(L, ORIGINAL)(L);
}

static int open_by_path(lua_State *L) {
    if (strpbrk(luaL_optstring(L, 2, "r"), "r+")) note_read(L, 1);
    return lua_tocfunction(L, ORIGINAL)(L);
}

/* A searcher that finds a module returns its loader and its path. */
static int search_for_module(lua_State *L) {
    lua_pushvalue(L, ORIGINAL);
    lua_insert(L, 1);
    lua_call(L, lua_gettop(L) - 1, 2);
    note_read(L, 2);
    return 2;
}

/* Lua's own names a file in the root of the drive on Windows, where nobody may write. */
static int temporary_name(lua_State *L) {
    char path[PATH_LIMIT];
    if (!file_create_temporary(path)) return luaL_error(L, "unable to generate a unique filename");
    lua_pushstring(L, path);
    return 1;
}

/* Of the table on top of the stack, below which lies files.note_read. */
static void wrap_field(lua_State *L, const char *name, lua_CFunction wrapper) {
    lua_getfield(L, -1, name);
    lua_pushvalue(L, -3);
    lua_pushcclosure(L, wrapper, 2);
    lua_setfield(L, -2, name);
}

void adapt_standard_library(lua_State *L) {
    int top = lua_gettop(L);
    lua_register(L, "pairs", ordered_pairs);
    lua_getglobal(L, "os");
    lua_pushcfunction(L, temporary_name);
    lua_setfield(L, -2, "tmpname");
    lua_getglobal(L, "require");
    lua_pushliteral(L, "carom.files");
    lua_call(L, 1, 1);
    lua_getfield(L, -1, "note_read");
    int note = lua_gettop(L);

    lua_pushglobaltable(L);
    wrap_field(L, "loadfile", read_by_path);
    wrap_field(L, "dofile", read_by_path);
    lua_settop(L, note);

    lua_getglobal(L, "io");
    wrap_field(L, "open", open_by_path);
    wrap_field(L, "lines", read_by_path);
    wrap_field(L, "input", read_by_path);
    lua_settop(L, note);

    /* The first searcher looks among the preloaded modules, and the others for files. */
    lua_getglobal(L, "package");
    lua_getfield(L, -1, "searchers");
    for (int number = 2; lua_rawgeti(L, note + 2, number) == LUA_TFUNCTION; number++) {
        lua_pushvalue(L, note);
        lua_pushcclosure(L, search_for_module, 2);
        lua_rawseti(L, note + 2, number);
    }
    lua_settop(L, top);
}
