/* Actors. */
#include "world/actor.h"

#include "bindings/collider.h"
#include "bindings/module.h"
#include "bindings/vec3.h"

static int move(lua_State *L) {
    Call call = {L, "actor:move"};
    check_object(call, 1, "self", &ACTOR_TYPE);
    Vec3 velocity = check_velocity(call, 2, "velocity");
    as_actor(begin_edit(call, &ACTOR_TYPE).collider)->wanted_velocity = velocity;
    return 0;
}

static int place(lua_State *L) {
    Call call = {L, "actor:place"};
    check_object(call, 1, "self", &ACTOR_TYPE);
    Vec3 feet = check_vec3(call, 2, "feet");
    Edit edit = begin_edit(call, &ACTOR_TYPE);
    collider_place(edit.world, edit.collider, (Placement){.position = feet});
    return 0;
}

static int remove_actor(lua_State *L) {
    return remove_collider((Call){L, "actor:remove"}, &ACTOR_TYPE);
}

enum { NAME, POSITION, VELOCITY, ALIVE, RADIUS, HEIGHT, DATA };
static const char *const FIELDS[] = {"name",   "position", "velocity", "alive",
                                     "radius", "height",   "data",     NULL};

static void get_field(lua_State *L, void *object, int field) {
    const Collider *collider = ((ColliderObject *)object)->collider;
    const Actor *actor = as_actor(collider);
    if (field == NAME) lua_pushstring(L, collider->name);
    if (field == POSITION) push_vec3(L, collider->placement.position);
    if (field == VELOCITY) push_vec3(L, collider->stance.velocity);
    if (field == ALIVE) lua_pushboolean(L, collider->alive);
    if (field == RADIUS) lua_pushnumber(L, actor->def.radius);
    if (field == HEIGHT) lua_pushnumber(L, actor->def.height);
    if (field == DATA) lua_getiuservalue(L, 1, ACTOR_DATA);
}

static const luaL_Reg METHODS[] = {
    {"move", move}, {"place", place}, {"remove", remove_actor}, {NULL, NULL}};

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
    def.kinematic = option_boolean(options, "kinematic", false);
    def.layers = option_layers(options, "layers", world, LAYER_SHOT);
    return def;
}

static int new_actor(lua_State *L) {
    static const char *const keys[] = {
        "position",      "name",      "on_hit", "radius", "height", "step_height",
        "max_slope_deg", "kinematic", "layers", "data",   NULL};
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
