#include "lua/support/call.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/spelling.h"
#include "lua/geometry/vec3.h"
#include "lua/scripts.h"

/* The nearest caller that is neither C nor one of Carom's own scripts. */
static int level_of_user_script(lua_State *L) {
    lua_Debug frame;
    for (int level = 1; lua_getstack(L, level, &frame); level++) {
        lua_getinfo(L, "Sl", &frame);
        bool embedded =
            !strncmp(frame.source, EMBEDDED_CHUNK_PREFIX, strlen(EMBEDDED_CHUNK_PREFIX));
        if (frame.currentline > 0 && !embedded) return level;
    }
    return 0;
}

void call_fail(Call call, const char *format, ...) {
    char message[1024];
    va_list values;
    va_start(values, format);
    vsnprintf(message, sizeof message, format, values);
    va_end(values);
    luaL_where(call.L, level_of_user_script(call.L));
    lua_pushfstring(call.L, "%s: %s", call.name, message);
    lua_concat(call.L, 2);
    lua_error(call.L);
    abort(); /* lua_error does not return, but is not declared so. */
}

void call_fail_type(Call call, int index, const char *what, const char *expected) {
    lua_State *L = call.L;
    const char *found = lua_isnone(L, index) ? "nil" : luaL_typename(L, index);
    if (luaL_getmetafield(L, index, "__name") == LUA_TSTRING) found = lua_tostring(L, -1);
    call_fail(call, "'%s' must be %s, not %s", what, expected, found);
}

const char *push_hint(lua_State *L, const char *word, const char *const known[]) {
    const char *nearest = nearest_word(word, known);
    return lua_pushfstring(L, nearest ? " (did you mean '%s'?)" : "", nearest);
}

static int ask_where_name_belongs(lua_State *L) {
    lua_getglobal(L, "require");
    lua_pushliteral(L, "carom.misplaced");
    lua_call(L, 1, 1);
    lua_pushvalue(L, 1);
    lua_call(L, 1, 1);
    return 1;
}

/* A remark for the end of a message, or an empty string. */
static const char *push_home_of(lua_State *L, const char *word) {
    lua_pushcfunction(L, ask_where_name_belongs);
    lua_pushstring(L, word);
    return lua_pcall(L, 1, 1, 0) == LUA_OK && lua_isstring(L, -1) ? lua_tostring(L, -1) : "";
}

void call_fail_unknown(Call call, int index, const char *what, const char *const known[]) {
    luaL_checkstack(call.L, LUA_MINSTACK, what);
    const char *word = luaL_tolstring(call.L, index, NULL);
    const char *hint = push_hint(call.L, word, known);
    const char *home = strcmp(what, "option") ? "" : push_home_of(call.L, word);
    call_fail(call, "unknown %s '%.80s'%s%s", what, word, hint, home);
}

void check_type(Call call, int index, const char *what, int lua_type_tag) {
    if (lua_type(call.L, index) == lua_type_tag) return;
    char expected[32];
    snprintf(expected, sizeof expected, "a %s", lua_typename(call.L, lua_type_tag));
    call_fail_type(call, index, what, expected);
}

static const char *name_of_non_finite(double value) {
    return isnan(value) ? "NaN" : "infinity";
}

double check_number(Call call, int index, const char *what) {
    check_type(call, index, what, LUA_TNUMBER);
    double value = lua_tonumber(call.L, index);
    if (!isfinite(value))
        call_fail(call, "'%s' must be finite, not %s", what, name_of_non_finite(value));
    return value;
}

double check_range(Call call, int index, const char *what, double min, double max) {
    double value = check_number(call, index, what);
    if (value < min) call_fail(call, "'%s' must be at least %.12g, not %.12g", what, min, value);
    if (value > max) call_fail(call, "'%s' must be at most %.12g, not %.12g", what, max, value);
    return value;
}

lua_Integer check_integer(Call call, int index, const char *what, lua_Integer min,
                          lua_Integer max) {
    double value = check_range(call, index, what, (double)min, (double)max);
    int is_whole;
    lua_Integer whole = lua_tointegerx(call.L, index, &is_whole);
    if (!is_whole) call_fail(call, "'%s' must be a whole number, not %.12g", what, value);
    return whole;
}

bool check_boolean(Call call, int index, const char *what) {
    check_type(call, index, what, LUA_TBOOLEAN);
    return lua_toboolean(call.L, index);
}

const char *check_string(Call call, int index, const char *what) {
    check_type(call, index, what, LUA_TSTRING);
    size_t length;
    const char *text = lua_tolstring(call.L, index, &length);
    if (strlen(text) != length) call_fail(call, "'%s' must not hold a zero byte", what);
    return text;
}

