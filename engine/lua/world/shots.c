/* Firing, and the questions about a shot that is not fired. */
#include "lua/world/shots.h"

#include "lua/geometry/batch.h"
#include "lua/geometry/strategy.h"
#include "lua/support/fields.h"
#include "lua/world/bullet.h"
#include "lua/world/hits.h"
#include "lua/world/hooks.h"

/* An owner that is long gone has nothing left to spare. */
static CaromActorId option_owner(Options options) {
    if (!option_push(options, "owner")) return 0;
    check_object(options.call, -1, "owner", &ACTOR_TYPE);
    const Thing *owner = check_solid(options.call, -1, "owner", 1);
    return owner->anchor.uses > 0 ? owner->id : 0;
}

CaromShot check_shot(Call call, int index, ChosenRules *rules) {
    static const char *const keys[] = {"position", "direction", "velocity", "owner", "eye",
                                       "target",   "ignore",    "rules",    "data",  NULL};
    check_type(call, index, "shot", LUA_TTABLE);
    Options options = check_options(call, index, keys);
    CaromShot shot = carom_default_shot();
    shot.position = vec3_out(require_vec3(options, "position"));
    shot.has_velocity = option_push(options, "velocity");
    if (shot.has_velocity)
        shot.velocity = check_point(call, -1, "velocity");
    else
        shot.direction = vec3_out(require_vec3(options, "direction"));
    shot.has_eye = option_push(options, "eye");
    if (shot.has_eye) shot.eye = check_point(call, -1, "eye");
    if (option_push(options, "ignore")) shot.ignore = read_ignored(call, &shot.ignore_count);
    if (option_push(options, "rules")) change_rules(call, rules, lua_gettop(call.L));
    shot.has_target = option_push(options, "target") &&
                      check_target(call, -1, 1, &shot.target, &shot.target_point);
    shot.owner = option_owner(options);
    option_push_typed(options, "data", LUA_TTABLE);
    return shot;
}

/* Pellets need objects from their birth if a hook may end them, or if the shot has data for them.
 * Otherwise only the first gets one, afterwards. */
static int fire(lua_State *L) {
    Call call = {L, "world:fire"};
    CaromWorld *world = check_world_to_edit(call, 1);
    lua_settop(L, 3);
    ChosenRules rules = check_rules(call, 2);
    CaromShot shot = check_shot(call, 3, &rules);
    const uint32_t at_birth = 1U << CAROM_EVENT_SPAWN | 1U << CAROM_EVENT_COUNTDOWN;
    if (!lua_isnil(L, -1) || rules.object->values.events & at_birth) shot.user = WATCHED;
    luaL_checkstack(L, 2 * LUA_MINSTACK, "hooks");
    lua_pushnil(L);
    shot.rules = hand_over(L, &rules);

    Visit visit;
    visit_begin(&visit, L, 1);
    visit.first_index = visit.error_index - 1;
    visit.data_index = visit.error_index - 2;
    CaromError error;
    CaromBulletId first = carom_fire(world, rules.object->projectile, &shot, &error);
    visit_end(&visit);
    check_done(call, first, &error);
    CaromBulletInfo info;
    if (!shot.user && carom_bullet_info(world, first, &info, NULL)) push_bullet(L, 1, &info);
    return 1;
}

static int fire_batch(lua_State *L) {
    static const char *const keys[] = {"count", "owner", NULL};
    Call call = {L, "world:fire_batch"};
    CaromWorld *world = check_world_to_edit(call, 1);
    lua_settop(L, 4);
    ChosenRules rules = check_rules(call, 2);
    const Batch *batch = check_batch(call, 3, "batch");
    Options options = check_options(call, 4, keys);
    lua_Integer size = (lua_Integer)batch->size;
    size_t count = option_integer(options, "count", size, 0, size);
    CaromShot shot = carom_default_shot();
    shot.owner = option_owner(options);
    luaL_checkstack(L, 2 * LUA_MINSTACK, "hooks");
    shot.rules = hand_over(L, &rules);

    Visit visit;
    visit_begin(&visit, L, 1);
    CaromError error;
    bool fired = carom_fire_batch(world, rules.object->projectile, &shot, (const CaromBatch *)batch,
                                  count, &error);
    visit_end(&visit);
    check_done(call, fired, &error);
    return 0;
}

