/* Bodies. scripts/carom/world.lua builds their indexes. */
#include "world/body.h"

#include "lua/geometry/index.h"
#include "lua/geometry/vec3.h"
#include "lua/module.h"
#include "lua/world/collider.h"

static int move(lua_State *L) {
    Call call = {L, "body:move"};
    check_object(call, 1, "self", &BODY_TYPE);
    Vec3 velocity = check_velocity(call, 2, "velocity");
    Edit edit = begin_edit(call, &BODY_TYPE);
    body_move(edit.world, as_body(edit.collider), velocity);
    return 0;
}

static int place(lua_State *L) {
    Call call = {L, "body:place"};
    const ColliderObject *object = check_object(call, 1, "self", &BODY_TYPE);
    Body *body = as_body(object->collider);
    Vec3 position = check_vec3(call, 2, "position");
    Vec3 turn = lua_isnoneornil(L, 3) ? body->rotation_deg : check_vec3(call, 3, "rotation_deg");
    body_place(begin_edit(call, &BODY_TYPE).world, body, position, turn);
    return 0;
}

static int remove_body(lua_State *L) {
    return remove_collider((Call){L, "body:remove"}, &BODY_TYPE);
}

enum {
    NAME,
    POSITION,
    ROTATION_DEG,
    VELOCITY,
    MESH,
    INDEX,
    LAYERS,
    MATERIAL,
    ALIVE,
    PIVOT,
    PROPERTIES
};
static const char *const FIELDS[] = {"name",  "position", "rotation_deg", "velocity",
                                     "mesh",  "index",    "layers",       "material",
                                     "alive", "pivot",    "properties",   NULL};

static void get_field(lua_State *L, void *object, int field) {
    const Collider *collider = ((ColliderObject *)object)->collider;
    const Body *body = as_body(collider);
    if (field == NAME) lua_pushstring(L, collider->name);
    if (field == POSITION) push_vec3(L, collider->placement.position);
    if (field == ROTATION_DEG) push_vec3(L, body->rotation_deg);
    if (field == VELOCITY) push_vec3(L, body->velocity);
    if (field == INDEX || field == MESH) lua_getiuservalue(L, 1, BODY_INDEX);
    if (field == MESH) lua_getfield(L, -1, "mesh");
    if (field == LAYERS)
        push_layer_names(L, push_world_of((Call){L, "body"}, 1), collider->entry.layers);
    if (field == MATERIAL) lua_pushstring(L, body->material);
    if (field == PIVOT) push_vec3(L, body->pivot);
    if (field == PROPERTIES) lua_getiuservalue(L, 1, BODY_PROPERTIES);
    if (field == ALIVE) lua_pushboolean(L, collider->alive);
}

static const luaL_Reg METHODS[] = {
    {"move", move}, {"place", place}, {"remove", remove_body}, {NULL, NULL}};

const ObjectType BODY_TYPE = {
    .name = "body",
    .size = sizeof(ColliderObject),
    .user_values = BODY_USER_VALUES,
    .methods = METHODS,
    .fields = FIELDS,
    .get = get_field,
    .destroy = destroy_collider_object,
};

/* Takes the world, an index and the options of world:add. */
static int add_body(lua_State *L) {
    static const char *const keys[] = {"layers",       "material", "name",       "position",
                                       "rotation_deg", "pivot",    "properties", NULL};
    Call call = {L, "world:add"};
    World *world = check_world_to_edit(call, 1);
    BodyDef def = {.index = check_index(call, 2, "index")};
    Options options = check_options(call, 3, keys);
    def.position = option_vec3(options, "position", vec3_splat(0));
    def.rotation_deg = option_vec3(options, "rotation_deg", vec3_splat(0));
    def.name = option_string(options, "name", NULL);
    def.material = option_string(options, "material", NULL);
    def.layers = option_layers(options, "layers", world, BUILT_IN_LAYERS);

    def.pivot = option_vec3(options, "pivot", vec3_splat(0));
    if (!option_push(options, "properties")) lua_newtable(L);
    check_type(call, -1, "properties", LUA_TTABLE);
    ColliderObject *object = begin_collider(L, &BODY_TYPE);
    lua_insert(L, -2);
    lua_setiuservalue(L, -2, BODY_PROPERTIES);
    lua_pushvalue(L, 2);
    lua_setiuservalue(L, -2, BODY_INDEX);
    Error error;
    finish_collider(call, object, (Collider *)body_add(world, &def, &error), &error);
    return 1;
}

static int set_body_index(lua_State *L) {
    Call call = {L, "world:set_index"};
    Index *index = check_index(call, 2, "index");
    Body *body = as_body(begin_edit(call, &BODY_TYPE).collider);
    if (index_mesh(index) != index_mesh(body->index))
        call_fail(call, "the new index is not over the body's mesh");
    body_set_index(body, index);
    lua_pushvalue(L, 2);
    lua_setiuservalue(L, 1, BODY_INDEX);
    return 0;
}

static int world_bodies(lua_State *L) {
    check_world((Call){L, "world_bodies"}, 1, "world");
    push_living(L, 1, COLLIDER_BODY);
    return 1;
}

void open_body(lua_State *L) {
    static const luaL_Reg functions[] = {{"add_body", add_body},
                                         {"set_body_index", set_body_index},
                                         {"world_bodies", world_bodies},
                                         {NULL, NULL}};
    define_object_type(L, &BODY_TYPE);
    luaL_setfuncs(L, functions, 0);
}
