/* Volumes. scripts/carom/world.lua builds their indexes. */
#include "lua/geometry/index.h"
#include "lua/geometry/vec3.h"
#include "lua/world/hooks.h"
#include "lua/world/things.h"

static int contains(lua_State *L) {
    Call call = {L, "volume:contains"};
    const Thing *thing = check_object(call, 1, "self", &VOLUME_TYPE);
    CaromVec3 point = check_point(call, 2, "point");
    CaromWorld *world = push_world_of(call, 1);
    CaromError error = {""};
    lua_pushboolean(L, carom_is_alive(world, thing->id) &&
                           carom_volume_contains(world, thing->id, point, &error));
    check_done(call, !error.message[0], &error);
    return 1;
}

static int place(lua_State *L) {
    Call call = {L, "volume:place"};
    Thing *thing = check_object(call, 1, "self", &VOLUME_TYPE);
    lua_settop(L, 3);
    refresh_thing(L, thing);
    CaromVec3 position = check_point(call, 2, "position");
    CaromVec3 rotation =
        lua_isnil(L, 3) ? thing->volume.rotation_deg : check_point(call, 3, "rotation_deg");
    Edit edit;
    begin_edit(&edit, call, &VOLUME_TYPE);
    if (edit.world) carom_volume_place(edit.world, edit.id, position, rotation, NULL);
    return 0;
}

static int remove_volume(lua_State *L) {
    return remove_thing((Call){L, "volume:remove"}, &VOLUME_TYPE);
}

enum { NAME, MESH, POSITION, ROTATION_DEG, DRAG, GRAVITY_SCALE, LIQUID, ALIVE };

static const char *const FIELDS[] = {
    "name", "mesh", "position", "rotation_deg", "drag", "gravity_scale", "liquid", "alive", NULL};

static void get_field(lua_State *L, void *object, int field) {
    Thing *thing = object;
    const CaromWorld *world = refresh_thing(L, thing);
    if (field == NAME) lua_getiuservalue(L, 1, THING_NAME);
    if (field == MESH) lua_getiuservalue(L, 1, THING_INDEX);
    if (field == MESH) lua_getfield(L, -1, "mesh");
    if (field == POSITION) push_vec3(L, vec3_in(thing->volume.position));
    if (field == ROTATION_DEG) push_vec3(L, vec3_in(thing->volume.rotation_deg));
    if (field == DRAG) lua_pushnumber(L, thing->volume.drag);
    if (field == GRAVITY_SCALE) lua_pushnumber(L, thing->volume.gravity_scale);
    if (field == LIQUID) lua_pushboolean(L, thing->volume.liquid);
    if (field == ALIVE) lua_pushboolean(L, carom_is_alive(world, thing->id));
}

static const luaL_Reg METHODS[] = {
    {"contains", contains}, {"place", place}, {"remove", remove_volume}, {NULL, NULL}};

const ObjectType VOLUME_TYPE = {
    .name = "volume",
    .size = sizeof(Thing),
    .user_values = VOLUME_ON_EXIT,
    .methods = METHODS,
    .metamethods = THING_METAMETHODS,
    .fields = FIELDS,
    .get = get_field,
};

/* Takes the world, an index and the options of world:volume. */
static int add_volume(lua_State *L) {
    static const char *const keys[] = {"name",          "position", "rotation_deg", "drag",
                                       "gravity_scale", "liquid",   "bullets",      "on_enter",
                                       "on_exit",       NULL};
    Call call = {L, "world:volume"};
    CaromWorld *world = check_world_to_edit(call, 1);
    CaromVolumeDef def = carom_default_volume_def();
    def.mesh = (CaromMesh *)check_index(call, 2, "index");
    Options options = check_options(call, 3, keys);
    def.position = option_point(options, "position", def.position);
    def.rotation_deg = option_point(options, "rotation_deg", def.rotation_deg);
    def.drag = option_number(options, "drag", def.drag);
    def.gravity_scale = option_number(options, "gravity_scale", def.gravity_scale);
    def.liquid = option_boolean(options, "liquid", def.liquid);
    def.bullets = option_boolean(options, "bullets", def.bullets);
    def.user = begin_thing(options, &VOLUME_TYPE, &def.name, NULL);
    def.reports = keep_option(options, "on_enter", LUA_TFUNCTION, VOLUME_ON_ENTER);
    def.reports |= keep_option(options, "on_exit", LUA_TFUNCTION, VOLUME_ON_EXIT);
    lua_pushvalue(L, 2);
    lua_setiuservalue(L, -2, THING_INDEX);
    anchor(L, 1, -1);
    CaromError error;
    finish_thing(call, def.user, carom_volume_create(world, &def, &error), &error);
    return 1;
}

static int volumes(lua_State *L) {
    return push_living((Call){L, "world:volumes"}, CAROM_VOLUME);
}

void open_volume(lua_State *L) {
    define_object_type(L, &VOLUME_TYPE);
    add_world_methods(L, (const luaL_Reg[]){{"volumes", volumes}, {NULL, NULL}});
    lua_pushcfunction(L, add_volume);
    lua_setfield(L, -2, "add_volume");
}
