/* native.system: what Carom's scripts need of the operating system and Lua lacks. Failures are
 * returned as Lua's io library returns them. scripts/carom/system.lua describes each function. */
#include <lauxlib.h>
#include <string.h>

#include "base/parallel.h"
#include "import/encoding.h"
#include "lua/host/host.h"
#include "lua/module.h"
#include "lua/support/fields.h"
#include "lua/support/scratch.h"
#include "os/program.h"

static int close_folder(lua_State *L) {
    Listing **folder = lua_touserdata(L, 1);
    if (*folder) listing_close(*folder);
    return 0;
}

/* A slot whose folder is closed however the calling function ends. */
static Listing **push_folder_slot(lua_State *L) {
    Listing **folder = lua_newuserdatauv(L, sizeof *folder, 0);
    *folder = NULL;
    lua_newtable(L);
    lua_pushcfunction(L, close_folder);
    lua_setfield(L, -2, "__close");
    lua_setmetatable(L, -2);
    lua_toclose(L, -1);
    return folder;
}

static int list(lua_State *L) {
    const char *path = luaL_checkstring(L, 1);
    Listing **folder = push_folder_slot(L);
    *folder = listing_open(path);
    if (!*folder) return luaL_fileresult(L, false, path);
    lua_newtable(L);
    lua_Integer count = 0;
    for (const char *name; (name = listing_next(*folder));) {
        if (!strcmp(name, ".") || !strcmp(name, "..")) continue;
        lua_pushstring(L, name);
        lua_rawseti(L, -2, ++count);
    }
    return 1;
}

static FILE *check_file(lua_State *L) {
    const luaL_Stream *stream = luaL_checkudata(L, 1, LUA_FILEHANDLE);
    luaL_argcheck(L, stream->closef, 1, "the file is closed");
    return stream->f;
}

static int describe(lua_State *L) {
    const char *path = lua_isuserdata(L, 1) ? NULL : luaL_checkstring(L, 1);
    static const char *const kinds[] = {
        [FILE_IS_ORDINARY] = "file", [FILE_IS_FOLDER] = "folder", [FILE_IS_OTHER] = "other"};
    FileInfo info;
    if (path ? !file_describe(path, &info) : !stream_describe(check_file(L), &info))
        return luaL_fileresult(L, false, path);
    lua_newtable(L);
    set_string(L, "kind", kinds[info.kind]);
    set_integer(L, "size", (lua_Integer)info.size);
    set_number(L, "modified", info.modified);
    set_boolean(L, "writable", info.is_writable);
    lua_pushfstring(L, "%I:%I", (lua_Integer)info.device, (lua_Integer)info.number);
    lua_setfield(L, -2, "identity");
    return 1;
}

static int real_path(lua_State *L) {
    const char *path = luaL_checkstring(L, 1);
    char resolved[PATH_LIMIT];
    if (!path_resolve(path, resolved)) return luaL_fileresult(L, false, path);
    lua_pushstring(L, resolved);
    return 1;
}

static int find_program(lua_State *L) {
    char path[PATH_LIMIT];
    lua_pushstring(L, program_path(path) ? path : NULL);
    return 1;
}

static int font_folders(lua_State *L) {
    char path[PATH_LIMIT];
    lua_newtable(L);
    for (int number = 0; font_folder(number, path); number++) {
        lua_pushstring(L, path);
        lua_rawseti(L, -2, number + 1);
    }
    return 1;
}

static int make_folder(lua_State *L) {
    const char *path = luaL_checkstring(L, 1);
    return luaL_fileresult(L, folder_make(path), path);
}

static int create_file(lua_State *L) {
    const char *path = luaL_checkstring(L, 1);
    return luaL_fileresult(L, file_create(path), path);
}

static int replace(lua_State *L) {
    return luaL_fileresult(L, file_replace(luaL_checkstring(L, 1), luaL_checkstring(L, 2)), NULL);
}

static int sync_file(lua_State *L) {
    return luaL_fileresult(L, stream_sync(check_file(L)), NULL);
}

static int is_terminal(lua_State *L) {
    lua_pushboolean(L, stream_is_terminal(check_file(L)));
    return 1;
}

static int has_failed(lua_State *L) {
    lua_pushboolean(L, ferror(check_file(L)));
    return 1;
}

static int read_clock(lua_State *L) {
    lua_pushnumber(L, clock_seconds());
    return 1;
}

static int set_alarm(lua_State *L) {
    program_set_alarm((unsigned)luaL_checkinteger(L, 1));
    return 0;
}

static int process_id(lua_State *L) {
    lua_pushinteger(L, program_id());
    return 1;
}

static int without_mark(lua_State *L) {
    Slice given;
    given.start = luaL_checklstring(L, 1, &given.length);
    Bytes *text = push_scratch_array(L);
    Error error;
    bool done = bytes_append(text, given, &error) && undo_byte_order_mark(text, &error);
    if (done) {
        lua_pushlstring(L, text->items, text->count);
    } else {
        lua_pushnil(L);
        lua_pushstring(L, error.message);
    }
    ARRAY_FREE(text);
    return done ? 1 : 2;
}

static int count_cores(lua_State *L) {
    lua_pushinteger(L, parallel_cores());
    return 1;
}

void open_system(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"list", list},
        {"stat", describe},
        {"real_path", real_path},
        {"program_path", find_program},
        {"font_folders", font_folders},
        {"make_folder", make_folder},
        {"create_file", create_file},
        {"replace", replace},
        {"sync", sync_file},
        {"is_terminal", is_terminal},
        {"has_failed", has_failed},
        {"clock", read_clock},
        {"set_alarm", set_alarm},
        {"without_mark", without_mark},
        {"cores", count_cores},
        {"process_id", process_id},
        {NULL, NULL},
    };
    luaL_newlib(L, functions);
    set_boolean(L, "is_windows", IS_WINDOWS);
    add_interruptions(L);
    add_processes(L);
    lua_setfield(L, -2, "system");
}
