/* Firing, and the questions about a shot that is not fired. */
#include "lua/world/shots.h"

#include "bullets/aim.h"
#include "bullets/predict.h"
#include "lua/geometry/batch.h"
#include "lua/geometry/strategy.h"
#include "lua/geometry/vec3.h"
#include "lua/module.h"
#include "lua/support/fields.h"
#include "lua/world/bullet.h"
#include "lua/world/collider.h"
#include "lua/world/hooks.h"
#include "lua/world/rules.h"

/* The core is about to take a reference, so the object must be anchored again if it was let go. */
static Collider *hold_collider(Call call, const char *what) {
    Collider *collider = check_collider(call, -1, what, 1);
    anchor(call.L, 1, -1);
    return collider;
}

static Collider *option_owner(Options options) {
    if (!option_push(options, "owner")) return NULL;
    check_object(options.call, -1, "owner", &ACTOR_TYPE);
    return hold_collider(options.call, "owner");
}

static Vec3 shot_velocity(Options options, const Rules *rules) {
    if (option_push(options, "velocity")) return check_velocity(options.call, -1, "velocity");
    Vec3 direction = require_vec3(options, "direction");
    if (vec3_is_zero(direction)) call_fail(options.call, "'direction' must not be zero");
    direction = vec3_divide(direction, vec3_magnitude(direction));
    return vec3_scale(vec3_normalized(direction), rules->speed);
}

Shot check_shot(Call call, int index, const Rules *rules) {
    static const char *const keys[] = {"position", "direction", "velocity", "owner",
                                       "eye",      "target",    "data",     NULL};
    check_type(call, index, "shot", LUA_TTABLE);
    Options options = check_options(call, index, keys);
    Shot shot = {.position = require_vec3(options, "position")};
    shot.velocity = shot_velocity(options, rules);
    shot.has_eye = option_push(options, "eye");
    if (shot.has_eye) shot.eye = check_vec3(call, -1, "eye");
    shot.has_target = option_push(options, "target");
    if (shot.has_target && test_collider(call.L, -1))
        shot.target = check_collider(call, -1, "target", 1);
    else if (shot.has_target)
        shot.target_point = check_vec3(call, -1, "target");
    shot.owner = option_owner(options);
    if (option_push(options, "data"))
        check_type(call, -1, "data", LUA_TTABLE);
    else
        lua_pushnil(call.L);
    return shot;
}

/* Pushes the pellet. The shot's data is at `data`. */
static void fire_pellet(Call call, Rules *rules, const Shot *shot, int data) {
    lua_State *L = call.L;
    anchor(L, 1, 2);
    push_blank_bullet(L, 1, rules, shot->owner);
    if (!lua_isnil(L, data)) {
        push_bullet_data(L, -1);
        copy_fields(L, data);
        lua_pop(L, 1);
    }
    anchor(L, 1, 2);
    Error error;
    World *world = check_world(call, 1, "self");
    Bullet *bullet = bullet_create(world, rules, shot, &error);
    if (!bullet) call_fail(call, "%s", error.message);
    bind_bullet(L, 1, bullet);
    Visit visit;
    bullet_spawn(visit_begin(&visit, L, 1), bullet);
    visit_end(&visit);
}

static int fire(lua_State *L) {
    Call call = {L, "world:fire"};
    check_world_to_edit(call, 1);
    lua_settop(L, 3);
    Rules *rules = check_rules(call, 2);
    Shot shot = check_shot(call, 3, rules);
    int data = lua_gettop(L);
    for (int pellet = 0; pellet < (int)rules->pellets; pellet++) {
        fire_pellet(call, rules, &shot, data);
        lua_settop(L, data + 1);
    }
    return 1;
}

static void check_directions(Call call, const Batch *batch, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (vec3_equal(batch->ends[i].from, batch->ends[i].to))
            call_fail(call, "entry %zu of the batch has no direction: 'from' equals 'to'", i + 1);
}

static int fire_batch(lua_State *L) {
    static const char *const keys[] = {"count", "owner", NULL};
    Call call = {L, "world:fire_batch"};
    check_world_to_edit(call, 1);
    lua_settop(L, 4);
    Rules *rules = check_rules(call, 2);
    const Batch *batch = check_batch(call, 3, "batch");
    Options options = check_options(call, 4, keys);
    lua_Integer size = (lua_Integer)batch->size;
    size_t count = option_integer(options, "count", size, 0, size);
    Shot shot = {.owner = option_owner(options)};
    check_directions(call, batch, count);
    anchor(L, 1, 2);

    Visit visit;
    World *world = visit_begin(&visit, L, 1);
    Error error;
    bool fired = true;
    for (size_t i = 0; fired && i < count; i++) {
        shot.position = batch->ends[i].from;
        Vec3 direction = vec3_normalized(vec3_sub(batch->ends[i].to, shot.position));
        shot.velocity = vec3_scale(direction, rules->speed);
        fired = world_fire(world, rules, &shot, &error);
    }
    visit_end(&visit);
    if (!fired) call_fail(call, "%s", error.message);
    return 0;
}

static void destroy_prediction(void *object) {
    prediction_free(object);
}

/* Owns a prediction's memory while its tables are made, which may raise. */
static const ObjectType PREDICTION_TYPE = {
    .name = "prediction", .size = sizeof(Prediction), .destroy = destroy_prediction};

static void push_prediction(lua_State *L, const Prediction *prediction, double radius,
                            double birth) {
    lua_createtable(L, 0, 5);
    lua_createtable(L, (int)prediction->points.count, 0);
    for (size_t i = 0; i < prediction->points.count; i++) {
        push_vec3(L, prediction->points.items[i]);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    lua_setfield(L, -2, "points");
    lua_createtable(L, (int)prediction->contacts.count, 0);
    for (size_t i = 0; i < prediction->contacts.count; i++) {
        const PredictedContact *met = &prediction->contacts.items[i];
        push_contact(L, 1, &met->contact, &met->state, radius);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    lua_setfield(L, -2, "hits");
    set_vec3(L, "position", prediction->end.position);
    set_number(L, "time", prediction->end.time - birth);
    set_string(L, "reason", END_REASONS[prediction->reason]);
}

static int predict(lua_State *L) {
    Call call = {L, "world:predict"};
    World *world = check_world(call, 1, "self");
    lua_settop(L, 3);
    Rules *rules = check_rules(call, 2);
    Shot shot = check_shot(call, 3, rules);
    Prediction *prediction = push_object(L, &PREDICTION_TYPE);
    Error error;
    bool made = world_predict(world, rules, &shot, NULL, prediction, &error);
    raise_strategy_error(L);
    if (!made) call_fail(call, "%s", error.message);
    push_prediction(L, prediction, rules->radius, world->now);
    prediction_free(prediction);
    return 1;
}

static int aim(lua_State *L) {
    Call call = {L, "world:aim"};
    const World *world = check_world(call, 1, "self");
    lua_settop(L, 4);
    const Rules *rules = check_rules(call, 2);
    Vec3 from = check_vec3(call, 3, "from"), target = check_vec3(call, 4, "target");
    if (vec3_equal(from, target)) call_fail(call, "'from' and 'target' must differ");
    Aim aim;
    if (!world_aim(world, rules, from, target, &aim)) {
        lua_pushnil(L);
        return 1;
    }
    push_vec3(L, aim.low);
    push_vec3(L, aim.high);
    return 2;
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