static void destroy_prediction(void *object) {
    carom_prediction_destroy(*(CaromPrediction **)object);
    *(CaromPrediction **)object = NULL;
}

/* Owns a prediction while its tables are made, which may raise. */
static const ObjectType PREDICTION_TYPE = {
    .name = "prediction", .size = sizeof(CaromPrediction *), .destroy = destroy_prediction};

static void push_prediction(lua_State *L, const CaromPrediction *prediction, double radius) {
    lua_createtable(L, 0, 7);
    lua_createtable(L, (int)prediction->point_count, 0);
    for (size_t i = 0; i < prediction->point_count; i++) {
        push_vec3(L, vec3_in(prediction->points[i]));
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    lua_setfield(L, -2, "points");
    lua_createtable(L, (int)prediction->hit_count, 0);
    for (size_t i = 0; i < prediction->hit_count; i++) {
        push_impact(L, 1, prediction->hits[i], radius);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    lua_setfield(L, -2, "hits");
    set_vec3(L, "position", vec3_in(prediction->position));
    set_vec3(L, "velocity", vec3_in(prediction->velocity));
    set_number(L, "time", prediction->time);
    if (prediction->rest_time != CAROM_NONE) set_number(L, "rest_time", prediction->rest_time);
    set_string(L, "reason", END_REASONS[prediction->reason]);
}

static int predict(lua_State *L) {
    Call call = {L, "world:predict"};
    CaromWorld *world = check_world(call, 1, "self");
    lua_settop(L, 3);
    ChosenRules rules = check_rules(call, 2);
    CaromShot shot = check_shot(call, 3, &rules);
    CaromPrediction **prediction = push_object(L, &PREDICTION_TYPE);
    shot.rules = hand_over(L, &rules);
    CaromError error;
    *prediction = carom_predict(world, rules.object->projectile, &shot, &error);
    raise_strategy_error(L);
    check_done(call, *prediction, &error);
    push_prediction(L, *prediction, rules.object->values.radius);
    destroy_prediction(prediction);
    return 1;
}

/* A marker has more fields than a position, and is a target too. */
static CaromTarget check_aim_target(Call call, int index) {
    lua_State *L = call.L;
    if (test_object(L, index, &ACTOR_TYPE)) {
        const Thing *actor = check_solid(call, index, "target", 1);
        if (actor->anchor.uses == 0) call_fail(call, "'target' has been removed");
        return (CaromTarget){.actor = actor->id};
    }
    if (!lua_istable(L, index) || lua_getfield(L, index, "position") == LUA_TNIL)
        return (CaromTarget){.position = check_point(call, index, "target")};
    CaromTarget target = {.position = check_point(call, -1, "position")};
    target.velocity = option_point((Options){call, index}, "velocity", target.velocity);
    return target;
}

static int aim(lua_State *L) {
    Call call = {L, "world:aim"};
    CaromWorld *world = check_world(call, 1, "self");
    lua_settop(L, 4);
    ChosenRules rules = check_rules(call, 2);
    CaromVec3 from = check_point(call, 3, "from");
    CaromTarget target = check_aim_target(call, 4);
    CaromAim found;
    CaromError error = {""};
    if (!carom_aim(world, rules.object->projectile, hand_over(L, &rules), from, &target, &found,
                   &error)) {
        check_done(call, !error.message[0], &error);
        lua_pushnil(L);
        return 1;
    }
    push_vec3(L, vec3_in(found.low));
    push_vec3(L, vec3_in(found.high));
    lua_pushnumber(L, found.low_time);
    lua_pushnumber(L, found.high_time);
    return 4;
}

void open_shots(lua_State *L) {
    static const luaL_Reg methods[] = {{"fire", fire},
                                       {"fire_batch", fire_batch},
                                       {"predict", predict},
                                       {"aim", aim},
                                       {NULL, NULL}};
    define_object_type(L, &PREDICTION_TYPE);
    add_world_methods(L, methods);
}