int check_choice(Call call, int index, const char *what, const char *const choices[]) {
    const char *word = check_string(call, index, what);
    for (int i = 0; choices[i]; i++)
        if (!strcmp(word, choices[i])) return i;
    call_fail_unknown(call, index, what, choices);
}

static Vec3 vec3_from_table(Call call, int index, const char *what) {
    static const char *const names[] = {"x", "y", "z"};
    lua_State *L = call.L;
    if (!lua_istable(L, index)) call_fail_type(call, index, what, "a vector");
    index = lua_absindex(L, index);
    lua_Unsigned length = lua_rawlen(L, index);
    Vec3 v;
    for (int axis = 0; axis < 3; axis++) {
        int type = length ? lua_rawgeti(L, index, axis + 1) : lua_getfield(L, index, names[axis]);
        if (type != LUA_TNUMBER || length > 3)
            call_fail(call, "'%s' must be a vector: three numbers, as {1, 2, 3} or {x=, y=, z=}",
                      what);
        v.axis[axis] = lua_tonumber(L, -1);
        lua_pop(L, 1);
    }
    return v;
}

static _Noreturn void fail_beyond_limit(Call call, Vec3 v, const char *what) {
    for (int axis = 0; axis < 3; axis++)
        if (!isfinite(v.axis[axis]))
            call_fail(call, "'%s' must be finite, but holds %s", what,
                      name_of_non_finite(v.axis[axis]));
    call_fail(call, "'%s' must lie within %g of zero", what, COORDINATE_LIMIT);
}

Vec3 check_vec3(Call call, int index, const char *what) {
    const Vec3 *object = test_object(call.L, index, &VEC3_TYPE);
    Vec3 v = object ? *object : vec3_from_table(call, index, what);
    if (!vec3_within_limit(v)) fail_beyond_limit(call, v, what);
    return v;
}

Box check_box(Call call, int index) {
    index = lua_absindex(call.L, index);
    Box box;
    box.min = check_vec3(call, index, "min");
    box.max = check_vec3(call, index + 1, "max");
    if (!vec3_equal(box.min, vec3_min(box.min, box.max)))
        call_fail(call, "'min' must not exceed 'max' on any axis");
    return box;
}

Options check_options(Call call, int index, const char *const keys[]) {
    lua_State *L = call.L;
    if (lua_isnoneornil(L, index)) return (Options){call, 0};
    index = lua_absindex(L, index);
    check_type(call, index, "options", LUA_TTABLE);
    for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1)) {
        if (lua_type(L, -2) != LUA_TSTRING) call_fail_unknown(call, -2, "option", keys);
        check_choice(call, -2, "option", keys);
    }
    return (Options){call, index};
}

bool option_push(Options options, const char *key) {
    if (!options.index) return false;
    luaL_checkstack(options.call.L, LUA_MINSTACK, key);
    if (lua_getfield(options.call.L, options.index, key) != LUA_TNIL) return true;
    lua_pop(options.call.L, 1);
    return false;
}

double option_range(Options options, const char *key, double fallback, double min, double max) {
    if (!option_push(options, key)) return fallback;
    double value = check_range(options.call, -1, key, min, max);
    lua_pop(options.call.L, 1);
    return value;
}

lua_Integer option_integer(Options options, const char *key, lua_Integer fallback, lua_Integer min,
                           lua_Integer max) {
    if (!option_push(options, key)) return fallback;
    lua_Integer value = check_integer(options.call, -1, key, min, max);
    lua_pop(options.call.L, 1);
    return value;
}

bool option_boolean(Options options, const char *key, bool fallback) {
    if (!option_push(options, key)) return fallback;
    bool value = check_boolean(options.call, -1, key);
    lua_pop(options.call.L, 1);
    return value;
}

int option_choice(Options options, const char *key, int fallback, const char *const choices[]) {
    if (!option_push(options, key)) return fallback;
    int value = check_choice(options.call, -1, key, choices);
    lua_pop(options.call.L, 1);
    return value;
}

Vec3 option_vec3(Options options, const char *key, Vec3 fallback) {
    if (!option_push(options, key)) return fallback;
    Vec3 value = check_vec3(options.call, -1, key);
    lua_pop(options.call.L, 1);
    return value;
}

Vec3 require_vec3(Options options, const char *key) {
    Vec3 value = option_vec3(options, key, vec3_splat(NAN));
    if (isnan(value.x)) call_fail(options.call, "'%s' is missing", key);
    return value;
}

const char *option_string(Options options, const char *key, const char *fallback) {
    return option_push(options, key) ? check_string(options.call, -1, key) : fallback;
}
