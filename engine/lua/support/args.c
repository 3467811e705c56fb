/* The checks of call.h for functions written in Lua, so that both halves refuse bad input in the
 * same words. Each takes the function's name first (see scripts/carom/args.lua). */
#include "base/spelling.h"
#include "lua/geometry/vec3.h"
#include "lua/module.h"

static Call named_call(lua_State *L) {
    return (Call){L, luaL_checkstring(L, 1)};
}

/* The list of strings at `index`, in memory that the stack keeps alive. */
static const char *const *to_words(lua_State *L, int index) {
    luaL_checktype(L, index, LUA_TTABLE);
    size_t count = lua_rawlen(L, index);
    const char **words = lua_newuserdatauv(L, (count + 1) * sizeof *words, 0);
    for (size_t i = 0; i < count; i++) {
        luaL_argexpected(L, lua_rawgeti(L, index, (lua_Integer)i + 1) == LUA_TSTRING, index,
                         "words");
        words[i] = lua_tostring(L, -1);
        lua_pop(L, 1);
    }
    words[count] = NULL;
    return words;
}

static int return_checked_value(lua_State *L) {
    lua_settop(L, 3);
    return 1;
}

static int fail_call(lua_State *L) {
    call_fail(named_call(L), "%s", luaL_checkstring(L, 2));
}

static int number(lua_State *L) {
    check_range(named_call(L), 3, luaL_checkstring(L, 2), luaL_optnumber(L, 4, -INFINITY),
                luaL_optnumber(L, 5, INFINITY));
    return return_checked_value(L);
}

static int integer(lua_State *L) {
    lua_pushinteger(L, check_integer(named_call(L), 3, luaL_checkstring(L, 2),
                                     luaL_optinteger(L, 4, LUA_MININTEGER),
                                     luaL_optinteger(L, 5, LUA_MAXINTEGER)));
    return 1;
}

static int vector(lua_State *L) {
    push_vec3(L, check_vec3(named_call(L), 3, luaL_checkstring(L, 2)));
    return 1;
}

static int choice(lua_State *L) {
    check_choice(named_call(L), 3, luaL_checkstring(L, 2), to_words(L, 4));
    return return_checked_value(L);
}

static int options(lua_State *L) {
    Options checked = check_options(named_call(L), 2, to_words(L, 3));
    if (checked.index)
        lua_pushvalue(L, checked.index);
    else
        lua_newtable(L);
    return 1;
}

static int nearest(lua_State *L) {
    lua_pushstring(L, nearest_word(luaL_checkstring(L, 1), to_words(L, 2)));
    return 1;
}

static int hint(lua_State *L) {
    push_hint(L, luaL_checkstring(L, 1), to_words(L, 2));
    return 1;
}

void open_args(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"fail", fail_call},  {"number", number}, {"integer", integer},
        {"vec3", vector},     {"choice", choice}, {"options", options},
        {"nearest", nearest}, {"hint", hint},     {NULL, NULL},
    };
    luaL_newlib(L, functions);
    lua_setfield(L, -2, "args");
}
