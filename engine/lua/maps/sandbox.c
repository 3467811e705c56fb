/* native.run_sandboxed: runs an untrusted Lua file in a state of its own, under limits, and copies
 * out the data that it returns. What it may call is set in scripts/carom/maps/environment.lua. */
#include <lualib.h>
#include <time.h>

#include "import/encoding.h"
#include "import/names.h"
#include "lua/module.h"
#include "lua/scripts.h"
#include "lua/support/object.h"
#include "math/elementary.h"

enum {
    FILE_SIZE_LIMIT = 16 << 20,
    MEMORY_LIMIT = 64 << 20,
    INSTRUCTION_LIMIT = 50000000,
    SECONDS_LIMIT = 3, /* Of processor time: one instruction can copy or compare megabytes. */
    INSTRUCTIONS_PER_CHECK = 100,
    DEPTH_LIMIT = 32,
};

typedef struct {
    lua_State *inner;
    Bytes text;
    size_t bytes_held, bytes_copied;
    long instructions;
    clock_t started;
    Error error;
} Sandbox;

static void close_sandbox(void *object) {
    Sandbox *sandbox = object;
    if (sandbox->inner) lua_close(sandbox->inner);
    sandbox->inner = NULL;
    ARRAY_FREE(&sandbox->text);
}

static const ObjectType SANDBOX_TYPE = {
    .name = "sandbox", .size = sizeof(Sandbox), .destroy = close_sandbox};

static void *allocate(void *context, void *block, size_t old_size, size_t size) {
    Sandbox *sandbox = context;
    size_t others = sandbox->bytes_held - (block ? old_size : 0);
    if (size > MEMORY_LIMIT - others) return NULL;
    if (size == 0) free(block);
    block = size ? realloc(block, size) : NULL;
    if (block || size == 0) sandbox->bytes_held = others + size;
    return block;
}

static Sandbox *sandbox_of(lua_State *inner) {
    void *sandbox;
    lua_getallocf(inner, &sandbox);
    return sandbox;
}

static bool is_late(const Sandbox *sandbox) {
    return clock() - sandbox->started > SECONDS_LIMIT * CLOCKS_PER_SEC;
}

static int raise_late(lua_State *inner) {
    lua_pushfstring(inner, "passed the time limit of %d s", SECONDS_LIMIT);
    return lua_error(inner);
}

static void check_limits(lua_State *inner, lua_Debug *frame) {
    (void)frame;
    Sandbox *sandbox = sandbox_of(inner);
    sandbox->instructions += INSTRUCTIONS_PER_CHECK;
    if (is_late(sandbox)) raise_late(inner);
    if (sandbox->instructions <= INSTRUCTION_LIMIT) return;
    lua_pushfstring(inner, "passed the limit of %d instructions: does it loop for ever?",
                    INSTRUCTION_LIMIT);
    lua_error(inner);
}

static int sine(lua_State *inner) {
    lua_pushnumber(inner, sin_deg(luaL_checknumber(inner, 1)));
    return 1;
}

static int cosine(lua_State *inner) {
    lua_pushnumber(inner, cos_deg(luaL_checknumber(inner, 1)));
    return 1;
}

static int arc_tangent(lua_State *inner) {
    lua_pushnumber(inner, atan2_deg(luaL_checknumber(inner, 1), luaL_checknumber(inner, 2)));
    return 1;
}

static void push_environment(lua_State *inner) {
    static const luaL_Reg libraries[] = {{LUA_GNAME, luaopen_base},
                                         {LUA_MATHLIBNAME, luaopen_math},
                                         {LUA_STRLIBNAME, luaopen_string},
                                         {LUA_TABLIBNAME, luaopen_table}};
    static const luaL_Reg elementary[] = {
        {"sin_deg", sine}, {"cos_deg", cosine}, {"atan2_deg", arc_tangent}, {NULL, NULL}};
    for (size_t i = 0; i < COUNT_OF(libraries); i++) {
        luaL_requiref(inner, libraries[i].name, libraries[i].func, true);
        lua_pop(inner, 1);
    }
    const Script *script = embedded_scripts;
    while (strcmp(script->module, "carom.maps.environment") != 0) script++;
    if (luaL_loadbufferx(inner, (const char *)script->text, script->size, script->chunk_name, "t"))
        lua_error(inner);
    lua_call(inner, 0, 1);
    luaL_newlib(inner, elementary);
    lua_call(inner, 1, 1);
}

/* Lua shortens long chunk names, so the file runs under none, and the caller adds its path. */
#define CHUNK_NAME "="

/* Compiling takes quadratic time on some texts, so it is fed a little at a time, and watched. */
static const char *next_piece(lua_State *inner, void *unread, size_t *size) {
    enum { PIECE_SIZE = 1024 };
    if (is_late(sandbox_of(inner))) raise_late(inner);
    Slice *rest = unread;
    *size = rest->length < PIECE_SIZE ? rest->length : PIECE_SIZE;
    *rest = slice_after(*rest, *size);
    return rest->start - *size;
}

static int run_file(lua_State *inner) {
    Slice unread = bytes_slice(&sandbox_of(inner)->text);
    push_environment(inner);
    if (lua_load(inner, next_piece, &unread, CHUNK_NAME, "t")) lua_error(inner);
    lua_insert(inner, -2);
    lua_setupvalue(inner, -2, 1);
    lua_sethook(inner, check_limits, LUA_MASKCOUNT, INSTRUCTIONS_PER_CHECK);
    lua_call(inner, 0, 1);
    return 1;
}

