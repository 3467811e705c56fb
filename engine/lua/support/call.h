/* Reading a Lua call's arguments. Whatever is wrong raises an error that names the function and
 * the argument, at the line of the script that made the call.
 *
 * Reading can run Lua (a metamethod, a finaliser), and so can anything that allocates. So a
 * binding reads all of its arguments first, and fetches pointers into the core last. */
#pragma once

#include <lauxlib.h>
#include <lua.h>

#include "math/box.h"

typedef struct {
    lua_State *L;
    const char *name; /* As the user writes it: "world:fire". */
} Call;

/* The format is printf's. */
_Noreturn void call_fail(Call call, const char *format, ...) __attribute__((format(printf, 2, 3)));
_Noreturn void call_fail_type(Call call, int index, const char *what, const char *expected);

/* Pushes " (did you mean 'x'?)", or an empty string if none of `known` is near the word. */
const char *push_hint(lua_State *L, const char *word, const char *const known[]);

/* Refuses the word at `index` as an unknown `what`, with a hint. For an "option" it also says where
 * else that name is taken. */
_Noreturn void call_fail_unknown(Call call, int index, const char *what, const char *const known[]);

/* `what` names the argument or field. Lists of words end in NULL. No type is coerced. */
double check_number(Call call, int index, const char *what); /* Finite. */
double check_range(Call call, int index, const char *what, double min, double max);
lua_Integer check_integer(Call call, int index, const char *what, lua_Integer min, lua_Integer max);
bool check_boolean(Call call, int index, const char *what);
const char *check_string(Call call, int index, const char *what);
int check_choice(Call call, int index, const char *what, const char *const choices[]);
void check_type(Call call, int index, const char *what, int lua_type_tag);

/* A vec3, {1, 2, 3} or {x=, y=, z=}, within COORDINATE_LIMIT. */
Vec3 check_vec3(Call call, int index, const char *what);

/* The corners at `index` and the one after it, of which the first is nowhere above the second. */
Box check_box(Call call, int index);

/* A table of options, which may be absent. */
typedef struct {
    Call call;
    int index; /* 0 when absent. */
} Options;

Options check_options(Call call, int index, const char *const keys[]);

/* Pushes the option and returns true, or pushes nothing if it is not set. */
bool option_push(Options options, const char *key);

double option_range(Options options, const char *key, double fallback, double min, double max);
lua_Integer option_integer(Options options, const char *key, lua_Integer fallback, lua_Integer min,
                           lua_Integer max);
bool option_boolean(Options options, const char *key, bool fallback);
int option_choice(Options options, const char *key, int fallback, const char *const choices[]);
Vec3 option_vec3(Options options, const char *key, Vec3 fallback);
Vec3 require_vec3(Options options, const char *key);

/* The string stays on the stack, which keeps it alive. */
const char *option_string(Options options, const char *key, const char *fallback);
