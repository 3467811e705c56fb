/* Bodies. scripts/carom/world.lua builds their indexes. */
#include "lua/geometry/index.h"
#include "lua/geometry/vec3.h"
#include "lua/world/things.h"

static int drive(Call call, const char *what,
                 bool (*set)(CaromWorld *, CaromBodyId, CaromVec3, CaromError *)) {
    check_object(call, 1, "self", &BODY_TYPE);
    CaromVec3 rate = check_point(call, 2, what);
    Edit edit;
    begin_edit(&edit, call, &BODY_TYPE);
    check_done(call, !edit.world || set(edit.world, edit.id, rate, &edit.error), &edit.error);
    return 0;
}

static int move(lua_State *L) {
    return drive((Call){L, "body:move"}, "velocity", carom_body_move);
}

static int spin(lua_State *L) {
    return drive((Call){L, "body:spin"}, "deg_per_second", carom_body_spin);
}

static int place(lua_State *L) {
    Call call = {L, "body:place"};
    check_object(call, 1, "self", &BODY_TYPE);
    bool turns = !lua_isnoneornil(L, 3);
    CaromVec3 position = check_point(call, 2, "position");
    CaromVec3 rotation = turns ? check_point(call, 3, "rotation_deg") : position;
    Edit edit;
    begin_edit(&edit, call, &BODY_TYPE);
    if (edit.world) carom_body_place(edit.world, edit.id, position, turns ? &rotation : NULL, NULL);
    return 0;
}

static int remove_body(lua_State *L) {
    return remove_thing((Call){L, "body:remove"}, &BODY_TYPE);
}

enum {
    NAME,
    MATERIAL,
    PROPERTIES,
    INDEX,
    MESH,
    POSITION,
    ROTATION_DEG,
    PIVOT,
    VELOCITY,
    SPIN_RATE,
    LAYERS,
    ALIVE
};

static const char *const FIELDS[] = {
    "name",  "material", "properties", "index",  "mesh",  "position", "rotation_deg",
    "pivot", "velocity", "spin_rate",  "layers", "alive", NULL};

static void get_field(lua_State *L, void *object, int field) {
    Thing *thing = object;
    const CaromWorld *world = field >= POSITION ? refresh_thing(L, thing) : NULL;
    if (field == NAME) lua_getiuservalue(L, 1, THING_NAME);
    if (field == MATERIAL) lua_getiuservalue(L, 1, THING_MATERIAL);
    if (field == PROPERTIES) push_own_table(L, THING_DATA);
    if (field == INDEX || field == MESH) lua_getiuservalue(L, 1, THING_INDEX);
    if (field == MESH) lua_getfield(L, -1, "mesh");
    if (field == POSITION) push_vec3(L, vec3_in(thing->body.position));
    if (field == ROTATION_DEG) push_vec3(L, vec3_in(thing->body.rotation_deg));
    if (field == PIVOT) push_vec3(L, vec3_in(thing->body.pivot));
    if (field == VELOCITY) push_vec3(L, vec3_in(thing->body.velocity));
    if (field == SPIN_RATE) push_vec3(L, vec3_in(thing->body.spin_rate));
    if (field == LAYERS) push_layer_names(L, world, thing->body.layers);
    if (field == ALIVE) lua_pushboolean(L, carom_is_alive(world, thing->id));
}

static const luaL_Reg METHODS[] = {
    {"move", move}, {"spin", spin}, {"place", place}, {"remove", remove_body}, {NULL, NULL}};

const ObjectType BODY_TYPE = {
    .name = "body",
    .size = sizeof(Thing),
    .user_values = THING_INDEX,
    .methods = METHODS,
    .metamethods = THING_METAMETHODS,
    .fields = FIELDS,
    .get = get_field,
};

/* Takes the world, an index and the options of world:add. */
static int add_body(lua_State *L) {
    static const char *const keys[] = {"layers",       "material", "name",       "position",
                                       "rotation_deg", "pivot",    "properties", NULL};
    Call call = {L, "world:add"};
    CaromWorld *world = check_world_to_edit(call, 1);
    CaromBodyDef def = carom_default_body_def();
    def.mesh = (CaromMesh *)check_index(call, 2, "index");
    Options options = check_options(call, 3, keys);
    def.position = option_point(options, "position", def.position);
    def.rotation_deg = option_point(options, "rotation_deg", def.rotation_deg);
    def.pivot = option_point(options, "pivot", def.pivot);
    def.layers = option_layers(options, "layers", world, def.layers);
    def.user = begin_thing(options, &BODY_TYPE, &def.name, &def.material);
    keep_option(options, "properties", LUA_TTABLE, THING_DATA);
    lua_pushvalue(L, 2);
    lua_setiuservalue(L, -2, THING_INDEX);
    anchor(L, 1, -1);
    CaromError error;
    finish_thing(call, def.user, carom_body_create(world, &def, &error), &error);
    return 1;
}

static int set_body_index(lua_State *L) {
    Call call = {L, "world:set_index"};
    CaromMesh *mesh = (CaromMesh *)check_index(call, 2, "index");
    Edit edit;
    begin_edit(&edit, call, &BODY_TYPE);
    if (!edit.world) return 0;
    check_done(call, carom_body_reindex(edit.world, edit.id, mesh, &edit.error), &edit.error);
    lua_pushvalue(L, 2);
    lua_setiuservalue(L, 1, THING_INDEX);
    return 0;
}

static int world_bodies(lua_State *L) {
    return push_living((Call){L, "world_bodies"}, CAROM_BODY);
}

void open_body(lua_State *L) {
    static const luaL_Reg functions[] = {{"add_body", add_body},
                                         {"set_body_index", set_body_index},
                                         {"world_bodies", world_bodies},
                                         {NULL, NULL}};
    define_object_type(L, &BODY_TYPE);
    luaL_setfuncs(L, functions, 0);
}
