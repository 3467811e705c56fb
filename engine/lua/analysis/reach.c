/* The search behind world:reach, and the reach that it gives. */
#include "analysis/nav_capture.h"
#include "analysis/nav_report.h"
#include "analysis/nav_route.h"
#include "lua/analysis/core.h"
#include "lua/analysis/route.h"
#include "lua/module.h"
#include "lua/support/fields.h"
#include "lua/support/scratch.h"

typedef struct {
    NavSearch search;
    bool has_failed; /* It is then in no state to go on. */
} SearchObject;

/* Its user value is the search. */
typedef struct {
    NavGraph *graph;
    ARRAY(NavStart) starts;
    NavTimes times;
} ReachObject;

static const ObjectType SEARCH_TYPE, REACH_TYPE;

/* An actor that only lends its options belongs to a world of its own. */
enum { WORLD = 1, ACTOR, ACTORS_WORLD, OPTIONS, MECHANISMS };

static void check_memory(Call call, bool is_whole) {
    if (!is_whole) call_fail(call, "out of memory");
}

static double field_number(Options table, const char *key, double fallback) {
    return option_range(table, key, fallback, 0, 1e9);
}

static const Collider *field_collider(Options table, const char *key, const ObjectType *type) {
    lua_State *L = table.call.L;
    lua_getfield(L, table.index, key);
    const Thing *thing = check_object(table.call, -1, key, type);
    lua_getiuservalue(L, -1, 1);
    const World *world = check_core_world(table.call, WORLD, "self");
    const Collider *collider = lua_rawequal(L, -1, WORLD) ? ids_find(&world->ids, thing->id) : NULL;
    if (!collider) call_fail(table.call, "a mechanism's '%s' is not in this world", key);
    return collider;
}

static NavZone *read_zone(Options table, NavLevel *level, NavZoneKind kind) {
    const Collider *volume = field_collider(table, "volume", &VOLUME_TYPE);
    NavZone *zone = capture_zone(level, volume, kind);
    check_memory(table.call, zone);
    return zone;
}

static void read_mover(Options table, NavLevel *level) {
    Call call = table.call;
    if (level->movers.count == MOVER_LIMIT) call_fail(call, "more than %d movers", MOVER_LIMIT);
    MoverWay way = {.rest = require_vec3(table, "rest")};
    way.away = require_vec3(table, "away");
    way.turn_deg = option_vec3(table, "turn_deg", vec3_splat(0));
    way.turns_away = option_boolean(table, "turns_away", false) && vec3_equal(way.rest, way.away);
    way.known_rotation_deg = option_vec3(table, "rotation_deg", vec3_splat(0));
    way.is_known_away = option_boolean(table, "is_turned", false);
    double wait = field_number(table, "wait", INFINITY);
    const Collider *body = field_collider(table, "body", &BODY_TYPE);
    /* One that has gone its way for good is like any wall. */
    if (wait == INFINITY && fabs(share_of_way(body, &way)) == 1) return;
    NavMover *mover = capture_mover(level, body, &way);
    check_memory(call, mover);
    mover->wait = wait;
    mover->seconds = greater(field_number(table, "seconds", 0), 1e-6);
    mover->recall_wait = field_number(table, "recall_wait", INFINITY);
    lua_getfield(call.L, table.index, "triggers");
    check_type(call, -1, "triggers", LUA_TTABLE);
    int list = lua_gettop(call.L);
    for (lua_Integer i = 1; lua_rawgeti(call.L, list, i) != LUA_TNIL; i++) {
        check_type(call, -1, "trigger", LUA_TTABLE);
        Options entry = {call, lua_gettop(call.L)};
        NavTrigger trigger = {.delay = field_number(entry, "delay", 0)};
        trigger.recalls = option_boolean(entry, "recalls", false);
        const NavZone *zone = read_zone(entry, level, ZONE_TRIGGER);
        trigger.zone = (uint32_t)(zone - level->zones.items);
        check_memory(call, ARRAY_PUSH(&mover->triggers, trigger));
        lua_settop(call.L, list);
    }
}

