/* native.heap: saves the tables and upvalues that can be reached from a value, and writes them back
 * in place, so that every reference to them stays good. scripts/carom/viewer/checkpoints.lua
 * describes the functions.
 *
 * An image is one flat list of records, each of which begins with what it is about:
 *   a table, its metatable or false, how many entries it has, and their keys and values;
 *   a function, how many upvalues it has, and their values;
 *   a userdata, its bytes as a string, how many user values it has, and those. */
#include <string.h>

#include "lua/host/host.h"
#include "lua/support/object.h"

/* The stack while saving. */
enum { ROOT = 1, SEEN, QUEUE, WEAK, IMAGE, WORLDS, CURRENT };

/* A slot of a list that grows by doubling, and a share of what only the image may keep alive. */
enum { BYTES_IN_A_SLOT = 48, LONG_STRING = 40 };

typedef struct {
    lua_State *L;
    lua_Integer queued, slots;
    size_t bytes;
} Saving;

/* Of an object that neither changes nor refers to anything, such as a vector or a mesh. */
static bool is_inert(lua_State *L) {
    const ObjectType *type = object_type(L, -1);
    return type && !type->user_values && !type->changing_memory;
}

/* Whether the value on top of the stack holds anything, and has not been met. */
static bool is_new(lua_State *L) {
    int type = lua_type(L, -1);
    if (type < LUA_TTABLE || (type == LUA_TUSERDATA && is_inert(L))) return false;
    lua_pushvalue(L, -1);
    type = lua_rawget(L, SEEN);
    lua_pop(L, 1);
    return type == LUA_TNIL;
}

/* Queues the value on top of the stack, if it is new. */
static void meet(Saving *saving) {
    lua_State *L = saving->L;
    int type = lua_type(L, -1);
    if (type == LUA_TSTRING && lua_rawlen(L, -1) > LONG_STRING) saving->bytes += lua_rawlen(L, -1);
    if (!is_new(L)) return;
    lua_pushvalue(L, -1);
    lua_pushboolean(L, true);
    lua_rawset(L, SEEN);
    lua_pushvalue(L, -1);
    lua_rawseti(L, QUEUE, ++saving->queued);
}

/* Moves the value on top of the stack into the image. */
static void keep(Saving *saving) {
    meet(saving);
    lua_rawseti(saving->L, IMAGE, ++saving->slots);
}

static void keep_copy(Saving *saving, int index) {
    lua_pushvalue(saving->L, index);
    keep(saving);
}

/* Returns the slot of a count that `close_count` fills in. */
static lua_Integer open_count(Saving *saving) {
    lua_pushinteger(saving->L, 0);
    keep(saving);
    return saving->slots;
}

static void close_count(Saving *saving, lua_Integer slot) {
    lua_pushinteger(saving->L, saving->slots - slot);
    lua_rawseti(saving->L, IMAGE, slot);
}

/* A world restores such tables itself, but they lead to a script's hooks and data, unless they
 * are weak. */
static bool is_bookkeeping(lua_State *L) {
    int type = luaL_getmetafield(L, CURRENT, "__name");
    bool marked = type == LUA_TSTRING && !strcmp(lua_tostring(L, -1), "bookkeeping");
    lua_settop(L, CURRENT);
    return marked;
}

/* The table's __mode, which its metatable keeps alive, or "". */
static const char *weakness_of(lua_State *L) {
    bool is_weak = luaL_getmetafield(L, CURRENT, "__mode") == LUA_TSTRING;
    const char *mode = is_weak ? lua_tostring(L, -1) : "";
    lua_settop(L, CURRENT);
    return mode;
}

/* Like lua_next, but it passes over the entries that only a weak reference holds. An image that
 * held those would keep them alive for the next image, and so for ever. */
static bool next_entry(lua_State *L, const char *mode) {
    for (; lua_next(L, CURRENT); lua_pop(L, 1)) {
        if (!*mode) return true;
        lua_pushvalue(L, -2);
        bool is_garbage = strchr(mode, 'k') && is_new(L);
        lua_pop(L, 1);
        if (!is_garbage && !(strchr(mode, 'v') && is_new(L))) return true;
    }
    return false;
}

