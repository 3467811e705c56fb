/* world:find_shot, world:find_shots, and the job behind world:threat. */
#include "actors/actor.h"
#include "analysis/shot_plan.h"
#include "lua/analysis/core.h"
#include "lua/geometry/strategy.h"
#include "lua/module.h"
#include "lua/support/fields.h"
#include "lua/support/scratch.h"

enum { WORLD = 1, RULES, FROM, TO, OPTIONS };

typedef struct {
    ShotSearch search;
    CaromRules rules; /* Only its numbers count. */
    bool is_busy;     /* A script's index may call back, and a search that has failed stays so. */
} SearchObject;

enum { SEARCH_WORLD = 1, SEARCH_IGNORE, SEARCH_USER_VALUES = SEARCH_IGNORE };

static const ObjectType SEARCH_TYPE;

static bool is_point(lua_State *L, int index) {
    if (!lua_istable(L, index)) return test_object(L, index, &VEC3_TYPE);
    bool has_x = lua_getfield(L, index, "x") != LUA_TNIL;
    lua_pop(L, 1);
    return has_x || lua_rawlen(L, index) > 0;
}

/* False if the value is neither an actor nor a table with a position. */
static bool read_person(Call call, int index, const char *what, Stature stature, Zone *zone) {
    lua_State *L = call.L;
    if (test_object(L, index, &ACTOR_TYPE)) {
        const Actor *actor = as_actor(check_collider(call, index, what, WORLD));
        *zone = zone_of_capsule(actor_capsule(actor, actor->collider.pose.position));
        return true;
    }
    if (!lua_istable(L, index) || lua_getfield(L, index, "position") == LUA_TNIL) return false;
    char field[64];
    snprintf(field, sizeof field, "%s.position", what);
    *zone = zone_of_feet(check_vec3(call, -1, field), stature);
    return true;
}

static Zone check_zone(Call call, int index, const char *what, const char *expected) {
    lua_State *L = call.L;
    if (lua_istable(L, index) && lua_getfield(L, index, "min") != LUA_TNIL) {
        lua_getfield(L, index, "max");
        return (Zone){.core = check_box(call, -2)};
    }
    Zone zone;
    if (read_person(call, index, what, DEFAULT_STATURE, &zone)) return zone;
    if (!lua_istable(L, index)) call_fail_type(call, index, what, expected);
    call_fail(call, "'%s' must be %s", what, expected);
}

static Zone check_from(Call call) {
    if (!is_point(call.L, FROM))
        return check_zone(
            call, FROM, "from",
            "a region { min =, max = }, a marker { position = }, an actor or a point");
    Vec3 muzzle = check_vec3(call, FROM, "from");
    return (Zone){.core = {muzzle, muzzle}};
}

static void read_spots(Call call, ShotRequest *request) {
    lua_State *L = call.L;
    if (!lua_istable(L, TO)) call_fail_type(call, TO, "spots", "a list");
    size_t count = lua_rawlen(L, TO);
    if (count > TARGET_LIMIT) call_fail(call, "'spots' has more than %d entries", TARGET_LIMIT);
    lua_pushnil(L);
    if (count == 0 && lua_next(L, TO)) call_fail(call, "'spots' must be a list");
    ARRAY(Zone) *zones = push_scratch_array(L);
    if (!ARRAY_RESERVE(zones, count)) call_fail(call, "out of memory");
    int spot = lua_gettop(L) + 1;
    for (size_t i = 0; i < count; i++) {
        char what[32];
        snprintf(what, sizeof what, "spots[%zu]", i + 1);
        lua_rawgeti(L, TO, (lua_Integer)i + 1);
        if (is_point(L, spot))
            zones->items[i] = zone_of_feet(check_vec3(call, spot, what), request->stature);
        else if (!read_person(call, spot, what, request->stature, &zones->items[i]))
            call_fail(call, "'%s' must be a point, a marker { position = } or an actor", what);
        lua_settop(L, spot - 1);
    }
    request->targets = zones->items;
    request->target_count = count;
}

static Zone check_to(Call call) {
    return check_zone(call, TO, "to",
                      "a region { min =, max = }, a marker { position = } or an actor");
}