static void read_mechanisms(Call call, NavLevel *level) {
    static const char *const kinds[] = {[ZONE_TRIGGER] = "mover",
                                        [ZONE_TELEPORTER] = "teleporter",
                                        [ZONE_PAD] = "pad",
                                        [ZONE_HAZARD] = "hazard",
                                        NULL};
    int top = lua_gettop(call.L);
    check_type(call, MECHANISMS, "mechanisms", LUA_TTABLE);
    for (lua_Integer i = 1; lua_rawgeti(call.L, MECHANISMS, i) != LUA_TNIL; i++) {
        check_type(call, -1, "mechanism", LUA_TTABLE);
        Options table = {call, top + 1};
        NavZoneKind kind = (NavZoneKind)option_choice(table, "kind", ZONE_TRIGGER, kinds);
        if (kind == ZONE_TRIGGER) {
            read_mover(table, level);
        } else {
            NavZone *zone = read_zone(table, level, kind);
            zone->velocity = option_vec3(table, "velocity", vec3_splat(0));
            if (kind == ZONE_TELEPORTER) zone->exit = require_vec3(table, "to");
        }
        lua_settop(call.L, top);
    }
    lua_settop(call.L, top);
}

static Origin origin_placed_at(Vec3 feet) {
    return (Origin){feet, {.just_placed = true}};
}

typedef ARRAY(Origin) Origins;

/* Leaves room for the actor's own at the front. */
static Origins *read_origins(Options options) {
    Call call = options.call;
    Origins *origins = push_scratch_array(call.L);
    check_memory(call, ARRAY_PUSH(origins, (Origin){0}));
    if (!option_push(options, "also_from")) return origins;
    check_type(call, -1, "also_from", LUA_TTABLE);
    for (lua_Integer i = 1; lua_rawgeti(call.L, -1, i) != LUA_TNIL; i++) {
        Origin origin = origin_placed_at(check_vec3(call, -1, "also_from"));
        check_memory(call, ARRAY_PUSH(origins, origin));
        lua_pop(call.L, 1);
    }
    return origins;
}

static const Actor *check_walker(Call call, const World *world) {
    const Actor *actor = as_actor(check_collider(call, ACTOR, "actor", ACTORS_WORLD));
    if (!actor) call_fail_type(call, ACTOR, "actor", "an actor");
    if (!actor->collider.alive) call_fail(call, "the actor has been removed");
    if (actor->def.kinematic) call_fail(call, "a kinematic actor passes through everything");
    if (actor->def.speed <= 0) call_fail(call, "the actor's 'speed' is 0");
    if (world->gravity.y * actor->def.gravity_scale >= 0)
        call_fail(call, "the actor cannot walk, because no gravity pulls it down");
    return actor;
}

/* How hard gravity pulls an actor that can be searched for. */
static int gravity_on(lua_State *L) {
    Call call = {L, "world:reach"};
    const World *world = check_core_world(call, WORLD, "self");
    lua_pushnumber(L, -world->gravity.y * check_walker(call, world)->def.gravity_scale);
    return 1;
}

static int begin_search(lua_State *L) {
    static const char *const keys[] = {"spacing", "floor_area", "also_from", NULL};
    Call call = {L, "world:reach"};
    World *world = check_core_world(call, WORLD, "self");
    lua_settop(L, MECHANISMS);
    Options options = check_options(call, OPTIONS, keys);
    double spacing = option_range(options, "spacing", 0.5, 0.01, 1000);
    double floor_area = option_range(options, "floor_area", 0, 0, 1e18);
    Origins *origins = read_origins(options);
    NavSearch *search = &((SearchObject *)push_object(L, &SEARCH_TYPE))->search;
    search->floor_area = floor_area;
    read_mechanisms(call, &search->graph.level);
    const Actor *actor = check_walker(call, world);
    origins->items[0] = (Origin){actor->collider.pose.position, actor->gait};
    check_memory(call, capture_world(&search->graph.level, world, actor) &&
                           search_begin(search, spacing, origins->items, origins->count));
    return 1;
}

static int advance(lua_State *L) {
    Call call = {L, "world:reach"};
    double seconds = check_range(call, 2, "seconds", 0, 1e9);
    SearchObject *object = check_object(call, 1, "self", &SEARCH_TYPE);
    const NavGraph *graph = &object->search.graph;
    if (object->has_failed) call_fail(call, "this search has failed");
    size_t links = graph->links.count;
    Error error;
    object->has_failed = !search_advance(&object->search, seconds, &error);
    if (object->has_failed) call_fail(call, "%s", error.message);
    lua_pushboolean(L, object->search.is_done);
    lua_pushinteger(L, (lua_Integer)graph->spots.count);
    lua_pushnumber(L, graph->spacing);
    if (graph->links.count > links)
        report_memory(L, (graph->links.count - links) * 2 * sizeof(Link));
    return 3;
}

