#include "lua/analysis/route.h"

#include "actors/actor.h"
#include "lua/analysis/core.h"
#include "lua/support/fields.h"

static const char *const KINDS[] = {"walk", "drop", "jump", "coast", "ride", NULL};
static const char *const ENDINGS[] = {"done", "launched", "teleported", "touching", NULL};

void push_route_legs(lua_State *L, const RouteLeg *legs, size_t count) {
    lua_createtable(L, (int)count, 0);
    for (size_t i = 0; i < count; i++) {
        lua_createtable(L, 0, 6);
        set_string(L, "kind", KINDS[legs[i].kind]);
        set_string(L, "ending", ENDINGS[legs[i].until]);
        set_vec3(L, "aim", legs[i].aim);
        set_vec3(L, "to", legs[i].end);
        set_number(L, "slack", legs[i].slack);
        set_number(L, "leave_at", legs[i].leave_at);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
}

static RouteLeg check_leg(Call call, int index) {
    static const char *const keys[] = {"kind", "ending", "aim", "to", "slack", "leave_at", NULL};
    check_type(call, index, "leg", LUA_TTABLE);
    Options leg = check_options(call, index, keys);
    RouteLeg read = {.kind = (LegKind)option_choice(leg, "kind", LEG_WALK, KINDS)};
    read.until = (LegEnding)option_choice(leg, "ending", UNTIL_DONE, ENDINGS);
    read.end = require_vec3(leg, "to");
    read.aim = option_vec3(leg, "aim", read.end);
    read.slack = option_range(leg, "slack", EXACTLY, 0, 1e9);
    read.leave_at = option_range(leg, "leave_at", 0, 0, 1e12);
    return read;
}

static RouteLeg check_waypoint(Call call, int index) {
    Vec3 point = check_vec3(call, index, "points");
    return (RouteLeg){.kind = LEG_WALK, .aim = point, .end = point, .slack = EXACTLY};
}

/* Reads a route's `legs`, or else walks to each of its `points`. They are in memory that it leaves
 * on the stack. */
static const RouteLeg *check_route(Call call, int index, size_t *count) {
    static const char EXPECTED[] = "a route from reach:route, or { points = { ... } }";
    lua_State *L = call.L;
    if (!lua_istable(L, index)) call_fail_type(call, index, "route", EXPECTED);
    bool has_legs = lua_getfield(L, index, "legs") == LUA_TTABLE;
    if (!has_legs && lua_getfield(L, index, "points") != LUA_TTABLE)
        call_fail(call, "'route' must be %s", EXPECTED);
    int list = lua_gettop(L);
    for (*count = 0; lua_rawgeti(L, list, (lua_Integer)*count + 1) != LUA_TNIL; ++*count)
        lua_pop(L, 1);
    lua_settop(L, list);
    RouteLeg *legs = lua_newuserdatauv(L, *count * sizeof *legs, 0);
    for (size_t i = 0; i < *count; i++) {
        lua_rawgeti(L, list, (lua_Integer)i + 1);
        legs[i] = has_legs ? check_leg(call, list + 2) : check_waypoint(call, list + 2);
        lua_settop(L, list + 1);
    }
    return legs;
}

static int follow(lua_State *L) {
    Call call = {L, "actor:follow"};
    check_object(call, 1, "self", &ACTOR_TYPE);
    size_t count;
    const RouteLeg *legs = check_route(call, 2, &count);
    Edit edit;
    begin_edit(&edit, call, &ACTOR_TYPE);
    if (!edit.world) return 0;
    Actor *actor = find_living(edit.world, edit.id, CAROM_ACTOR, &edit.error);
    check_done(call, actor, &edit.error);
    if (actor->def.kinematic) call_fail(call, "a kinematic actor cannot walk a route");
    Route *route = route_new(legs, count);
    if (!route) call_fail(call, "out of memory");
    actor_follow(actor, route);
    return 0;
}

void open_follow(lua_State *L) {
    lua_getfield(L, -1, ACTOR_TYPE.name);
    lua_pushcfunction(L, follow);
    lua_setfield(L, -2, "follow");
    lua_pop(L, 1);
}