static void meet_entries(Saving *saving) {
    lua_State *L = saving->L;
    const char *mode = weakness_of(L);
    if (lua_getmetatable(L, CURRENT)) meet(saving);
    for (lua_pushnil(L); next_entry(L, mode);) {
        meet(saving);
        lua_pop(L, 1);
        meet(saving);
    }
}

static void save_table(Saving *saving) {
    lua_State *L = saving->L;
    if (is_bookkeeping(L)) {
        meet_entries(saving);
        return;
    }
    const char *mode = weakness_of(L);
    keep_copy(saving, CURRENT);
    if (!lua_getmetatable(L, CURRENT)) lua_pushboolean(L, false);
    keep(saving);
    lua_Integer count = open_count(saving);
    for (lua_pushnil(L); next_entry(L, mode);) {
        keep_copy(saving, -2);
        keep(saving);
    }
    close_count(saving, count);
}

static void append_current(lua_State *L, int list) {
    lua_pushvalue(L, CURRENT);
    lua_rawseti(L, list, (lua_Integer)lua_rawlen(L, list) + 1);
}

static void save_function(Saving *saving) {
    keep_copy(saving, CURRENT);
    lua_Integer count = open_count(saving);
    for (int number = 1; lua_getupvalue(saving->L, CURRENT, number); number++) keep(saving);
    close_count(saving, count);
}

/* The userdata's own block, then any that it owns. Returns how many there are: none for an object
 * that never changes, or whose world restores it. */
static int blocks_of(lua_State *L, int index, Block blocks[1 + OBJECT_BLOCK_LIMIT]) {
    const ObjectType *type = object_type(L, index);
    if (type && !type->changing_memory) return 0;
    blocks[0] = (Block){lua_touserdata(L, index), lua_rawlen(L, index)};
    return 1 + (type ? type->changing_memory((ObjectHeader *)blocks[0].start + 1, blocks + 1) : 0);
}

static void save_memory(Saving *saving) {
    lua_State *L = saving->L;
    Block blocks[1 + OBJECT_BLOCK_LIMIT];
    keep_copy(saving, CURRENT);
    luaL_Buffer bytes;
    luaL_buffinit(L, &bytes);
    for (int i = 0, count = blocks_of(L, CURRENT, blocks); i < count; i++)
        luaL_addlstring(&bytes, blocks[i].start, blocks[i].size);
    luaL_pushresult(&bytes);
    keep(saving);
    lua_Integer count = open_count(saving);
    for (int number = 1; lua_getiuservalue(L, CURRENT, number) != LUA_TNONE; number++) keep(saving);
    close_count(saving, count);
}

/* A userdata without a metatable is plain memory, such as the state of `math.random`. One of
 * another library, or an open file, stands for something that cannot be saved. */
static bool save_userdata(Saving *saving) {
    lua_State *L = saving->L;
    const ObjectType *type = object_type(L, CURRENT);
    const luaL_Stream *stream = luaL_testudata(L, CURRENT, LUA_FILEHANDLE);
    if (stream) return !stream->closef;
    if (!type && lua_getmetatable(L, CURRENT)) return false;
    save_memory(saving);
    if (type && !strcmp(type->name, "world")) append_current(L, WORLDS);
    return true;
}

static bool has_ended(lua_State *thread) {
    lua_Debug frame;
    if (lua_status(thread) != LUA_OK) return lua_status(thread) != LUA_YIELD;
    return !lua_getstack(thread, 0, &frame) && lua_gettop(thread) == 0;
}

static bool save_current(Saving *saving) {
    switch (lua_type(saving->L, CURRENT)) {
    case LUA_TTABLE:
        if (!*weakness_of(saving->L))
            save_table(saving);
        else if (!is_bookkeeping(saving->L))
            append_current(saving->L, WEAK);
        return true;
    case LUA_TFUNCTION:
        save_function(saving);
        return true;
    case LUA_TUSERDATA:
        return save_userdata(saving);
    default:
        return has_ended(lua_tothread(saving->L, CURRENT));
    }
}

