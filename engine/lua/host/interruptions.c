/* Ctrl-C, a request to end, a closed terminal and a closed pipe, put off until a run has written
 * its outputs. scripts/carom/system.lua describes each function. */
#include <lauxlib.h>
#include <signal.h>
#include <stdio.h>
#include <time.h>

#include "base/array.h"
#include "lua/host/host.h"

/* A closing terminal and `timeout` both signal twice in a row, which is not impatience. */
enum { PATIENCE_SECONDS = 3 };

static volatile sig_atomic_t caught;
static volatile time_t caught_at;
static lua_State *volatile running;

static void obey(int number) {
    signal(number, SIG_DFL);
    raise(number);
}

/* Setting a hook is the one thing that Lua allows a signal handler to do. */
static void note_signal(int number) {
    if (!caught) {
        caught = number;
        caught_at = time(NULL);
        if (running) lua_sethook(running, watchdog_look, LUA_MASKCOUNT, 1);
    } else if ((number == SIGINT || number == SIGTERM) &&
               time(NULL) - caught_at > PATIENCE_SECONDS) {
        obey(number);
    }
}

bool is_interrupted(void) {
    return caught != 0;
}

static int forget_state(lua_State *L) {
    (void)L;
    running = NULL;
    return 0;
}

/* Until the state is closed, which runs the finaliser that is left in its registry here. */
static void remember_state(lua_State *L) {
    lua_newtable(L);
    lua_newtable(L);
    lua_pushcfunction(L, forget_state);
    lua_setfield(L, -2, "__gc");
    lua_setmetatable(L, -2);
    luaL_ref(L, LUA_REGISTRYINDEX);
    lua_rawgeti(L, LUA_REGISTRYINDEX, LUA_RIDX_MAINTHREAD);
    running = lua_tothread(L, -1);
}

/* A signal that is being ignored, as under nohup, stays so. */
static int catch_interruptions(lua_State *L) {
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE};
    remember_state(L);
    struct sigaction old, action = {.sa_handler = note_signal, .sa_flags = SA_RESTART};
    sigfillset(&action.sa_mask);
    for (size_t i = 0; i < COUNT_OF(signals); i++)
        if (!sigaction(signals[i], NULL, &old) && old.sa_handler != SIG_IGN)
            sigaction(signals[i], &action, NULL);
    return 0;
}

static int report_interruption(lua_State *L) {
    lua_pushboolean(L, is_interrupted());
    return 1;
}

static int obey_interruption(lua_State *L) {
    (void)L;
    fflush(NULL);
    if (caught) obey(caught);
    return 0;
}

void add_interruptions(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"catch_interruptions", catch_interruptions},
        {"is_interrupted", report_interruption},
        {"obey_interruption", obey_interruption},
        {NULL, NULL},
    };
    luaL_setfuncs(L, functions, 0);
}
