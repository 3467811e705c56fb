/* world:find_shot. */
#include "analysis/find_shot.h"

#include "actors/actor.h"
#include "lua/analysis/core.h"
#include "lua/geometry/strategy.h"
#include "lua/geometry/vec3.h"
#include "lua/module.h"

enum { WORLD = 1, RULES, FROM, TO, OPTIONS };

/* Someone of an actor's default size. */
static Zone zone_of_marker(Vec3 feet) {
    return zone_of_capsule((Capsule){vec3_add(feet, vec3(0, 0.9, 0)), vec3(0, 0.5, 0), 0.4});
}

static Zone check_zone(Call call, int index, const char *what) {
    static const char EXPECTED[] = "a region { min =, max = }, a marker { position = } or an actor";
    lua_State *L = call.L;
    if (test_object(L, index, &ACTOR_TYPE)) {
        const Actor *actor = as_actor(check_collider(call, index, what, WORLD));
        return zone_of_capsule(actor_capsule(actor, actor->collider.pose.position));
    }
    if (!lua_istable(L, index)) call_fail_type(call, index, what, EXPECTED);
    if (lua_getfield(L, index, "min") != LUA_TNIL) {
        lua_getfield(L, index, "max");
        return (Zone){.core = check_box(call, -2)};
    }
    if (lua_getfield(L, index, "position") == LUA_TNIL)
        call_fail(call, "'%s' must be %s", what, EXPECTED);
    return zone_of_marker(check_vec3(call, -1, "position"));
}

static void push_shot(lua_State *L, const ShotRequest *request, const ShotAnswer *answer,
                      bool homes) {
    lua_newtable(L);
    push_vec3(L, answer->position);
    lua_setfield(L, -2, "position");
    push_vec3(L, answer->direction);
    lua_setfield(L, -2, "direction");
    push_collider(L, WORLD, answer->owner);
    lua_setfield(L, -2, "owner");
    if (!homes) return;
    push_vec3(L, box_center(request->to.core));
    lua_setfield(L, -2, "target");
}

static int find(lua_State *L) {
    static const char *const keys[] = {"shots", "seed", "ignore", NULL};
    Call call = {L, "world:find_shot"};
    CaromWorld *world = check_world(call, WORLD, "self");
    ShotRequest request = {.world = &world->world, .bullets = &world->bullets};
    lua_settop(L, OPTIONS);
    ChosenRules rules = check_rules(call, RULES);
    request.from = check_zone(call, FROM, "from");
    request.to = check_zone(call, TO, "to");
    Options options = check_options(call, OPTIONS, keys);
    request.shot_limit = option_integer(options, "shots", 100000, 1, 1000000000);
    request.seed = (uint64_t)option_integer(options, "seed", 1, LUA_MININTEGER, LUA_MAXINTEGER);
    if (option_push(options, "ignore"))
        request.ignoring.ignored = read_ignored(call, &request.ignoring.ignored_count);

    ShotAnswer answer;
    Error error;
    request.rules = take_rules(call, &rules);
    bool searched = find_shot(&request, &answer, &error);
    release(request.rules);
    raise_strategy_error(L);
    if (!searched) call_fail(call, "%s", error.message);
    if (answer.found)
        push_shot(L, &request, &answer, rules.object->values.homing > 0);
    else
        lua_pushnil(L);
    lua_pushinteger(L, answer.tried);
    return 2;
}

void open_find_shot(lua_State *L) {
    static const luaL_Reg methods[] = {{"find_shot", find}, {NULL, NULL}};
    add_world_methods(L, methods);
}
