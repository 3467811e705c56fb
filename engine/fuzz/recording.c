/* A recording that is accepted must come out the same when it is written and read again. The
 * reader is Lua, so a hook tells libFuzzer which of its lines followed which. */
#include <lauxlib.h>
#include <lualib.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#include "lua/module.h"

static const char CHECK[] =
    "local recording = require 'carom.scenario.recording'\n"
    "return function(content)\n"
    "  local journal, problem = recording.decode(content, 'fuzz')\n"
    "  if not journal then return assert(problem:find('^fuzz:%d+: '), problem) end\n"
    "  local written = recording.encode(journal)\n"
    "  assert(recording.encode(assert(recording.decode(written, 'again'))) == written)\n"
    "end";

__attribute__((section("__libfuzzer_extra_counters"))) static uint8_t line_pairs[1 << 14];
static lua_State *L;

static void count_line(lua_State *state, lua_Debug *frame) {
    static unsigned last;
    (void)state;
    line_pairs[(last * 257 + (unsigned)frame->currentline) % sizeof line_pairs]++;
    last = (unsigned)frame->currentline;
}

static void require_success(int status) {
    if (status == LUA_OK) return;
    fprintf(stderr, "%s\n", lua_tostring(L, -1));
    abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (!L) {
        L = luaL_newstate();
        luaL_openlibs(L);
        preload_carom(L);
        require_success(luaL_dostring(L, CHECK));
        lua_sethook(L, count_line, LUA_MASKLINE, 0);
    }
    lua_pushvalue(L, -1);
    lua_pushlstring(L, (const char *)data, size);
    require_success(lua_pcall(L, 1, 0, 0));
    return 0;
}
