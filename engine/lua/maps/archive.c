/* native.archive: zip archives. The types are in scripts/carom/maps/archives.lua. */
#include "lua/maps/archive.h"

#include "import/names.h"
#include "import/zip.h"
#include "lua/support/fields.h"
#include "lua/support/object.h"

/* What a call holds, so that an error of Lua's cannot leak it. */
typedef struct {
    ZipDirectory directory;
    Bytes contents;
    char *name;
} Held;

static void release(void *object) {
    Held *held = object;
    zip_directory_free(&held->directory);
    ARRAY_FREE(&held->contents);
    free(held->name);
    held->name = NULL;
}

static const ObjectType HELD_TYPE = {.name = "archive", .size = sizeof(Held), .destroy = release};

static int push_failure(lua_State *L, const Error *error) {
    lua_pushnil(L);
    lua_pushstring(L, error->message);
    return 2;
}

static int list(lua_State *L) {
    const char *path = luaL_checkstring(L, 1);
    Held *held = push_object(L, &HELD_TYPE);
    Error error;
    FILE *file = open_ordinary_file(path, &(FileInfo){0}, &error);
    bool done = file && zip_list(file, &held->directory, &error);
    if (file) fclose(file);
    lua_newtable(L);
    for (size_t i = 0; done && i < held->directory.members.count; i++) {
        ZipMember member = held->directory.members.items[i];
        free(held->name);
        done = (held->name = decode_name(member.name, NULL, &error));
        member.name = (Slice){0};
        lua_createtable(L, 0, 3);
        set_string(L, "name", held->name);
        set_integer(L, "size", member.size);
        lua_pushlstring(L, (const char *)&member, sizeof member);
        lua_setfield(L, -2, "record");
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    release(held);
    return done ? 1 : push_failure(L, &error);
}

static int unpack(lua_State *L) {
    ZipMember member;
    size_t size;
    const char *path = luaL_checkstring(L, 1), *record = luaL_checklstring(L, 2, &size);
    luaL_argcheck(L, size == sizeof member, 2, "no member's record");
    memcpy(&member, record, size);
    Held *held = push_object(L, &HELD_TYPE);
    Error error;
    FILE *file = open_ordinary_file(path, &(FileInfo){0}, &error);
    bool done = file && zip_unpack(file, &member, &held->contents, &error);
    if (file) fclose(file);
    if (done) lua_pushlstring(L, held->contents.items, held->contents.count);
    release(held);
    return done ? 1 : push_failure(L, &error);
}

void open_archive(lua_State *L) {
    static const luaL_Reg functions[] = {{"list", list}, {"unpack", unpack}, {NULL, NULL}};
    define_object_type(L, &HELD_TYPE);
    luaL_newlib(L, functions);
    lua_setfield(L, -2, "archive");
}
