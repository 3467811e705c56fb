/* Actors. */
#include "actors/actor.h"

#include "actors/reason.h"
#include "lua/geometry/vec3.h"
#include "lua/module.h"
#include "lua/world/collider.h"

static Actor *actor_to_edit(Call call) {
    return as_actor(begin_edit(call, &ACTOR_TYPE).collider);
}

static int apply_velocity(Call call, void (*apply)(Actor *actor, Vec3 velocity)) {
    check_object(call, 1, "self", &ACTOR_TYPE);
    Vec3 velocity = check_velocity(call, 2, "velocity");
    apply(actor_to_edit(call), velocity);
    return 0;
}

static int move(lua_State *L) {
    return apply_velocity((Call){L, "actor:move"}, actor_move);
}

static int push(lua_State *L) {
    return apply_velocity((Call){L, "actor:push"}, actor_push);
}

static int jump(lua_State *L) {
    Call call = {L, "actor:jump"};
    check_object(call, 1, "self", &ACTOR_TYPE);
    double speed = check_range(call, 2, "speed", -SPEED_LIMIT, SPEED_LIMIT);
    actor_jump(actor_to_edit(call), speed);
    return 0;
}

static int place(lua_State *L) {
    Call call = {L, "actor:place"};
    check_object(call, 1, "self", &ACTOR_TYPE);
    Vec3 feet = check_vec3(call, 2, "feet");
    Edit edit = begin_edit(call, &ACTOR_TYPE);
    actor_place(edit.world, as_actor(edit.collider), feet);
    return 0;
}

static int remove_actor(lua_State *L) {
    return remove_collider((Call){L, "actor:remove"}, &ACTOR_TYPE);
}

/* Pushes the hit or nil, and says which. The actor is at index 1. */
static bool push_touch(lua_State *L, const Touch *touch) {
    World *world = push_world_of((Call){L, "actor"}, 1);
    WorldHit hit = {touch->hit, living_collider(world, touch->serial)};
    if (hit.collider)
        push_world_hit(L, lua_gettop(L), &hit);
    else
        lua_pushnil(L);
    return hit.collider;
}

static void push_blocker(lua_State *L, const Actor *actor) {
    const Touch *touch = &actor->gait.blocked_by;
    const Collider *blocker = living_collider(push_world_of((Call){L, "actor"}, 1), touch->serial);
    char reason[REASON_SIZE];
    if (blocker) word_refusal(actor, blocker, reason);
    if (!push_touch(L, touch)) return;
    lua_pushstring(L, reason);
    lua_setfield(L, -2, "reason");
}

enum {
    POSITION,
    VELOCITY,
    GROUNDED,
    ALIVE,
    GROUND,
    BLOCKED_BY,
    NAME,
    RADIUS,
    HEIGHT,
    STEP_HEIGHT,
    MAX_SLOPE_DEG,
    SPEED,
    JUMP_SPEED,
    YAW_DEG,
    GRAVITY_SCALE,
    KINEMATIC,
    LAYERS,
    ON_HIT,
    DATA,
    FIELD_COUNT
};

static const char *const FIELDS[FIELD_COUNT + 1] = {
    "position",      "velocity",  "grounded",    "alive",         "ground", "blocked_by", "name",
    "radius",        "height",    "step_height", "max_slope_deg", "speed",  "jump_speed", "yaw_deg",
    "gravity_scale", "kinematic", "layers",      "on_hit",        "data"};

static void get_setting(lua_State *L, const Actor *actor, int field) {
    const ActorDef *def = &actor->def;
    if (field == NAME) lua_pushstring(L, actor->collider.name);
    if (field == RADIUS) lua_pushnumber(L, def->radius);
    if (field == HEIGHT) lua_pushnumber(L, def->height);
    if (field == STEP_HEIGHT) lua_pushnumber(L, def->step_height);
    if (field == MAX_SLOPE_DEG) lua_pushnumber(L, def->max_slope_deg);
    if (field == SPEED) lua_pushnumber(L, def->speed);
    if (field == JUMP_SPEED) lua_pushnumber(L, def->jump_speed);
    if (field == YAW_DEG) lua_pushnumber(L, def->yaw_deg);
    if (field == GRAVITY_SCALE) lua_pushnumber(L, def->gravity_scale);
    if (field == KINEMATIC) lua_pushboolean(L, def->kinematic);
    if (field == LAYERS) push_layer_names(L, push_world_of((Call){L, "actor"}, 1), def->layers);
    if (field == ON_HIT) lua_getiuservalue(L, 1, ACTOR_ON_HIT);
    if (field == DATA) lua_getiuservalue(L, 1, ACTOR_DATA);
}

