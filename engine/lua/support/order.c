#include "lua/support/order.h"

#include <stdlib.h>
#include <string.h>

#include "lua/support/object.h"
#include "lua/support/recycler.h"

typedef enum { NUMBERS, STRINGS, BULLETS, MADE, BOOLEANS, UNORDERED } Group;

typedef struct {
    Group group;
    lua_Integer place; /* In the list of keys as they came. */
    double number;
    lua_Integer rank; /* Decides last. For a number, it parts integers that round to one double. */
    const char *text;
    size_t length;
} Key;

/* Of the value on top of the stack, which is no number, string or boolean. A bullet gets its object
 * only when a script first meets it, so its id tells when it was made. */
static Key describe_by_making(lua_State *L, lua_Integer place) {
    const ObjectType *type = object_type(L, -1);
    if (type && !strcmp(type->name, "bullet")) {
        lua_getfield(L, -1, "id");
        Key key = {BULLETS, place, .rank = lua_tointeger(L, -1)};
        lua_pop(L, 1);
        return key;
    }
    uint64_t birth =
        type ? ((const ObjectHeader *)lua_touserdata(L, -1))->birth : table_birth(L, -1);
    return (Key){birth ? MADE : UNORDERED, place, .rank = birth ? (lua_Integer)birth : place};
}

/* Of the value on top of the stack. */
static Key describe_key(lua_State *L, lua_Integer place) {
    Key key = {STRINGS, place, .rank = 0};
    switch (lua_type(L, -1)) {
    case LUA_TNUMBER:
        return (Key){NUMBERS, place, .number = lua_tonumber(L, -1), .rank = lua_tointeger(L, -1)};
    case LUA_TSTRING:
        key.text = lua_tolstring(L, -1, &key.length);
        key.rank = (lua_Integer)key.length;
        return key;
    case LUA_TBOOLEAN:
        return (Key){BOOLEANS, place, .rank = lua_toboolean(L, -1)};
    default:
        return describe_by_making(L, place);
    }
}

static int compare_keys(const void *first, const void *second) {
    const Key *a = first, *b = second;
    if (a->group != b->group) return a->group < b->group ? -1 : 1;
    if (a->number != b->number) return a->number < b->number ? -1 : 1;
    int bytes =
        a->text ? memcmp(a->text, b->text, a->length < b->length ? a->length : b->length) : 0;
    return bytes ? bytes : (a->rank > b->rank) - (a->rank < b->rank);
}

/* Pushes a list of the keys of the table at index 1, as they come. Returns false if they are 1, 2,
 * 3 and so on, which need no sorting. */
static bool push_keys(lua_State *L, lua_Integer *count) {
    *count = 0;
    for (lua_pushnil(L); lua_next(L, 1); lua_pop(L, 1)) ++*count;
    lua_createtable(L, (int)*count, 0);
    bool is_sequence = true;
    *count = 0;
    for (lua_pushnil(L); lua_next(L, 1);) {
        lua_copy(L, -2, -1);
        is_sequence &= lua_isinteger(L, -1) && lua_tointeger(L, -1) == *count + 1;
        lua_rawseti(L, -3, ++*count);
    }
    return !is_sequence;
}

/* Pushes the list of keys at index 2 again, in order. */
static void push_sorted(lua_State *L, lua_Integer count) {
    Key few[64];
    Key *keys = count <= 64 ? few : lua_newuserdatauv(L, (size_t)count * sizeof *keys, 0);
    for (lua_Integer i = 0; i < count; i++) {
        lua_rawgeti(L, 2, i + 1);
        keys[i] = describe_key(L, i + 1);
        lua_pop(L, 1);
    }
    qsort(keys, (size_t)count, sizeof *keys, compare_keys);
    lua_createtable(L, (int)count, 0);
    for (lua_Integer i = 0; i < count; i++) {
        lua_rawgeti(L, 2, keys[i].place);
        lua_rawseti(L, -2, i + 1);
    }
}

#define KEYS lua_upvalueindex(1)
#define SUBJECT lua_upvalueindex(2)
#define PLACE lua_upvalueindex(3)

static bool has_key_at(lua_State *L, lua_Integer place) {
    lua_rawgeti(L, KEYS, place);
    bool same = lua_rawequal(L, 2, -1);
    lua_pop(L, 1);
    return same;
}

/* Of the key at index 2, which in a loop is the one that was given last. */
static lua_Integer place_of_key(lua_State *L) {
    if (lua_isnoneornil(L, 2)) return 0;
    lua_Integer place = lua_tointeger(L, PLACE), count = (lua_Integer)lua_rawlen(L, KEYS);
    if (has_key_at(L, place)) return place;
    for (place = 1; place < count && !has_key_at(L, place);) place++;
    return place;
}

/* Skips the keys that were cleared during the loop, as `next` does. */
static int next_in_order(lua_State *L) {
    lua_Integer place = place_of_key(L);
    for (; lua_rawgeti(L, KEYS, ++place) != LUA_TNIL; lua_pop(L, 2)) {
        lua_pushvalue(L, -1);
        if (lua_rawget(L, SUBJECT) == LUA_TNIL) continue;
        lua_pushinteger(L, place);
        lua_replace(L, PLACE);
        return 2;
    }
    return 1;
}

static int return_three(lua_State *L, int status, lua_KContext context) {
    (void)L, (void)status, (void)context;
    return 3;
}

int ordered_pairs(lua_State *L) {
    luaL_checkany(L, 1);
    lua_settop(L, 1);
    if (luaL_getmetafield(L, 1, "__pairs") != LUA_TNIL) {
        lua_pushvalue(L, 1);
        lua_callk(L, 1, 3, 0, return_three);
        return 3;
    }
    luaL_checktype(L, 1, LUA_TTABLE);
    lua_Integer count;
    if (push_keys(L, &count) && count > 1) push_sorted(L, count);
    lua_pushvalue(L, 1);
    lua_pushinteger(L, 0);
    lua_pushcclosure(L, next_in_order, 3);
    lua_pushvalue(L, 1);
    lua_pushnil(L);
    return 3;
}