static void for_each_weak_table(Saving *saving, void (*action)(Saving *saving)) {
    lua_State *L = saving->L;
    for (lua_Integer number = 1; number <= (lua_Integer)lua_rawlen(L, WEAK); number++) {
        lua_settop(L, WORLDS);
        lua_rawgeti(L, WEAK, number);
        action(saving);
    }
}

static int save(lua_State *L) {
    luaL_checktype(L, SEEN, LUA_TTABLE);
    lua_settop(L, SEEN);
    for (int table = QUEUE; table <= WORLDS; table++) lua_newtable(L);
    Saving saving = {.L = L};
    lua_pushvalue(L, ROOT);
    meet(&saving);
    while (saving.queued > 0) {
        lua_settop(L, WORLDS);
        lua_rawgeti(L, QUEUE, saving.queued--);
        if (!save_current(&saving)) return 0;
        if (saving.queued == 0) for_each_weak_table(&saving, meet_entries);
    }
    for_each_weak_table(&saving, save_table);
    lua_settop(L, WORLDS);
    lua_pushinteger(L, saving.slots);
    lua_setfield(L, IMAGE, "slots");
    lua_pushinteger(L, (lua_Integer)saving.bytes + saving.slots * BYTES_IN_A_SLOT);
    return 3;
}

/* The stack while restoring. Each function below takes the last slot that was read, and returns the
 * last of its record. */
enum { SAVED = 1, SUBJECT };

static lua_Integer count_at(lua_State *L, lua_Integer slot) {
    lua_rawgeti(L, SAVED, slot);
    lua_Integer count = lua_tointeger(L, -1);
    lua_pop(L, 1);
    return count;
}

static lua_Integer restore_table(lua_State *L, lua_Integer slot) {
    for (lua_pushnil(L); lua_next(L, SUBJECT);) {
        lua_copy(L, -2, -1);
        lua_pushnil(L);
        lua_rawset(L, SUBJECT);
    }
    if (lua_rawgeti(L, SAVED, ++slot) != LUA_TTABLE) lua_pushnil(L);
    lua_setmetatable(L, SUBJECT);
    lua_Integer count = count_at(L, ++slot);
    for (lua_Integer at = slot + 1; at < slot + count; at += 2) {
        lua_rawgeti(L, SAVED, at);
        lua_rawgeti(L, SAVED, at + 1);
        lua_rawset(L, SUBJECT);
    }
    return slot + count;
}

static lua_Integer restore_function(lua_State *L, lua_Integer slot) {
    lua_Integer count = count_at(L, ++slot);
    for (int number = 1; number <= count; number++) {
        lua_rawgeti(L, SAVED, slot + number);
        lua_setupvalue(L, SUBJECT, number);
    }
    return slot + count;
}

static lua_Integer restore_userdata(lua_State *L, lua_Integer slot) {
    Block blocks[1 + OBJECT_BLOCK_LIMIT];
    lua_rawgeti(L, SAVED, ++slot);
    const char *bytes = lua_tostring(L, -1);
    for (int i = 0, count = blocks_of(L, SUBJECT, blocks); i < count; bytes += blocks[i++].size)
        if (blocks[i].size) memcpy(blocks[i].start, bytes, blocks[i].size);
    lua_Integer count = count_at(L, ++slot);
    for (int number = 1; number <= count; number++) {
        lua_rawgeti(L, SAVED, slot + number);
        lua_setiuservalue(L, SUBJECT, number);
    }
    return slot + count;
}

static int restore(lua_State *L) {
    luaL_checktype(L, SAVED, LUA_TTABLE);
    lua_getfield(L, SAVED, "slots");
    for (lua_Integer slot = 0, slots = lua_tointeger(L, -1); slot < slots;) {
        lua_settop(L, SAVED);
        int type = lua_rawgeti(L, SAVED, ++slot);
        slot = type == LUA_TTABLE      ? restore_table(L, slot)
               : type == LUA_TFUNCTION ? restore_function(L, slot)
                                       : restore_userdata(L, slot);
    }
    return 0;
}

void add_heap(lua_State *L) {
    static const luaL_Reg functions[] = {{"save", save}, {"restore", restore}, {NULL, NULL}};
    luaL_newlib(L, functions);
    lua_setfield(L, -2, "heap");
}