/* Makes the message begin ":LINE: ", for the innermost line of the file itself. */
static int add_line(lua_State *inner) {
    const char *message = lua_isstring(inner, 1) ? lua_tostring(inner, 1) : "an error with no text";
    const char *after_place = strstr(message, ": ");
    if (after_place && slice_starts_with(slice_of(message), "carom")) message = after_place + 2;
    lua_Debug frame;
    for (int level = 0; *message != ':' && lua_getstack(inner, level, &frame); level++) {
        lua_getinfo(inner, "Sl", &frame);
        if (!strcmp(frame.source, CHUNK_NAME))
            message = lua_pushfstring(inner, ":%d: %s", frame.currentline, message);
    }
    lua_pushstring(inner, message);
    return 1;
}

static bool fail_memory_limit(Sandbox *sandbox) {
    return fail(&sandbox->error, "passed the memory limit of %d MB", MEMORY_LIMIT >> 20);
}

static bool run(Sandbox *sandbox) {
    sandbox->started = clock();
    lua_State *inner = sandbox->inner = lua_newstate(allocate, sandbox);
    if (!inner) return fail_memory(&sandbox->error);
    lua_pushcfunction(inner, add_line);
    lua_pushcfunction(inner, run_file);
    int status = lua_pcall(inner, 0, 1, 1);
    if (status == LUA_ERRMEM) return fail_memory_limit(sandbox);
    return status == LUA_OK || fail(&sandbox->error, "%s", lua_tostring(inner, -1));
}

static bool copy_value(lua_State *L, Sandbox *sandbox, int index, int depth);

static bool copy_table(lua_State *L, Sandbox *sandbox, int index, int depth) {
    lua_State *inner = sandbox->inner;
    if (depth == DEPTH_LIMIT)
        return fail(&sandbox->error,
                    "its tables hold themselves, or nest deeper than the limit of %d", DEPTH_LIMIT);
    if (!lua_checkstack(inner, 2) || !lua_checkstack(L, 3)) return fail_memory_limit(sandbox);
    lua_newtable(L);
    for (lua_pushnil(inner); lua_next(inner, index); lua_pop(inner, 1)) {
        int value = lua_gettop(inner);
        if (!copy_value(L, sandbox, value - 1, depth + 1) ||
            !copy_value(L, sandbox, value, depth + 1))
            return false;
        lua_rawset(L, -3);
    }
    return true;
}

/* A table or string that is mentioned many times is copied as often, so the copy has a limit too.
 */
static bool copy_value(lua_State *L, Sandbox *sandbox, int index, int depth) {
    enum { BYTES_PER_VALUE = 16, BYTES_PER_TABLE = 64 };
    lua_State *inner = sandbox->inner;
    int type = lua_type(inner, index);
    size_t length = type == LUA_TSTRING ? lua_rawlen(inner, index) : 0;
    sandbox->bytes_copied += length + (type == LUA_TTABLE ? BYTES_PER_TABLE : BYTES_PER_VALUE);
    if (sandbox->bytes_copied > MEMORY_LIMIT) return fail_memory_limit(sandbox);
    if (type == LUA_TTABLE) return copy_table(L, sandbox, index, depth);
    if (type == LUA_TSTRING) {
        char *text = (char *)lua_tostring(inner, index);
        luaL_Buffer buffer;
        make_printable(memcpy(luaL_buffinitsize(L, &buffer, length + 1), text, length + 1));
        luaL_pushresultsize(&buffer, strlen(text));
    } else if (lua_isinteger(inner, index))
        lua_pushinteger(L, lua_tointeger(inner, index));
    else if (type == LUA_TNUMBER)
        lua_pushnumber(L, lua_tonumber(inner, index));
    else if (type == LUA_TBOOLEAN)
        lua_pushboolean(L, lua_toboolean(inner, index));
    else
        return fail(&sandbox->error, "it must return data, but that holds a function");
    return true;
}

static bool copy_result(lua_State *L, Sandbox *sandbox) {
    if (lua_istable(sandbox->inner, -1))
        return copy_value(L, sandbox, lua_gettop(sandbox->inner), 0);
    return fail(&sandbox->error, "it must return a table, not %s",
                luaL_typename(sandbox->inner, -1));
}

/* Returns the data; or nil, a message without the path, and whether the file could be read. */
static int run_sandboxed(lua_State *L) {
    const char *path = luaL_checkstring(L, 1);
    Sandbox *sandbox = push_object(L, &SANDBOX_TYPE);
    bool was_read = bytes_read_file(&sandbox->text, path, FILE_SIZE_LIMIT, &sandbox->error) &&
                    convert_to_utf8(&sandbox->text, &sandbox->error) &&
                    (sandbox->text.count || fail(&sandbox->error, "the file is empty"));
    bool done = was_read && run(sandbox) && copy_result(L, sandbox);
    close_sandbox(sandbox);
    if (done) return 1;
    lua_settop(L, 2);
    make_printable(sandbox->error.message);
    lua_pushnil(L);
    lua_pushstring(L, sandbox->error.message);
    lua_pushboolean(L, was_read);
    return 3;
}

void open_sandbox(lua_State *L) {
    define_object_type(L, &SANDBOX_TYPE);
    lua_pushcfunction(L, run_sandboxed);
    lua_setfield(L, -2, "run_sandboxed");
}
