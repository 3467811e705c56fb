/* carom.world: its clock, counters and layers. scripts/carom/world.lua adds the rest. */
#include "lua/world/world.h"

#include <inttypes.h>
#include <stdio.h>

#include "lua/geometry/index.h"
#include "lua/geometry/strategy.h"
#include "lua/geometry/vec3.h"
#include "lua/module.h"
#include "lua/support/fields.h"
#include "lua/world/hooks.h"

World *check_world(Call call, int index, const char *what) {
    return ((WorldObject *)check_object(call, index, what, &WORLD_TYPE))->world;
}

World *check_world_to_edit(Call call, int index) {
    World *world = check_world(call, index, "self");
    if (strategy_is_running(call.L)) call_fail(call, "an index's strategy cannot edit a world");
    return world;
}

World *push_world_of(Call call, int object_index) {
    lua_getiuservalue(call.L, object_index, 1);
    return check_world(call, -1, "world");
}

static Layers check_layer(Call call, int index, const char *what, World *world, bool adds) {
    const char *name = check_string(call, index, what);
    if (!adds) return layer_find(&world->layer_names, name);
    Error error;
    Layers layer = layer_named(&world->layer_names, name, &error);
    if (!layer) call_fail(call, "%s", error.message);
    return layer;
}

Layers check_layers(Call call, int index, const char *what, World *world, bool adds) {
    lua_State *L = call.L;
    if (lua_type(L, index) == LUA_TSTRING) return check_layer(call, index, what, world, adds);
    if (!lua_istable(L, index)) call_fail_type(call, index, what, "a name or a list of names");
    index = lua_absindex(L, index);
    Layers layers = 0;
    for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1))
        layers |= check_layer(call, -1, what, world, adds);
    return layers;
}

Layers option_layers(Options options, const char *key, World *world, Layers fallback) {
    if (!option_push(options, key)) return fallback;
    Layers layers = check_layers(options.call, -1, key, world, true);
    lua_pop(options.call.L, 1);
    return layers;
}

void push_layer_names(lua_State *L, const World *world, Layers layers) {
    lua_newtable(L);
    for (int bit = 0, count = 0; layer_name(&world->layer_names, bit); bit++) {
        if (!(layers >> bit & 1)) continue;
        lua_pushstring(L, layer_name(&world->layer_names, bit));
        lua_rawseti(L, -2, ++count);
    }
}

static int random_number(lua_State *L) {
    Call call = {L, "world:random"};
    World *world = check_world_to_edit(call, 1);
    double low = 0, high = 1;
    if (!lua_isnoneornil(L, 2) || !lua_isnoneornil(L, 3)) {
        low = check_range(call, 2, "min", -1e300, 1e300);
        high = check_range(call, 3, "max", low, 1e300);
    }
    lua_pushnumber(L, random_between(&world->random, low, high));
    return 1;
}

static int hash(lua_State *L) {
    char text[17];
    snprintf(text, sizeof text, "%016" PRIx64,
             world_hash(check_world((Call){L, "world:hash"}, 1, "self")));
    lua_pushstring(L, text);
    return 1;
}

static int stats(lua_State *L) {
    const World *world = check_world((Call){L, "world:stats"}, 1, "self");
    lua_createtable(L, 0, 5);
    set_integer(L, "bullets", (lua_Integer)world->bullets.pool.living);
    set_tally_fields(L, world->tally);
    set_integer(L, "hits", (lua_Integer)world->hits);
    return 1;
}

static int reset_stats(lua_State *L) {
    World *world = check_world((Call){L, "world:reset_stats"}, 1, "self");
    world->tally = (Tally){0};
    world->hits = 0;
    return 0;
}

enum { TICK, TIME, TICK_RATE, GRAVITY, FIRST_SCRIPT_FIELD };
static const char *const FIELDS[] = {"tick", "time",   "tick_rate", "gravity",
                                     "data", "camera", "tweaks",    NULL};

