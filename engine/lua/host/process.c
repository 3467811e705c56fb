/* native.system.start: another program, and its output. scripts/carom/system.lua makes lines of
 * that. */
#include "os/process.h"

#include <lauxlib.h>

#include "lua/host/host.h"

static const char TYPE_NAME[] = "carom process";

typedef struct {
    Process process;
    bool is_open;
    int status;
} Child;

/* Waits for some output. Returns nothing after the last. */
static int read_output(lua_State *L) {
    Child *child = luaL_checkudata(L, 1, TYPE_NAME);
    char piece[1 << 14];
    ptrdiff_t count = child->is_open ? PROCESS_IS_SILENT : 0;
    while (count == PROCESS_IS_SILENT) count = process_read(&child->process, piece, sizeof piece);
    if (count == 0) return 0;
    lua_pushlstring(L, piece, count);
    return 1;
}

static int finish(lua_State *L) {
    Child *child = luaL_checkudata(L, 1, TYPE_NAME);
    if (child->is_open) child->status = process_finish(&child->process);
    child->is_open = false;
    lua_pushinteger(L, child->status);
    return 1;
}

/* Takes the program's name and its arguments. */
static int start(lua_State *L) {
    static const luaL_Reg methods[] = {
        {"read", read_output}, {"finish", finish}, {"__gc", finish}, {NULL, NULL}};
    const char *program = luaL_checkstring(L, 1);
    int count = lua_gettop(L);
    const char **words = lua_newuserdatauv(L, (count + 1) * sizeof *words, 0);
    for (int i = 0; i < count; i++) words[i] = luaL_checkstring(L, i + 1);
    words[count] = NULL;

    Child *child = lua_newuserdatauv(L, sizeof *child, 0);
    *child = (Child){0};
    if (luaL_newmetatable(L, TYPE_NAME)) {
        luaL_setfuncs(L, methods, 0);
        lua_pushvalue(L, -1);
        lua_setfield(L, -2, "__index");
    }
    lua_setmetatable(L, -2);
    child->is_open = process_start(&child->process, words);
    return child->is_open ? 1 : luaL_fileresult(L, false, program);
}

void add_processes(lua_State *L) {
    lua_pushcfunction(L, start);
    lua_setfield(L, -2, "start");
}
