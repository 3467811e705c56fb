/* What a run needs of Lua itself: native.watchdog(seconds), which stops a script that loops for
 * ever; native.new_math(), a math library with a random generator of its own; and native.pairs. */
#include <lualib.h>
#include <string.h>

#include "lua/host/host.h"
#include "lua/module.h"
#include "lua/scripts.h"
#include "lua/support/call.h"
#include "lua/support/order.h"
#include "os/machine.h"
#include "os/program.h"

enum { INSTRUCTIONS_BETWEEN_LOOKS = 2000 };

/* One long call into C, such as loading a large map, is no sign of a loop, and counts only so much.
 */
#define LONGEST_GAP_SECONDS 0.25

/* How long a script without a limit may go on after an interruption. */
#define GRACE_SECONDS 2

typedef struct {
    double limit, spent, last_look; /* `limit` is 0 while nothing is watched. */
} Watch;

static const char WATCH_KEY;

static Watch *watch_of(lua_State *L) {
    lua_rawgetp(L, LUA_REGISTRYINDEX, &WATCH_KEY);
    Watch *watch = lua_touserdata(L, -1);
    lua_pop(L, 1);
    return watch;
}

/* Coroutines inherit this hook, and keep it. Once the time is up it raises at each instruction of
 * a user's code, so no pcall can swallow it. Carom's own scripts must clean up, and get a second
 * more each time. */
void watchdog_look(lua_State *L, lua_Debug *frame) {
    Watch *watch = watch_of(L);
    if (isinf(watch->limit) && program_is_interrupted()) watch->limit = GRACE_SECONDS;
    double now = clock_seconds();
    watch->spent += lesser(now - watch->last_look, LONGEST_GAP_SECONDS);
    watch->last_look = now;
    bool overdue = watch->limit > 0 && watch->spent > watch->limit;
    lua_sethook(L, watchdog_look, LUA_MASKCOUNT, overdue ? 1 : INSTRUCTIONS_BETWEEN_LOOKS);
    if (!overdue) return;
    lua_getinfo(L, "Sl", frame);
    bool ours = !strncmp(frame->source, EMBEDDED_CHUNK_PREFIX, strlen(EMBEDDED_CHUNK_PREFIX));
    if (ours && watch->spent < watch->limit + 1) return;
    if (ours) watch->spent = watch->limit;
    lua_pushfstring(L, ours ? "" : "%s:%d: ", frame->short_src, frame->currentline);
    lua_pushfstring(L, "stopped after %d seconds: is this an endless loop?", (int)watch->limit);
    lua_concat(L, 2);
    lua_error(L);
}

/* Without an argument it stops watching. An infinite limit costs the script nothing: the hook is
 * then set only by an interruption. */
static int set_watchdog(lua_State *L) {
    double limit = luaL_optnumber(L, 1, 0);
    *watch_of(L) = (Watch){limit > 1e6 ? INFINITY : limit, 0, clock_seconds()};
    bool looks = limit > 0 && (limit <= 1e6 || program_is_interrupted());
    lua_sethook(L, watchdog_look, looks ? LUA_MASKCOUNT : 0, INSTRUCTIONS_BETWEEN_LOOKS);
    return 0;
}

void open_isolation(lua_State *L) {
    static const luaL_Reg functions[] = {{"watchdog", set_watchdog},
                                         {"new_math", luaopen_math},
                                         {"pairs", ordered_pairs},
                                         {NULL, NULL}};
    *(Watch *)lua_newuserdatauv(L, sizeof(Watch), 0) = (Watch){0};
    lua_rawsetp(L, LUA_REGISTRYINDEX, &WATCH_KEY);
    luaL_setfuncs(L, functions, 0);
    add_heap(L);
}
