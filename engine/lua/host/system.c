/* native.system: what Carom's scripts need of the operating system and Lua lacks. Failures are
 * returned as Lua's io library returns them. scripts/carom/system.lua describes each function. */
#ifndef _XOPEN_SOURCE
#define _XOPEN_SOURCE 700 /* NOLINT(bugprone-reserved-identifier): for realpath. */
#endif

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <lauxlib.h>
#include <limits.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/parallel.h"
#include "import/encoding.h"
#include "lua/host/host.h"
#include "lua/module.h"
#include "lua/support/fields.h"
#include "lua/support/scratch.h"

static int close_folder(lua_State *L) {
    DIR **folder = lua_touserdata(L, 1);
    if (*folder) closedir(*folder);
    return 0;
}

/* A slot whose folder is closed however the calling function ends. */
static DIR **push_folder_slot(lua_State *L) {
    DIR **folder = lua_newuserdatauv(L, sizeof *folder, 0);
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
    DIR **folder = push_folder_slot(L);
    *folder = opendir(path);
    if (!*folder) return luaL_fileresult(L, false, path);
    lua_newtable(L);
    lua_Integer count = 0;
    for (const struct dirent *entry; (entry = readdir(*folder));) {
        if (!strcmp(entry->d_name, ".") || !strcmp(entry->d_name, "..")) continue;
        lua_pushstring(L, entry->d_name);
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
    struct stat info;
    if (path ? stat(path, &info) : fstat(fileno(check_file(L)), &info))
        return luaL_fileresult(L, false, path);
    lua_newtable(L);
    set_string(L, "kind",
               S_ISDIR(info.st_mode)   ? "folder"
               : S_ISREG(info.st_mode) ? "file"
                                       : "other");
    set_integer(L, "size", info.st_size);
    set_number(L, "modified", (double)info.st_mtim.tv_sec + 1e-9 * (double)info.st_mtim.tv_nsec);
    set_boolean(L, "writable", info.st_mode & (S_IWUSR | S_IWGRP | S_IWOTH));
    lua_pushfstring(L, "%I:%I", (lua_Integer)info.st_dev, (lua_Integer)info.st_ino);
    lua_setfield(L, -2, "identity");
    return 1;
}

static int real_path(lua_State *L) {
    const char *path = luaL_checkstring(L, 1);
    char resolved[PATH_MAX];
    if (!realpath(path, resolved)) return luaL_fileresult(L, false, path);
    lua_pushstring(L, resolved);
    return 1;
}

static int make_folder(lua_State *L) {
    const char *path = luaL_checkstring(L, 1);
    return luaL_fileresult(L, !mkdir(path, 0777) || errno == EEXIST, path);
}

static int create_file(lua_State *L) {
    const char *path = luaL_checkstring(L, 1);
    int descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL, 0666);
    return luaL_fileresult(L, descriptor >= 0 && !close(descriptor), path);
}

static int replace(lua_State *L) {
    const char *draft = luaL_checkstring(L, 1), *path = luaL_checkstring(L, 2);
    struct stat old;
    /* A file system that has no permissions refuses this, and loses nothing by it. */
    if (!stat(path, &old)) chmod(draft, old.st_mode & 0777);
    return luaL_fileresult(L, !rename(draft, path), NULL);
}

static int sync_file(lua_State *L) {
    return luaL_fileresult(L, !fsync(fileno(check_file(L))), NULL);
}

static int is_terminal(lua_State *L) {
    lua_pushboolean(L, isatty(fileno(check_file(L))));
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
    alarm((unsigned)luaL_checkinteger(L, 1));
    return 0;
}

static int process_id(lua_State *L) {
    lua_pushinteger(L, getpid());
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
    add_interruptions(L);
    lua_setfield(L, -2, "system");
}
