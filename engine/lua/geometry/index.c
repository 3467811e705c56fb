/* Making an index, and looking inside one. */
#include "lua/geometry/index.h"

#include "index/strategies.h"
#include "index/strategy.h"
#include "lua/geometry/hit.h"
#include "lua/geometry/mesh.h"
#include "lua/geometry/strategy.h"
#include "lua/module.h"
#include "lua/support/fields.h"
#include "lua/support/scratch.h"

Index *check_index(Call call, int index, const char *what) {
    Index **slot = check_object(call, index, what, &INDEX_TYPE);
    return *slot;
}

void set_tally_fields(lua_State *L, Tally tally) {
    set_integer(L, "queries", (lua_Integer)tally.queries);
    set_integer(L, "cells_visited", (lua_Integer)tally.cells_visited);
    set_integer(L, "triangle_tests", (lua_Integer)tally.triangle_tests);
}

static void push_numbers(lua_State *L, const TriangleList *numbers) {
    lua_createtable(L, (int)numbers->count, 0);
    for (size_t i = 0; i < numbers->count; i++) {
        lua_pushinteger(L, (lua_Integer)numbers->items[i] + 1);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
}

static void push_cell(Call call, const Index *index, size_t number, TriangleList *scratch) {
    lua_State *L = call.L;
    Box box;
    scratch->count = 0;
    if (!index->strategy->cell(index, number, &box, scratch)) call_fail(call, "out of memory");
    lua_createtable(L, 0, 3);
    set_vec3(L, "min", box.min);
    set_vec3(L, "max", box.max);
    push_numbers(L, scratch);
    lua_setfield(L, -2, "triangles");
}

/* Pushes the cells so numbered, or with no list all of them. */
static void push_cells(Call call, const Index *index, const TriangleList *numbers) {
    TriangleList *scratch = push_scratch_array(call.L);
    size_t count = numbers ? numbers->count : index->strategy->cell_count(index);
    lua_createtable(call.L, (int)count, 0);
    for (size_t i = 0; i < count; i++) {
        push_cell(call, index, numbers ? numbers->items[i] : i, scratch);
        lua_rawseti(call.L, -2, (lua_Integer)i + 1);
    }
    ARRAY_FREE(scratch);
    lua_remove(call.L, -2);
}

/* What the script gave as `cells`: a list, a function that returns one, or nothing. */
static void push_script_cells(lua_State *L) {
    if (lua_getiuservalue(L, 1, INDEX_CELLS) == LUA_TFUNCTION) lua_call(L, 0, 1);
    if (lua_istable(L, -1)) return;
    lua_pop(L, 1);
    lua_newtable(L);
}

/* A script names a cell that it visited by its table, or by its number in `cells`. */
static void push_script_visits(lua_State *L) {
    lua_newtable(L);
    int list = lua_gettop(L), visited = list + 1, all = list + 2;
    bool has_visits = lua_getiuservalue(L, 1, INDEX_VISITED_CELLS) == LUA_TTABLE;
    push_script_cells(L);
    for (lua_Integer i = 1; has_visits && i <= (lua_Integer)lua_rawlen(L, visited); i++) {
        if (lua_rawgeti(L, visited, i) == LUA_TNUMBER && lua_rawlen(L, all)) lua_rawget(L, all);
        lua_rawseti(L, list, (lua_Integer)lua_rawlen(L, list) + 1);
    }
    lua_settop(L, list);
}

static int cells(lua_State *L) {
    Call call = {L, "index:cells"};
    const Index *index = check_index(call, 1, "self");
    if (index->strategy->cell)
        push_cells(call, index, NULL);
    else
        push_script_cells(L);
    return 1;
}

static int trace(lua_State *L) {
    Call call = {L, "index:trace"};
    Index *index = check_index(call, 1, "self");
    Segment segment = {.from = check_vec3(call, 2, "from")};
    segment.to = check_vec3(call, 3, "to");
    Trace seen = {.cells = push_scratch_array(L)};
    seen.triangles = push_scratch_array(L);
    Hit hit;
    bool found = index_trace(index, &segment, &index->tally, &seen, &hit);
    raise_strategy_error(L);
    if (seen.out_of_memory) call_fail(call, "out of memory");

    lua_createtable(L, 0, 3);
    if (index->strategy->cell)
        push_cells(call, index, seen.cells);
    else
        push_script_visits(L);
    lua_setfield(L, -2, "cells");
    push_numbers(L, seen.triangles);
    lua_setfield(L, -2, "triangles");
    if (!found) return 1;
    push_hit(L, &hit, index->mesh);
    lua_setfield(L, -2, "hit");
    return 1;
}

static int stats(lua_State *L) {
    const Index *index = check_index((Call){L, "index:stats"}, 1, "self");
    lua_createtable(L, 0, 5);
    set_tally_fields(L, index->tally);
    set_integer(L, "bytes", (lua_Integer)index->bytes);
    set_number(L, "build_seconds", index->build_seconds);
    return 1;
}

static int reset_stats(lua_State *L) {
    check_index((Call){L, "index:reset_stats"}, 1, "self")->tally = (Tally){0};
    return 0;
}

static void get_mesh(lua_State *L, void *object, int field) {
    (void)object;
    (void)field;
    lua_getiuservalue(L, 1, INDEX_MESH);
}

static void destroy(void *object) {
    index_release(*(Index **)object);
}

static const luaL_Reg METHODS[] = {
    {"cells", cells}, {"trace", trace}, {"stats", stats}, {"reset_stats", reset_stats},
    {NULL, NULL},
};

const ObjectType INDEX_TYPE = {
    .name = "index",
    .size = sizeof(Index *),
    .user_values = INDEX_VISITED_CELLS,
    .methods = METHODS,
    .fields = (const char *const[]){"mesh", NULL},
    .get = get_mesh,
    .destroy = destroy,
};

static void read_cell_counts(Options options, uint32_t counts[3]) {
    if (!option_push(options, "cells")) return;
    Vec3 wanted = check_vec3(options.call, -1, "cells");
    for (int axis = 0; axis < 3; axis++) {
        lua_pushnumber(options.call.L, wanted.axis[axis]);
        counts[axis] = (uint32_t)check_integer(options.call, -1, "cells", 1, GRID_SIDE_LIMIT);
    }
}

/* The mesh is at stack index 1. */
static Index **push_index_slot(lua_State *L) {
    Index **slot = push_object(L, &INDEX_TYPE);
    lua_pushvalue(L, 1);
    lua_setiuservalue(L, -2, INDEX_MESH);
    return slot;
}

static int new_built_in(lua_State *L) {
    const NamedStrategy *built_in = lua_touserdata(L, lua_upvalueindex(1));
    Call call = {L, lua_tostring(L, lua_upvalueindex(2))};
    Mesh *mesh = check_mesh(call, 1, "mesh");
    Options options = check_options(call, 2, built_in->options);
    IndexOptions wanted = {.depth =
                               (int)option_integer(options, "depth", -1, 0, OCTREE_DEPTH_LIMIT)};
    wanted.has_depth = wanted.depth >= 0;
    read_cell_counts(options, wanted.cells);

    Error error;
    Index **slot = push_index_slot(L);
    *slot = index_new(built_in->strategy, mesh, &wanted, &error);
    if (!*slot) call_fail(call, "%s", error.message);
    report_memory(L, (*slot)->bytes);
    return 1;
}

static int new_custom(lua_State *L) {
    static const char *const keys[] = {"cells", NULL};
    Call call = {L, "carom.index.custom"};
    Mesh *mesh = check_mesh(call, 1, "mesh");
    check_type(call, 2, "candidates", LUA_TFUNCTION);
    Options options = check_options(call, 3, keys);
    push_index_slot(L);
    lua_pushvalue(L, 2);
    lua_setiuservalue(L, -2, INDEX_CANDIDATES);
    if (option_push(options, "cells")) {
        if (!lua_istable(L, -1) && !lua_isfunction(L, -1))
            call_fail_type(call, -1, "cells", "a list of cells or a function that returns one");
        lua_setiuservalue(L, -2, INDEX_CELLS);
    }
    Error error;
    if (!new_script_index(L, mesh, &error)) call_fail(call, "%s", error.message);
    return 1;
}

void open_index(lua_State *L) {
    define_object_type(L, &INDEX_TYPE);
    define_queries(L, &INDEX_QUERIES);
    lua_pushcfunction(L, new_custom);
    lua_setfield(L, -2, "new_custom_index");

    lua_newtable(L);
    for (size_t i = 0; STRATEGIES[i].name; i++) {
        lua_newtable(L);
        set_string(L, "name", STRATEGIES[i].name);
        lua_pushlightuserdata(L, (void *)&STRATEGIES[i]);
        lua_pushfstring(L, "carom.index.%s", STRATEGIES[i].name);
        lua_pushcclosure(L, new_built_in, 2);
        lua_setfield(L, -2, "build");
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    lua_setfield(L, -2, "built_in_indexes");
}
