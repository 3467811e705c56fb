/* carom.world: its clock, counters and layers. scripts/carom/world.lua adds the rest. */
#include "lua/world/world.h"

#include <float.h>
#include <inttypes.h>
#include <stdio.h>

#include "lua/geometry/index.h"
#include "lua/geometry/strategy.h"
#include "lua/module.h"
#include "lua/support/fields.h"
#include "lua/world/hooks.h"
#include "lua/world/things.h"

CaromWorld *check_world(Call call, int index, const char *what) {
    return ((WorldObject *)check_object(call, index, what, &WORLD_TYPE))->world;
}

CaromWorld *check_world_to_edit(Call call, int index) {
    CaromWorld *world = check_world(call, index, "self");
    if (strategy_is_running(call.L)) call_fail(call, "an index's strategy cannot edit a world");
    if (lua_gc(call.L, LUA_GCISRUNNING) < 0) call_fail(call, "a finaliser cannot edit a world");
    return world;
}

CaromWorld *push_world_of(Call call, int object_index) {
    lua_getiuservalue(call.L, object_index, 1);
    return check_world(call, -1, "world");
}

double option_number(Options options, const char *key, double fallback) {
    return option_range(options, key, fallback, -DBL_MAX, DBL_MAX);
}

bool option_push_typed(Options options, const char *key, int type) {
    bool is_given = option_push(options, key);
    if (is_given)
        check_type(options.call, -1, key, type);
    else
        lua_pushnil(options.call.L);
    return is_given;
}

void copy_fields(lua_State *L, int from) {
    from = lua_absindex(L, from);
    for (lua_pushnil(L); lua_next(L, from);) {
        lua_pushvalue(L, -2);
        lua_insert(L, -2);
        lua_rawset(L, -4);
    }
}

static CaromLayers check_layer(Call call, int index, const char *what, CaromWorld *world,
                               bool adds) {
    const char *name = check_string(call, index, what);
    if (!adds) return carom_layer_find(world, name);
    CaromError error;
    CaromLayers layer = carom_layer_make(world, name, &error);
    check_done(call, layer, &error);
    return layer;
}

CaromLayers check_layers(Call call, int index, const char *what, CaromWorld *world, bool adds) {
    lua_State *L = call.L;
    if (lua_type(L, index) == LUA_TSTRING) return check_layer(call, index, what, world, adds);
    if (!lua_istable(L, index)) call_fail_type(call, index, what, "a name or a list of names");
    index = lua_absindex(L, index);
    CaromLayers layers = 0;
    for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1))
        layers |= check_layer(call, -1, what, world, adds);
    return layers;
}

CaromLayers option_layers(Options options, const char *key, CaromWorld *world,
                          CaromLayers fallback) {
    if (!option_push(options, key)) return fallback;
    CaromLayers layers = check_layers(options.call, -1, key, world, true);
    lua_pop(options.call.L, 1);
    return layers;
}

void push_layer_names(lua_State *L, const CaromWorld *world, CaromLayers layers) {
    lua_newtable(L);
    for (int bit = 0, count = 0; carom_layer_name(world, bit); bit++) {
        if (!(layers >> bit & 1)) continue;
        lua_pushstring(L, carom_layer_name(world, bit));
        lua_rawseti(L, -2, ++count);
    }
}

static int random_number(lua_State *L) {
    Call call = {L, "world:random"};
    CaromWorld *world = check_world_to_edit(call, 1);
    double low = 0, high = 1;
    if (!lua_isnoneornil(L, 2) || !lua_isnoneornil(L, 3)) {
        low = check_range(call, 2, "min", -1e300, 1e300);
        high = check_range(call, 3, "max", low, 1e300);
    }
    lua_pushnumber(L, carom_random(world, low, high));
    return 1;
}

static int hash(lua_State *L) {
    char text[17];
    snprintf(text, sizeof text, "%016" PRIx64,
             carom_hash(check_world((Call){L, "world:hash"}, 1, "self")));
    lua_pushstring(L, text);
    return 1;
}

static int stats(lua_State *L) {
    CaromWorldInfo info = carom_world_info(check_world((Call){L, "world:stats"}, 1, "self"));
    lua_createtable(L, 0, 5);
    set_integer(L, "bullets", (lua_Integer)info.bullets);
    set_tally_fields(L, (Tally){info.queries, info.cells_visited, info.triangle_tests});
    set_integer(L, "hits", (lua_Integer)info.hits);
    return 1;
}

static int reset_stats(lua_State *L) {
    carom_reset_counters(check_world((Call){L, "world:reset_stats"}, 1, "self"));
    return 0;
}

enum { TICK, TIME, TICK_RATE, GRAVITY, WIND, AIR_DENSITY, SOUND_SPEED, FIRST_SCRIPT_FIELD };

static const char *const FIELDS[] = {"tick",   "time",        "tick_rate",   "gravity",
                                     "wind",   "air_density", "sound_speed", "data",
                                     "camera", "tweaks",      NULL};