/* Reads the arguments and options that all three share, and pushes the search that they begin. */
static SearchObject *push_search(Options options, ShotRequest request) {
    Call call = options.call;
    lua_State *L = call.L;
    ChosenRules rules = check_rules(call, RULES);
    request.from = check_from(call);
    if (request.goal == GOAL_HURT)
        request.shot_limit = shots_for_harm(&rules.object->values, request.target_count);
    request.shot_limit = option_integer(options, "shots", request.shot_limit, 1, 1000000000);
    request.seed = (uint64_t)option_integer(options, "seed", 1, LUA_MININTEGER, LUA_MAXINTEGER);
    int ignore = option_push(options, "ignore") ? lua_gettop(L) : 0;
    if (ignore) request.ignoring.ignored = read_ignored(call, &request.ignoring.ignored_count);

    SearchObject *object = push_object(L, &SEARCH_TYPE);
    lua_pushvalue(L, WORLD);
    lua_setiuservalue(L, -2, SEARCH_WORLD);
    if (ignore) {
        lua_pushvalue(L, ignore);
        lua_setiuservalue(L, -2, SEARCH_IGNORE);
    }
    object->rules = rules.object->values;
    request.bullets = &check_world(call, WORLD, "self")->bullets;
    request.rules = take_rules(call, &rules);
    Error error;
    bool is_well = shot_search_begin(&object->search, &request, &error);
    /* Only a search for harm has a world of its own, in which it can wait. */
    if (is_well && request.goal != GOAL_HURT)
        is_well = shot_search_advance(&object->search, INFINITY, &error);
    release(request.rules);
    raise_strategy_error(L);
    check_done(call, is_well, &error);
    return object;
}

/* The shot carries all that it needs to fly as it did in the search, whose object is at `index`. */
static void push_shot(lua_State *L, int index, const Trial *trial, const Target *target) {
    SearchObject *object = test_object(L, index, &SEARCH_TYPE);
    lua_createtable(L, 0, 2);
    set_vec3(L, "position", trial->position);
    set_vec3(L, "direction", trial->direction);
    if (object->rules.homing > 0) set_vec3(L, "target", zone_middle(&target->zone));
    lua_getiuservalue(L, index, SEARCH_IGNORE);
    lua_setfield(L, -2, "ignore");
    if (object->rules.spread_deg > 0) {
        lua_createtable(L, 0, 1);
        set_number(L, "spread_deg", 0);
        lua_setfield(L, -2, "rules");
    }
    lua_getiuservalue(L, index, SEARCH_WORLD);
    int world = lua_gettop(L);
    const World *core = check_core_world((Call){L, "job:result"}, world, "world");
    push_collider(L, world, trial->owner ? collider_by_id(core, trial->owner) : NULL);
    lua_setfield(L, -3, "owner");
    lua_pop(L, 1);
}

static void push_answer(lua_State *L, int index, const Trial *trial, const Target *target) {
    lua_createtable(L, 0, 3);
    push_shot(L, index, trial, target);
    lua_setfield(L, -2, "shot");
    set_number(L, "time", trial->time);
}

static Options begin_call(Call call, const char *const keys[]) {
    check_world(call, WORLD, "self");
    lua_settop(call.L, OPTIONS);
    return check_options(call, OPTIONS, keys);
}

static ShotRequest request_for(Options options, const Zone *to, int64_t shot_limit) {
    return (ShotRequest){.goal = option_boolean(options, "ends", false) ? GOAL_END : GOAL_ENTER,
                         .targets = to,
                         .target_count = 1,
                         .shot_limit = shot_limit};
}

static int find_shot(lua_State *L) {
    static const char *const keys[] = {"ends", "shots", "seed", "ignore", NULL};
    Options options = begin_call((Call){L, "world:find_shot"}, keys);
    Zone to = check_to(options.call);
    ShotSearch *search = &push_search(options, request_for(options, &to, 100000))->search;
    const Target *target = search->targets.items;
    if (arrives(target->best))
        push_shot(L, lua_gettop(L), &target->best, target);
    else
        lua_pushnil(L);
    lua_pushinteger(L, search->tried);
    shot_search_free(search);
    return 2;
}

