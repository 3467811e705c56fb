/* native.import: files as plain Lua data. The types are in scripts/carom/maps/model.lua. */
#include "import/formats.h"
#include "import/split.h"
#include "lua/geometry/mesh.h"
#include "lua/geometry/vec3.h"
#include "lua/maps/archive.h"
#include "lua/module.h"
#include "lua/support/fields.h"
#include "math/elementary.h"
#include "math/rotation.h"

static void destroy_model(void *model) {
    model_free(model);
}

static const ObjectType MODEL_TYPE = {
    .name = "model", .size = sizeof(Model), .destroy = destroy_model};

static void set_strings(lua_State *L, const char *key, const Strings *strings) {
    lua_newtable(L);
    for (size_t i = 0; i < strings->count; i++) {
        lua_pushstring(L, strings->items[i]);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    lua_setfield(L, -2, key);
}

/* The list of nodes is on top of the stack, and gains this one. */
static void append_node(lua_State *L, const ModelNode *node, lua_Integer number) {
    static const char *const ROLES[] = {
        [ROLE_COLLISION] = "collision", [ROLE_SCENERY] = "scenery", [ROLE_REGION] = "region"};
    lua_newtable(L);
    set_string(L, "name", node->name);
    lua_rawgeti(L, -2, (lua_Integer)node->parent + 1);
    lua_setfield(L, -2, "parent");
    if (node->line) {
        set_integer(L, "line", node->line);
    }
    if (node->is_empty) {
        set_vec3(L, "position", node->position);
        set_vec3(L, "right", node->right);
    } else if (!vec3_is_zero(node->position)) {
        set_vec3(L, "pivot", node->position);
    }
    set_string(L, "stated_role", ROLES[node->role]);
    lua_rawseti(L, -2, number);
}

static void push_value(lua_State *L, const Property *property) {
    lua_Integer whole;
    if (property->kind == VALUE_TABLE)
        lua_newtable(L);
    else if (property->kind == VALUE_TEXT)
        lua_pushstring(L, property->text ? property->text : "");
    else if (property->kind == VALUE_BOOLEAN)
        lua_pushboolean(L, property->number != 0);
    else if (property->kind == VALUE_INTEGER && lua_numbertointeger(property->number, &whole))
        lua_pushinteger(L, whole);
    else
        lua_pushnumber(L, property->number);
}

/* The tables that are being filled lie on the stack, outermost first, above the list of nodes. */
static void set_properties(lua_State *L, const Model *model) {
    int nodes = lua_gettop(L);
    luaL_checkstack(L, NESTING_LIMIT + LUA_MINSTACK, NULL);
    for (size_t i = 0; i < model->properties.count; i++) {
        const Property *property = &model->properties.items[i];
        if (property->depth == 0) {
            lua_settop(L, nodes);
            lua_rawgeti(L, nodes, (lua_Integer)property->node + 1);
            luaL_getsubtable(L, -1, "properties");
            lua_remove(L, -2);
        }
        int table = nodes + 1 + (int)property->depth;
        if (table > lua_gettop(L) || !lua_istable(L, table)) continue;
        lua_settop(L, table);
        push_value(L, property);
        lua_pushvalue(L, -1);
        if (property->key)
            lua_setfield(L, table, property->key);
        else
            lua_rawseti(L, table, (lua_Integer)lua_rawlen(L, table) + 1);
    }
    lua_settop(L, nodes);
}

static void push_surface(lua_State *L, const Model *model, size_t number, int nodes) {
    const Surface *surface = &model->mesh->surfaces.items[number];
    lua_createtable(L, 0, 2);
    lua_rawgeti(L, nodes, (lua_Integer)model->owners.items[number] + 1);
    lua_setfield(L, -2, "node");
    set_string(L, "material", surface->material);
    if (surface->has_color)
        set_vec3(L, "color", vec3(surface->color[0], surface->color[1], surface->color[2]));
}

static void push_model(lua_State *L, const Model *model) {
    lua_newtable(L);
    push_mesh(L, model->mesh);
    lua_setfield(L, -2, "mesh");
    set_strings(L, "warnings", &model->warnings);
    set_strings(L, "files", &model->files);
    set_boolean(L, "editor_is_z_up", model->editor_is_z_up);
    set_vec3(L, "editor_scale", model->editor_scale);

    lua_newtable(L);
    int nodes = lua_gettop(L);
    for (size_t i = 0; i < model->nodes.count; i++)
        append_node(L, &model->nodes.items[i], (lua_Integer)i + 1);
    set_properties(L, model);
    lua_newtable(L);
    for (size_t i = 0; i < model->owners.count; i++) {
        push_surface(L, model, i, nodes);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    lua_setfield(L, -3, "surfaces");
    lua_setfield(L, -2, "nodes");
}

enum { READ_PATH = 1, READ_CELL, READ_HEIGHT, READ_PROGRESS, READ_CONTENTS };

static void show_progress(void *context, double fraction) {
    lua_State *L = context;
    lua_pushvalue(L, READ_PROGRESS);
    lua_pushnumber(L, fraction);
    if (lua_pcall(L, 1, 0, 0) != LUA_OK) lua_pop(L, 1);
}

static int read_model(lua_State *L) {
    Source source = {.path = luaL_checkstring(L, READ_PATH),
                     .cell = luaL_checknumber(L, READ_CELL),
                     .height = luaL_checknumber(L, READ_HEIGHT),
                     .show_progress = show_progress,
                     .context = L};
    luaL_checktype(L, READ_PROGRESS, LUA_TFUNCTION);
    const Format *format = format_of_path(source.path);
    luaL_argcheck(L, format, READ_PATH, "no known format");
    Slice given = {0};
    given.start = luaL_optlstring(L, READ_CONTENTS, NULL, &given.length);
    Model *model = push_object(L, &MODEL_TYPE);
    Error error;
    bool done =
        (given.start ? bytes_append(&source.bytes, given, &error)
                     : bytes_read_file(&source.bytes, source.path, MESH_FILE_SIZE_LIMIT, &error)) &&
        format_read(format, &source, model, &error);
    ARRAY_FREE(&source.bytes);
    if (done) {
        push_model(L, model);
        model_free(model);
        return 1;
    }
    model_free(model);
    lua_pushnil(L);
    lua_pushstring(L, error.message);
    lua_pushinteger(L, (lua_Integer)source.text.line);
    return 3;
}

/* Adds to the part the surface that is on top of the stack, and leads its sources there. */
static void plan_surface(Call call, Mesh *part, Destination destination, Destination *destinations,
                         size_t source_count) {
    lua_State *L = call.L;
    Options fields = {call, lua_gettop(L)};
    Surface surface = {.object = (char *)option_string(fields, "object", NULL),
                       .material = (char *)option_string(fields, "material", NULL)};
    if (option_push(fields, "color")) surface_set_color(&surface, check_vec3(call, -1, "color"));
    Error error;
    if (!mesh_add_surface(part, &surface, &error)) call_fail(call, "%s", error.message);
    lua_getfield(L, fields.index, "sources");
    check_type(call, -1, "sources", LUA_TTABLE);
    for (lua_Integer i = 1; lua_rawgeti(L, -1, i) != LUA_TNIL; i++, lua_pop(L, 1))
        destinations[check_integer(call, -1, "source", 1, (lua_Integer)source_count) - 1] =
            destination;
    lua_settop(L, fields.index - 1);
}

/* Pushes the mesh for the part whose list of surfaces is on top of the stack, in its stead. */
static Mesh *plan_part(Call call, uint32_t part, Destination *destinations, size_t source_count) {
    lua_State *L = call.L;
    check_type(call, -1, "part", LUA_TTABLE);
    Error error;
    Mesh **slot = push_mesh_slot(L);
    *slot = mesh_new(&error);
    if (!*slot) call_fail(call, "%s", error.message);
    for (uint32_t surface = 1; surface <= lua_rawlen(L, -2); surface++) {
        lua_rawgeti(L, -2, surface);
        check_type(call, -1, "surface", LUA_TTABLE);
        plan_surface(call, *slot, (Destination){.part = part, .surface = surface}, destinations,
                     source_count);
    }
    lua_remove(L, -2);
    return *slot;
}

static void push_degenerates(lua_State *L, const Degenerates *degenerates) {
    lua_pushinteger(L, (lua_Integer)degenerates->count);
    lua_newtable(L);
    for (size_t i = 0; i < degenerates->count && i < COUNT_OF(degenerates->first); i++) {
        lua_newtable(L);
        set_vec3(L, "position", degenerates->first[i].position);
        set_integer(L, "surface", (lua_Integer)degenerates->first[i].surface + 1);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
}

static void push_counts(lua_State *L, const Destination *destinations, size_t count) {
    lua_createtable(L, (int)count, 0);
    for (size_t i = 0; i < count; i++) {
        lua_pushinteger(L, destinations[i].triangle_count);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
}

static int split(lua_State *L) {
    Call call = {L, "reading a map"};
    Mesh *source = check_mesh(call, 1, "mesh");
    luaL_argcheck(L, source->references == 1, 1, "the mesh is shared");
    check_type(call, 2, "plan", LUA_TTABLE);
    size_t part_count = lua_rawlen(L, 2), source_count = source->surfaces.count;
    Mesh **parts = lua_newuserdatauv(L, part_count * sizeof *parts, 0);
    Destination *destinations = lua_newuserdatauv(L, source_count * sizeof *destinations, 0);
    for (size_t i = 0; i < source_count; i++) destinations[i] = (Destination){.part = NO_PART};
    lua_newtable(L);
    for (uint32_t part = 0; part < part_count; part++) {
        lua_rawgeti(L, 2, (lua_Integer)part + 1);
        parts[part] = plan_part(call, part, destinations, source_count);
        lua_rawseti(L, -2, (lua_Integer)part + 1);
    }
    report_memory(L, source->vertices.count * sizeof(Vec3) + source->faces.count * sizeof(Face));
    Degenerates degenerates = {0};
    Error error;
    if (!mesh_split(source, destinations, parts, part_count, &degenerates, &error))
        call_fail(call, "%s", error.message);
    push_counts(L, destinations, source_count);
    push_degenerates(L, &degenerates);
    return 4;
}

static int append(lua_State *L) {
    Call call = {L, "reading a map"};
    Mesh *mesh = check_mesh(call, 1, "mesh");
    const Mesh *other = check_mesh(call, 2, "other");
    luaL_argcheck(L, mesh->references == 1 && mesh != other, 1, "the mesh is shared");
    Error error;
    if (!mesh_append(mesh, other, &error)) call_fail(call, "%s", error.message);
    return 0;
}

static int family_of(lua_State *L) {
    const Format *format = format_of_path(luaL_checkstring(L, 1));
    lua_pushstring(L, format ? format->family : NULL);
    return 1;
}

static int extensions(lua_State *L) {
    lua_newtable(L);
    for (int i = 0; FORMATS[i].extension; i++) {
        lua_pushstring(L, FORMATS[i].extension);
        lua_rawseti(L, -2, i + 1);
    }
    return 1;
}

static int rotate_vector(lua_State *L) {
    Call call = {L, "reading a map"};
    Rotation turn = rotation_from_degrees(check_vec3(call, 2, "rotation_deg"));
    push_vec3(L, rotate(&turn, check_vec3(call, 1, "position")));
    return 1;
}

static int yaw_from_right(lua_State *L) {
    Vec3 right = check_vec3((Call){L, "reading a map"}, 1, "right");
    lua_pushnumber(L, atan2_deg(0 - right.z, right.x));
    return 1;
}

void open_import(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"read", read_model},
        {"split", split},
        {"append", append},
        {"family_of", family_of},
        {"extensions", extensions},
        {"rotate", rotate_vector},
        {"yaw_from_right", yaw_from_right},
        {NULL, NULL},
    };
    define_object_type(L, &MODEL_TYPE);
    luaL_newlib(L, functions);
    lua_setfield(L, -2, "import");
    open_archive(L);
}