static TimesRequest request_of(const ReachObject *reach) {
    return (TimesRequest){.starts = reach->starts.items, .start_count = reach->starts.count};
}

static void push_reach(Call call, int search_index, const NavStart *starts, size_t count) {
    ReachObject *reach = push_object(call.L, &REACH_TYPE);
    SearchObject *object = check_object(call, search_index, "self", &SEARCH_TYPE);
    reach->graph = &object->search.graph;
    lua_pushvalue(call.L, search_index);
    lua_setiuservalue(call.L, -2, 1);
    for (size_t i = 0; i < count; i++) check_memory(call, ARRAY_PUSH(&reach->starts, starts[i]));
    TimesRequest request = request_of(reach);
    check_memory(call, times_find(reach->graph, &request, &reach->times));
    report_memory(call.L,
                  reach->times.visits.count * sizeof(SpotVisit) + reach->graph->links.count);
}

static int result(lua_State *L) {
    Call call = {L, "world:reach"};
    const NavSearch *search =
        &((SearchObject *)check_object(call, 1, "self", &SEARCH_TYPE))->search;
    if (!search->is_done) call_fail(call, "the search is not done");
    push_reach(call, 1, search->starts.items, search->starts.count);
    return 1;
}

/* Pushes its search, which must not have been collected before it. */
static ReachObject *check_reach(Call call) {
    ReachObject *reach = check_object(call, 1, "self", &REACH_TYPE);
    lua_getiuservalue(call.L, 1, 1);
    check_object(call, -1, "self", &SEARCH_TYPE);
    return reach;
}

static int from(lua_State *L) {
    Call call = {L, "reach:from"};
    Origin origin = origin_placed_at(check_vec3(call, 2, "feet"));
    const ReachObject *reach = check_reach(call);
    NavStart start;
    check_memory(call, find_start(reach->graph, &origin, &start));
    if (start.spot == NO_INDEX) return 0;
    push_reach(call, lua_gettop(L), &start, 1);
    return 1;
}

static Goal check_goal(Call call, int index) {
    lua_State *L = call.L;
    Goal goal = {.kind = GOAL_POINT};
    if (test_object(L, index, &ACTOR_TYPE)) {
        lua_getfield(L, index, "position");
        goal.box.min = check_vec3(call, -1, "position");
    } else if (lua_istable(L, index) && lua_getfield(L, index, "min") != LUA_TNIL) {
        lua_getfield(L, index, "max");
        return (Goal){GOAL_REGION, check_box(call, -2)};
    } else if (lua_istable(L, index) && lua_getfield(L, index, "position") != LUA_TNIL) {
        goal.box.min = check_vec3(call, -1, "position");
        if (lua_getfield(L, index, "rests_at") != LUA_TNIL)
            goal.box.min = check_vec3(call, -1, "rests_at");
        lua_getfield(L, index, "kind");
        lua_pushliteral(L, "pickup");
        if (lua_rawequal(L, -1, -2)) goal.kind = GOAL_PICKUP;
    } else if (lua_istable(L, index) || lua_isuserdata(L, index)) {
        goal.box.min = check_vec3(call, index, "to");
    } else {
        call_fail_type(call, index, "to", "a point, a marker or a region");
    }
    goal.box.max = goal.box.min;
    return goal;
}

static int time_to(lua_State *L) {
    Call call = {L, "reach:time"};
    Goal goal = check_goal(call, 2);
    const ReachObject *reach = check_reach(call);
    Arrival arrival;
    check_memory(call,
                 find_arrival(reach->graph, &reach->times, &goal, &(TriangleList){0}, &arrival));
    if (arrival.spot == NO_INDEX)
        lua_pushnil(L);
    else
        lua_pushnumber(L, arrival.time);
    return 1;
}

static void destroy_route(void *object) {
    planned_route_free(object);
}

/* Holds a route while it is turned into tables, so that an error leaks nothing. */
static const ObjectType PLAN_TYPE = {
    .name = "route plan", .size = sizeof(PlannedRoute), .destroy = destroy_route};