static int find_shots(lua_State *L) {
    static const char *const keys[] = {"count", "ends", "shots", "seed", "ignore", NULL};
    Options options = begin_call((Call){L, "world:find_shots"}, keys);
    Zone to = check_to(options.call);
    size_t count = (size_t)option_integer(options, "count", 20, 1, 1000);
    ShotRequest request = request_for(options, &to, 20000 + 1000 * (int64_t)count);
    request.throws_wanted = count;
    ShotSearch *search = &push_search(options, request)->search;
    int index = lua_gettop(L);
    lua_createtable(L, (int)search->throws.count, 0);
    for (size_t i = 0; i < search->throws.count; i++) {
        const Throw *throw = &search->throws.items[i];
        push_answer(L, index, &throw->trial, search->targets.items);
        set_number(L, "tolerance_deg", throw->tolerance_deg);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    shot_search_free(search);
    return 1;
}

static Stature option_stature(Options options) {
    double radius = option_range(options, "radius", DEFAULT_STATURE.radius, 1e-3, 1e4);
    double height = greater(DEFAULT_STATURE.height, 2 * radius);
    return (Stature){radius, option_range(options, "height", height, 2 * radius, 1e5)};
}

static int begin_threat(lua_State *L) {
    static const char *const keys[] = {"radius", "height", "shots", "seed", "ignore", NULL};
    Options options = begin_call((Call){L, "world:threat"}, keys);
    ShotRequest request = {.goal = GOAL_HURT, .stature = option_stature(options)};
    read_spots(options.call, &request);
    push_search(options, request);
    report_memory(L, request.target_count * (sizeof(Target) + sizeof(Turn)));
    return 1;
}

static SearchObject *check_job(Call call) {
    SearchObject *object = check_object(call, 1, "self", &SEARCH_TYPE);
    if (object->is_busy) call_fail(call, "this job has failed, or is in the middle of a slice");
    return object;
}

static int advance(lua_State *L) {
    Call call = {L, "job:advance"};
    bool is_endless = lua_type(L, 2) == LUA_TNUMBER && lua_tonumber(L, 2) == INFINITY;
    double seconds = is_endless ? INFINITY : check_range(call, 2, "seconds", 0, 1e9);
    SearchObject *object = check_job(call);
    Error error;
    object->is_busy = true;
    bool is_well = shot_search_advance(&object->search, seconds, &error);
    raise_strategy_error(L);
    check_done(call, is_well, &error);
    object->is_busy = false;
    lua_pushnumber(L, shot_search_share(&object->search));
    return 1;
}

static int result(lua_State *L) {
    Call call = {L, "job:result"};
    const SearchObject *object = check_job(call);
    const ShotSearch *search = &object->search;
    if (!search->is_done) call_fail(call, "the job is not done: advance it until that returns 1");
    lua_createtable(L, (int)search->targets.count, 0);
    for (size_t i = 0; i < search->targets.count; i++) {
        const Target *target = &search->targets.items[i];
        if (arrives(target->best)) {
            push_answer(L, 1, &target->best, target);
            set_number(L, "damage", target->best.damage * object->rules.pellets);
        } else {
            lua_pushboolean(L, false);
        }
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    return 1;
}

static void destroy_search(void *object) {
    shot_search_free(&((SearchObject *)object)->search);
}

static const ObjectType SEARCH_TYPE = {
    .name = "threat job",
    .size = sizeof(SearchObject),
    .user_values = SEARCH_USER_VALUES,
    .methods = (const luaL_Reg[]){{"advance", advance}, {"result", result}, {NULL, NULL}},
    .destroy = destroy_search};

void open_find_shot(lua_State *L) {
    static const luaL_Reg methods[] = {
        {"find_shot", find_shot}, {"find_shots", find_shots}, {NULL, NULL}};
    add_world_methods(L, methods);
    define_object_type(L, &SEARCH_TYPE);
    lua_pushcfunction(L, begin_threat);
    lua_setfield(L, -2, "begin_threat");
}