static void get_field(lua_State *L, void *object, int field) {
    const World *world = ((WorldObject *)object)->world;
    if (field == TICK) lua_pushinteger(L, world->tick);
    if (field == TIME) lua_pushnumber(L, world->now);
    if (field == TICK_RATE) lua_pushnumber(L, world->tick_rate);
    if (field == GRAVITY) push_vec3(L, world->gravity);
    if (field < FIRST_SCRIPT_FIELD) return;
    lua_getiuservalue(L, 1, WORLD_STATE);
    lua_getfield(L, -1, FIELDS[field]);
}

static bool set_field(lua_State *L, void *object, int field) {
    (void)object;
    if (field < FIRST_SCRIPT_FIELD) return false;
    check_type((Call){L, "world"}, 3, FIELDS[field], LUA_TTABLE);
    lua_getiuservalue(L, 1, WORLD_STATE);
    lua_pushvalue(L, 3);
    lua_setfield(L, -2, FIELDS[field]);
    return true;
}

static void destroy(void *object) {
    world_free(((WorldObject *)object)->world);
}

static const luaL_Reg METHODS[] = {
    {"random", random_number},    {"hash", hash}, {"stats", stats},
    {"reset_stats", reset_stats}, {NULL, NULL},
};

const ObjectType WORLD_TYPE = {
    .name = "world",
    .size = sizeof(WorldObject),
    .user_values = WORLD_USER_VALUES,
    .methods = METHODS,
    .fields = FIELDS,
    .get = get_field,
    .set = set_field,
    .destroy = destroy,
};

static WorldDef check_world_def(Call call, int index) {
    static const char *const keys[] = {"index", "tick_rate", "gravity", "seed", NULL};
    Options options = check_options(call, index, keys);
    WorldDef def = WORLD_DEFAULTS;
    def.tick_rate = option_range(options, "tick_rate", def.tick_rate, 1, 100000);
    def.gravity = option_vec3(options, "gravity", def.gravity);
    def.seed =
        option_integer(options, "seed", (lua_Integer)def.seed, LUA_MININTEGER, LUA_MAXINTEGER);
    if (vec3_length(def.gravity) > 1e4) call_fail(call, "'gravity' must be at most 10000 m/s^2");
    return def;
}

static int new_world(lua_State *L) {
    Call call = {L, "carom.world"};
    WorldDef def = check_world_def(call, 1);
    WorldObject *object = push_object(L, &WORLD_TYPE);
    for (int value = 1; value <= WORLD_USER_VALUES; value++) {
        lua_newtable(L);
        lua_setiuservalue(L, -2, value);
    }
    Error error;
    object->world = world_new(&def, &error);
    if (!object->world) call_fail(call, "%s", error.message);
    object->world->bullets.hooks = (Hooks){call_hook, object};
    return 1;
}

/* Takes the name of the calling method, then the world. */
static int world_state(lua_State *L) {
    check_world((Call){L, luaL_checkstring(L, 1)}, 2, "self");
    lua_getiuservalue(L, 2, WORLD_STATE);
    return 1;
}

/* Raises the error that stepping now would, without stepping. */
static int check_can_step(lua_State *L) {
    Call call = {L, "world:step"};
    check_world_to_edit(call, 1);
    if (((WorldObject *)test_object(L, 1, &WORLD_TYPE))->visit)
        call_fail(call, "a hook cannot step its own world");
    return 0;
}

static int step_once(lua_State *L) {
    check_can_step(L);
    Visit visit;
    World *world = visit_begin(&visit, L, 1);
    Error error;
    bool whole = world_step(world, &error);
    visit_end(&visit);
    if (!whole) call_fail((Call){L, "world:step"}, "%s", error.message);
    return 0;
}

static int layer_names(lua_State *L) {
    push_layer_names(L, check_world((Call){L, "layer_names"}, 1, "world"), ~(Layers)0);
    return 1;
}

void add_world_methods(lua_State *L, const luaL_Reg *methods) {
    lua_getfield(L, -1, WORLD_TYPE.name);
    luaL_setfuncs(L, methods, 0);
    lua_pop(L, 1);
}

void open_world(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"new_world", new_world}, {"world_state", world_state}, {"check_can_step", check_can_step},
        {"step_once", step_once}, {"layer_names", layer_names}, {NULL, NULL},
    };
    define_object_type(L, &WORLD_TYPE);
    define_queries(L, &WORLD_QUERIES);
    luaL_setfuncs(L, functions, 0);
}