static void get_field(lua_State *L, void *object, int field) {
    const Collider *collider = ((ColliderObject *)object)->collider;
    const Actor *actor = as_actor(collider);
    const Gait *gait = &actor->gait;
    if (field == POSITION) push_vec3(L, collider->placement.position);
    if (field == VELOCITY) push_vec3(L, gait->velocity);
    if (field == GROUNDED) lua_pushboolean(L, gait->grounded);
    if (field == ALIVE) lua_pushboolean(L, collider->alive);
    if (field == GROUND) push_touch(L, gait->grounded ? &gait->ground : &(Touch){0});
    if (field == BLOCKED_BY) push_blocker(L, actor);
    if (field >= NAME) get_setting(L, actor, field);
}

static const luaL_Reg METHODS[] = {
    {"move", move},   {"push", push},           {"jump", jump},
    {"place", place}, {"remove", remove_actor}, {NULL, NULL},
};

const ObjectType ACTOR_TYPE = {
    .name = "actor",
    .size = sizeof(ColliderObject),
    .user_values = ACTOR_USER_VALUES,
    .methods = METHODS,
    .fields = FIELDS,
    .get = get_field,
    .destroy = destroy_collider_object,
};

static ActorDef check_actor_def(Options options, World *world) {
    ActorDef def;
    def.radius = option_range(options, "radius", 0.4, 1e-3, 1e4);
    def.height = option_range(options, "height", greater(1.8, 2 * def.radius), 2 * def.radius, 1e5);
    def.step_height = option_range(options, "step_height", 0.3, 0, 1e5);
    def.max_slope_deg = option_range(options, "max_slope_deg", 45, 0, 90);
    def.speed = option_range(options, "speed", 5, 0, SPEED_LIMIT);
    def.jump_speed = option_range(options, "jump_speed", 5, 0, SPEED_LIMIT);
    def.yaw_deg = option_range(options, "yaw_deg", 0, -1e9, 1e9);
    def.gravity_scale = option_range(options, "gravity_scale", 1, -1e3, 1e3);
    def.kinematic = option_boolean(options, "kinematic", false);
    def.layers = option_layers(options, "layers", world, LAYER_SHOT);
    return def;
}

static int new_actor(lua_State *L) {
    static const char *const keys[] = {
        "position",    "name",          "on_hit",    "radius",        "height",
        "step_height", "max_slope_deg", "kinematic", "layers",        "data",
        "speed",       "jump_speed",    "yaw_deg",   "gravity_scale", NULL};
    Call call = {L, "world:actor"};
    World *world = check_world_to_edit(call, 1);
    Options options = check_options(call, 2, keys);
    ActorDef def = check_actor_def(options, world);
    Vec3 feet = option_vec3(options, "position", vec3_splat(0));
    const char *name = option_string(options, "name", NULL);
    bool watches_hits = option_push(options, "on_hit");
    if (watches_hits)
        check_type(call, -1, "on_hit", LUA_TFUNCTION);
    else
        lua_pushnil(L);
    if (!option_push(options, "data")) lua_newtable(L);
    check_type(call, -1, "data", LUA_TTABLE);

    ColliderObject *object = begin_collider(L, &ACTOR_TYPE);
    lua_insert(L, -3);
    lua_setiuservalue(L, -3, ACTOR_DATA);
    lua_setiuservalue(L, -2, ACTOR_ON_HIT);
    Error error;
    finish_collider(call, object, (Collider *)actor_add(world, &def, feet, name, &error), &error);
    object->collider->watches_hits = watches_hits;
    return 1;
}

static int actors(lua_State *L) {
    check_world((Call){L, "world:actors"}, 1, "self");
    push_living(L, 1, COLLIDER_ACTOR);
    return 1;
}

void open_actor(lua_State *L) {
    static const luaL_Reg methods[] = {{"actor", new_actor}, {"actors", actors}, {NULL, NULL}};
    define_object_type(L, &ACTOR_TYPE);
    add_world_methods(L, methods);
}