static void set_trace(lua_State *L, const Trace *trace) {
    lua_newtable(L);
    lua_newtable(L);
    for (size_t i = 0; i < trace->count; i++) {
        push_vec3(L, trace->items[i].feet);
        lua_rawseti(L, -3, (lua_Integer)i + 1);
        lua_pushnumber(L, trace->items[i].time);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    lua_setfield(L, -3, "times");
    lua_setfield(L, -2, "points");
}

static int route_to(lua_State *L) {
    Call call = {L, "reach:route"};
    Goal goal = check_goal(call, 2);
    PlannedRoute *route = push_object(L, &PLAN_TYPE);
    const ReachObject *reach = check_reach(call);
    TimesRequest request = request_of(reach);
    check_memory(call, plan_route(reach->graph, &request, &reach->times, &goal, route));
    if (!route->is_found) {
        lua_pushnil(L);
        return 1;
    }
    lua_newtable(L);
    set_number(L, "time", route->time);
    set_boolean(L, "one_way", route->one_way);
    set_trace(L, &route->trace);
    push_route_legs(L, route->legs.items, route->legs.count);
    lua_setfield(L, -2, "legs");
    return 1;
}

static SpotReports *push_spot_reports(Call call, const ReachObject **reach) {
    SpotReports *reports = push_scratch_array(call.L);
    *reach = check_reach(call);
    check_memory(call, report_spots((*reach)->graph, &(*reach)->times, reports));
    return reports;
}

static int spots(lua_State *L) {
    const ReachObject *reach;
    const SpotReports *reports = push_spot_reports((Call){L, "reach:spots"}, &reach);
    lua_createtable(L, (int)reports->count, 0);
    for (size_t i = 0; i < reports->count; i++) {
        const SpotReport *report = &reports->items[i];
        lua_createtable(L, 0, 6);
        set_vec3(L, "position", reach->graph->spots.items[report->spot].hold.feet);
        set_number(L, "time", report->time);
        set_boolean(L, "one_way", !reach->times.returns[report->spot]);
        set_boolean(L, "trapped", report->is_trapped);
        set_integer(L, "component", report->component + 1);
        if (report->parent != NO_INDEX) {
            set_integer(L, "parent", report->parent + 1);
        }
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    return 1;
}

static int falls(lua_State *L) {
    const ReachObject *reach;
    const SpotReports *reports = push_spot_reports((Call){L, "reach:falls"}, &reach);
    lua_newtable(L);
    lua_Integer count = 0;
    for (size_t i = 0; i < reports->count; i++) {
        if (reports->items[i].fall == NO_INDEX) continue;
        lua_createtable(L, 0, 2);
        set_vec3(L, "position", reach->graph->falls.items[reports->items[i].fall].brink);
        set_integer(L, "spot", (lua_Integer)i + 1);
        lua_rawseti(L, -2, ++count);
    }
    return 1;
}

static void destroy_search(void *object) {
    search_free(&((SearchObject *)object)->search);
}

static void destroy_reach(void *object) {
    ReachObject *reach = object;
    ARRAY_FREE(&reach->starts);
    times_free(&reach->times);
}

static const ObjectType SEARCH_TYPE = {
    .name = "reach search",
    .size = sizeof(SearchObject),
    .methods = (const luaL_Reg[]){{"advance", advance}, {"result", result}, {NULL, NULL}},
    .destroy = destroy_search};

static const ObjectType REACH_TYPE = {.name = "reach",
                                      .size = sizeof(ReachObject),
                                      .user_values = 1,
                                      .methods = (const luaL_Reg[]){{"route", route_to},
                                                                    {"time", time_to},
                                                                    {"spots", spots},
                                                                    {"falls", falls},
                                                                    {"from", from},
                                                                    {NULL, NULL}},
                                      .destroy = destroy_reach};

void open_reach(lua_State *L) {
    open_follow(L);
    define_object_type(L, &SEARCH_TYPE);
    define_object_type(L, &REACH_TYPE);
    define_object_type(L, &PLAN_TYPE);
    lua_pushcfunction(L, begin_search);
    lua_setfield(L, -2, "begin_reach");
    lua_pushcfunction(L, gravity_on);
    lua_setfield(L, -2, "reach_gravity");
}
