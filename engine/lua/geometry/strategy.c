#include "lua/geometry/strategy.h"

#include "index/strategy.h"
#include "lua/geometry/index.h"
#include "lua/geometry/vec3.h"

/* The user values of the StrategyCalls. OBJECTS maps an Index to its object, weakly, so that a
 * strategy which refers to its own index can be collected. */
enum { WAITING_ERROR = 1, OBJECTS };

static const char CALLS_KEY;

static StrategyCalls *push_calls(lua_State *L) {
    if (lua_rawgetp(L, LUA_REGISTRYINDEX, &CALLS_KEY) != LUA_TNIL) return lua_touserdata(L, -1);
    lua_pop(L, 1);
    StrategyCalls *calls = lua_newuserdatauv(L, sizeof *calls, OBJECTS);
    *calls = (StrategyCalls){0};
    lua_newtable(L);
    lua_newtable(L);
    lua_pushliteral(L, "v");
    lua_setfield(L, -2, "__mode");
    lua_setmetatable(L, -2);
    lua_setiuservalue(L, -2, OBJECTS);
    lua_pushvalue(L, -1);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &CALLS_KEY);
    return calls;
}

StrategyCalls *strategy_calls(lua_State *L) {
    StrategyCalls *calls = push_calls(L);
    lua_pop(L, 1);
    return calls;
}

bool strategy_is_running(lua_State *L) {
    return strategy_calls(L)->running > 0;
}

void raise_strategy_error(lua_State *L) {
    if (!strategy_calls(L)->failed) return;
    push_calls(L)->failed = false;
    lua_getiuservalue(L, -1, WAITING_ERROR);
    lua_pushnil(L);
    lua_setiuservalue(L, -3, WAITING_ERROR);
    lua_error(L);
}

static void try_candidates(Call call, int list, const Mesh *mesh, Search *search) {
    lua_State *L = call.L;
    if (!lua_istable(L, list))
        call_fail(call, "'candidates' must return a list of triangle numbers, not %s",
                  luaL_typename(L, list));
    lua_Integer count = (lua_Integer)lua_rawlen(L, list), last = (lua_Integer)mesh->faces.count;
    for (lua_Integer i = 1; i <= count && search->limit >= 0; i++) {
        lua_Integer number = lua_rawgeti(L, list, i) == LUA_TNUMBER ? lua_tointeger(L, -1) : 0;
        if (number < 1 || number > last)
            call_fail(call, "'candidates' returned %.40s, but the mesh's triangles are 1 to %lld",
                      luaL_tolstring(L, -1, NULL), (long long)last);
        lua_pop(L, 1);
        search_try(search, mesh, (uint32_t)number - 1);
    }
}

/* Takes the Index and the Search. Nothing of the core is on the C stack when this raises. */
static int ask_script(lua_State *L) {
    enum { OBJECT = 5, TRIANGLES, CELLS };
    Call call = {L, "carom.index.custom"};
    const Index *index = lua_touserdata(L, 1);
    Search *search = lua_touserdata(L, 2);
    push_calls(L);
    lua_getiuservalue(L, -1, OBJECTS);
    if (lua_rawgetp(L, -1, index) == LUA_TNIL) call_fail(call, "the index has been collected");

    Box box = search_bounds(search);
    lua_getiuservalue(L, OBJECT, INDEX_CANDIDATES);
    push_vec3(L, box.min);
    push_vec3(L, box.max);
    if (!search->is_overlap) {
        push_vec3(L, search->from);
        push_vec3(L, search->to);
    }
    lua_call(L, search->is_overlap ? 2 : 4, 2);
    try_candidates(call, TRIANGLES, index->mesh, search);
    if (lua_istable(L, CELLS)) search->tally->cells_visited += lua_rawlen(L, CELLS);
    if (search->trace) lua_setiuservalue(L, OBJECT, INDEX_VISITED_CELLS);
    return 0;
}

/* Takes the error off the stack. The first is the one to report. */
static void keep_error(lua_State *L, StrategyCalls *calls) {
    push_calls(L);
    lua_insert(L, -2);
    lua_setiuservalue(L, -2, WAITING_ERROR);
    lua_pop(L, 1);
    calls->failed = true;
}

static bool ask_protected(lua_State *L, const Index *index, Search *search) {
    if (!lua_checkstack(L, 4)) return false;
    StrategyCalls *calls = strategy_calls(L);
    if (calls->failed) return false;
    lua_pushcfunction(L, ask_script);
    lua_pushlightuserdata(L, (void *)index);
    lua_pushlightuserdata(L, search);
    calls->running++;
    bool answered = lua_pcall(L, 2, 0, 0) == LUA_OK;
    calls->running--;
    if (!answered) keep_error(L, calls);
    return answered;
}

static void walk(const Index *index, Search *search) {
    if (!ask_protected(index->data, index, search)) BRUTE_STRATEGY.walk(index, search);
}

/* `data` is the state's main thread, which outlives any coroutine that might ask. */
static const Strategy SCRIPT_STRATEGY = {.walk = walk, .calling_thread_only = true};

Index *new_script_index(lua_State *L, Mesh *mesh, Error *error) {
    Index **slot = test_object(L, -1, &INDEX_TYPE);
    *slot = index_new(&SCRIPT_STRATEGY, mesh, &(IndexOptions){0}, error);
    if (!*slot) return NULL;
    lua_rawgeti(L, LUA_REGISTRYINDEX, LUA_RIDX_MAINTHREAD);
    (*slot)->data = lua_tothread(L, -1);
    push_calls(L);
    lua_getiuservalue(L, -1, OBJECTS);
    lua_pushvalue(L, -4);
    lua_rawsetp(L, -2, *slot);
    lua_pop(L, 3);
    return *slot;
}