static void get_field(lua_State *L, void *object, int field) {
    if (field >= FIRST_SCRIPT_FIELD) {
        lua_getiuservalue(L, 1, WORLD_STATE);
        lua_getfield(L, -1, FIELDS[field]);
        return;
    }
    CaromWorldInfo info = carom_world_info(((WorldObject *)object)->world);
    if (field == TICK) lua_pushinteger(L, info.tick);
    if (field == TIME) lua_pushnumber(L, info.time);
    if (field == TICK_RATE) lua_pushnumber(L, info.tick_rate);
    if (field == GRAVITY) push_vec3(L, vec3_in(info.gravity));
    if (field == WIND) push_vec3(L, vec3_in(info.wind));
    if (field == AIR_DENSITY) lua_pushnumber(L, info.air_density);
    if (field == SOUND_SPEED) lua_pushnumber(L, info.sound_speed);
}

static bool set_field(lua_State *L, void *object, int field) {
    (void)object;
    Call call = {L, "world"};
    if (field == WIND) {
        CaromVec3 wind = check_point(call, 3, "wind");
        CaromError error;
        check_done(call, carom_set_wind(check_world_to_edit(call, 1), wind, &error), &error);
        return true;
    }
    if (field < FIRST_SCRIPT_FIELD) return false;
    check_type(call, 3, FIELDS[field], LUA_TTABLE);
    lua_getiuservalue(L, 1, WORLD_STATE);
    lua_pushvalue(L, 3);
    lua_setfield(L, -2, FIELDS[field]);
    return true;
}

static int describe(lua_State *L) {
    check_world((Call){L, "tostring"}, 1, "world");
    lua_pushliteral(L, "world");
    return 1;
}

static void destroy(void *object) {
    WorldObject *own = object;
    carom_world_destroy(own->world);
    own->world = NULL;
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
    .metamethods = (const luaL_Reg[]){{"__tostring", describe}, {NULL, NULL}},
    .fields = FIELDS,
    .get = get_field,
    .set = set_field,
    .destroy = destroy,
};

static CaromWorldDef check_world_def(Call call, int index) {
    static const char *const keys[] = {"index",       "tick_rate",   "gravity", "seed", "wind",
                                       "air_density", "sound_speed", "threads", NULL};
    Options options = check_options(call, index, keys);
    CaromWorldDef def = carom_default_world_def();
    def.tick_rate = option_number(options, "tick_rate", def.tick_rate);
    def.gravity = option_point(options, "gravity", def.gravity);
    def.wind = option_point(options, "wind", def.wind);
    def.air_density = option_number(options, "air_density", def.air_density);
    def.sound_speed = option_number(options, "sound_speed", def.sound_speed);
    def.seed =
        option_integer(options, "seed", (lua_Integer)def.seed, LUA_MININTEGER, LUA_MAXINTEGER);
    def.threads = (int)option_integer(options, "threads", 0, 1, INT32_MAX);
    return def;
}

/* Its name tells the viewer's rewinding that the table is none of a script's. */
static void push_bookkeeping(lua_State *L, bool is_weak) {
    lua_newtable(L);
    lua_newtable(L);
    set_string(L, "__name", "bookkeeping");
    if (is_weak) set_string(L, "__mode", "v");
    lua_setmetatable(L, -2);
}

static int new_world(lua_State *L) {
    Call call = {L, "carom.world"};
    CaromWorldDef def = check_world_def(call, 1);
    WorldObject *object = push_object(L, &WORLD_TYPE);
    for (int value = 1; value <= WORLD_STATE; value++) {
        if (value < WORLD_KINDS)
            push_bookkeeping(L, value == WORLD_RETIRED);
        else
            lua_newtable(L);
        lua_setiuservalue(L, -2, value);
    }
    def.on_event = run_hooks;
    def.on_release = note_release;
    def.context = object;
    CaromError error;
    object->world = carom_world_create(&def, &error);
    check_done(call, object->world, &error);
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
    if (world_at(L, 1)->visit) call_fail(call, "a hook cannot step its own world");
    return 0;
}

static int step_once(lua_State *L) {
    check_can_step(L);
    Visit visit;
    CaromError error;
    bool whole = carom_step(visit_begin(&visit, L, 1), &error);
    visit_end(&visit);
    check_done((Call){L, "world:step"}, whole, &error);
    return 0;
}

static int layer_names(lua_State *L) {
    push_layer_names(L, check_world((Call){L, "layer_names"}, 1, "world"), ~(CaromLayers)0);
    return 1;
}

static int validate(lua_State *L) {
    Call call = {L, "validate"};
    CaromError error;
    check_done(call, carom_validate(check_world(call, 1, "world"), &error), &error);
    return 0;
}

void add_world_methods(lua_State *L, const luaL_Reg *methods) {
    lua_getfield(L, -1, WORLD_TYPE.name);
    luaL_setfuncs(L, methods, 0);
    lua_pop(L, 1);
}

void open_world(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"new_world", new_world},
        {"world_state", world_state},
        {"check_can_step", check_can_step},
        {"step_once", step_once},
        {"layer_names", layer_names},
        {"validate", validate},
        {NULL, NULL},
    };
    define_object_type(L, &WORLD_TYPE);
    luaL_setfuncs(L, functions, 0);
    open_world_queries(L);
    open_body(L);
    open_actor(L);
    open_volume(L);
    open_rules(L);
    open_bullet(L);
    open_shots(L);
    open_snapshot(L);
}
