#include "lua/support/object.h"

#include <stdio.h>
#include <string.h>

/* The upvalues of the metamethods below. FIELDS maps each field's name to its number. */
#define TYPE lua_upvalueindex(1)
#define METHODS lua_upvalueindex(2)
#define FIELDS lua_upvalueindex(3)

static int look_up_key(lua_State *L, int table) {
    lua_pushvalue(L, 2);
    return lua_rawget(L, table);
}

static int get_member(lua_State *L) {
    if (look_up_key(L, METHODS) != LUA_TNIL || look_up_key(L, FIELDS) == LUA_TNIL) return 1;
    const ObjectType *type = lua_touserdata(L, TYPE);
    int field = (int)lua_tointeger(L, -1);
    type->get(L, check_object((Call){L, type->name}, 1, "self", type), field);
    return 1;
}

static int set_member(lua_State *L) {
    static const char *const no_fields[] = {NULL};
    const ObjectType *type = lua_touserdata(L, TYPE);
    Call call = {L, type->name};
    if (look_up_key(L, FIELDS) == LUA_TNIL)
        call_fail_unknown(call, 2, "field", type->fields ? type->fields : no_fields);
    int field = (int)lua_tointeger(L, -1);
    if (!type->set || !type->set(L, check_object(call, 1, "self", type), field))
        call_fail(call, "'%s' is read-only", type->fields[field]);
    return 0;
}

static int collect(lua_State *L) {
    const ObjectType *type = lua_touserdata(L, TYPE);
    void *object = test_object(L, 1, type);
    if (!object) return 0;
    ((ObjectHeader *)object - 1)->type = NULL;
    type->destroy(object);
    return 0;
}

static void push_field_numbers(lua_State *L, const char *const *fields) {
    lua_newtable(L);
    for (int field = 0; fields && fields[field]; field++) {
        lua_pushinteger(L, field);
        lua_setfield(L, -2, fields[field]);
    }
}

void define_object_type(lua_State *L, const ObjectType *type) {
    int native = lua_gettop(L);
    lua_newtable(L);
    if (type->metamethods) luaL_setfuncs(L, type->metamethods, 0);
    lua_pushstring(L, type->name);
    lua_setfield(L, -2, "__name");
    lua_pushstring(L, type->name);
    lua_setfield(L, -2, "__metatable");

    lua_pushlightuserdata(L, (void *)type);
    lua_newtable(L);
    if (type->methods) luaL_setfuncs(L, type->methods, 0);
    lua_pushvalue(L, -1);
    lua_setfield(L, native, type->name);
    push_field_numbers(L, type->fields);
    const luaL_Reg members[] = {{"__index", get_member},
                                {"__newindex", set_member},
                                {type->destroy ? "__gc" : NULL, collect},
                                {NULL, NULL}};
    luaL_setfuncs(L, members, 3);
    lua_rawsetp(L, LUA_REGISTRYINDEX, type);
}

uint64_t next_birth(void) {
    static _Thread_local uint64_t births;
    return ++births;
}

const ObjectType *object_type(lua_State *L, int index) {
    if (lua_type(L, index) != LUA_TUSERDATA || luaL_getmetafield(L, index, "__index") == LUA_TNIL)
        return NULL;
    bool is_object = lua_tocfunction(L, -1) == get_member;
    lua_pop(L, 1);
    return is_object ? ((const ObjectHeader *)lua_touserdata(L, index))->type : NULL;
}

void *push_object(lua_State *L, const ObjectType *type) {
    ObjectHeader *header = lua_newuserdatauv(L, sizeof *header + type->size, type->user_values);
    *header = (ObjectHeader){type, next_birth()};
    memset(header + 1, 0, type->size);
    lua_rawgetp(L, LUA_REGISTRYINDEX, type);
    lua_setmetatable(L, -2);
    return header + 1;
}

void report_memory(lua_State *L, size_t bytes) {
    if (bytes >= 1024 && lua_gc(L, LUA_GCISRUNNING) > 0) lua_gc(L, LUA_GCSTEP, (int)(bytes / 1024));
}

void *check_object(Call call, int index, const char *what, const ObjectType *type) {
    void *object = test_object(call.L, index, type);
    if (object) return object;
    char expected[96];
    snprintf(expected, sizeof expected, "%s %s%s", strchr("aeiou", type->name[0]) ? "an" : "a",
             type->name, strcmp(what, "self") ? "" : " (call methods with ':')");
    call_fail_type(call, index, what, expected);
}
