/* carom.mesh, and the methods of a mesh. */
#include "lua/geometry/mesh.h"

#include <stdio.h>

#include "geometry/shapes.h"
#include "geometry/triangulate.h"
#include "lua/geometry/vec3.h"
#include "lua/module.h"

enum { TERRAIN_CELL_LIMIT = 5000, LABEL_SIZE = 64 };

Mesh **push_mesh_slot(lua_State *L) {
    return push_object(L, &MESH_TYPE);
}

void push_mesh(lua_State *L, Mesh *mesh) {
    Mesh **slot = push_mesh_slot(L);
    *slot = mesh_retain(mesh);
}

Mesh *check_mesh(Call call, int index, const char *what) {
    Mesh *mesh = *(Mesh **)check_object(call, index, what, &MESH_TYPE);
    if (!mesh) call_fail(call, "'%s' is a mesh that could not be made", what);
    return mesh;
}

static int return_mesh(Call call, const Mesh *mesh, const Error *error) {
    if (!mesh) call_fail(call, "%s", error->message);
    size_t bytes = mesh->vertices.count * sizeof(Vec3) + mesh->faces.count * sizeof(Face);
    report_memory(call.L, bytes);
    return 1;
}

/* Pushes the list, and returns its length. */
static lua_Integer require_list(Options options, const char *key) {
    if (!option_push(options, key)) call_fail(options.call, "'%s' is missing", key);
    check_type(options.call, -1, key, LUA_TTABLE);
    return (lua_Integer)lua_rawlen(options.call.L, -1);
}

static void read_vertices(Options options, Mesh *mesh) {
    lua_State *L = options.call.L;
    lua_Integer count = require_list(options, "vertices");
    for (lua_Integer i = 1; i <= count; i++) {
        char label[LABEL_SIZE];
        snprintf(label, sizeof label, "vertices[%lld]", (long long)i);
        lua_rawgeti(L, -1, i);
        Error error;
        if (!mesh_add_vertex(mesh, check_vec3(options.call, -1, label), &error))
            call_fail(options.call, "%s", error.message);
        lua_pop(L, 1);
    }
    lua_pop(L, 1);
}

static uint32_t check_corner(Call call, const Mesh *mesh, lua_Integer face, size_t corner) {
    lua_Integer vertex = lua_isinteger(call.L, -1) ? lua_tointeger(call.L, -1) : 0;
    lua_Integer last = (lua_Integer)mesh->vertices.count;
    if (vertex >= 1 && vertex <= last) return (uint32_t)(vertex - 1);
    char label[LABEL_SIZE];
    snprintf(label, sizeof label, "faces[%lld][%zu]", (long long)face, corner + 1);
    return (uint32_t)(check_integer(call, -1, label, 1, last) - 1);
}

/* Adds the face that is on top of the stack, and pops it. */
static void read_face(Call call, Mesh *mesh, lua_Integer number) {
    lua_State *L = call.L;
    int face = lua_gettop(L);
    size_t count = lua_istable(L, face) ? lua_rawlen(L, face) : 0;
    if (count < 3 || count > MESH_TRIANGLE_LIMIT)
        call_fail(call, "'faces[%lld]' must list three or more vertex numbers", (long long)number);
    uint32_t few[8];
    uint32_t *corners = count <= COUNT_OF(few) ? few : lua_newuserdatauv(L, count * sizeof *few, 0);
    for (size_t i = 0; i < count; i++) {
        lua_rawgeti(L, face, (lua_Integer)i + 1);
        corners[i] = check_corner(call, mesh, number, i);
        lua_pop(L, 1);
    }
    Error error;
    if (!mesh_add_polygon(mesh, corners, count, 0, &error))
        call_fail(call, "'faces[%lld]': %s", (long long)number, error.message);
    lua_settop(L, face - 1);
}

static void read_faces(Options options, Mesh *mesh) {
    lua_Integer count = require_list(options, "faces");
    for (lua_Integer i = 1; i <= count; i++) {
        lua_rawgeti(options.call.L, -1, i);
        read_face(options.call, mesh, i);
    }
    lua_pop(options.call.L, 1);
}

static int new_mesh(lua_State *L) {
    static const char *const keys[] = {"vertices", "faces", NULL};
    Options options = check_options((Call){L, "carom.mesh.new"}, 1, keys);
    Mesh **slot = push_mesh_slot(L);
    Error error;
    *slot = mesh_new(&error);
    if (*slot) {
        read_vertices(options, *slot);
        read_faces(options, *slot);
    }
    return return_mesh(options.call, *slot, &error);
}

static int new_box(lua_State *L) {
    static const char *const keys[] = {"min", "max", NULL};
    Options options = check_options((Call){L, "carom.mesh.box"}, 1, keys);
    push_vec3(L, require_vec3(options, "min"));
    push_vec3(L, require_vec3(options, "max"));
    Box box = check_box(options.call, -2);
    Mesh **slot = push_mesh_slot(L);
    Error error;
    *slot = mesh_box(box, &error);
    return return_mesh(options.call, *slot, &error);
}

static int new_terrain(lua_State *L) {
    static const char *const keys[] = {"cells", "size", "height", "seed", NULL};
    Options options = check_options((Call){L, "carom.mesh.terrain"}, 1, keys);
    TerrainDef def;
    def.cells = (uint32_t)option_integer(options, "cells", 100, 1, TERRAIN_CELL_LIMIT);
    def.size = option_range(options, "size", 200, 1e-6, COORDINATE_LIMIT);
    def.height = option_range(options, "height", 20, 0, COORDINATE_LIMIT);
    def.seed = (uint64_t)option_integer(options, "seed", 1, LUA_MININTEGER, LUA_MAXINTEGER);
    Mesh **slot = push_mesh_slot(L);
    Error error;
    *slot = mesh_terrain(&def, &error);
    return return_mesh(options.call, *slot, &error);
}

/* One number stands for that factor on every axis. */
static Vec3 option_scale(Options options) {
    if (!option_push(options, "scale")) return vec3_splat(1);
    Call call = options.call;
    Vec3 scale = lua_type(call.L, -1) == LUA_TNUMBER ? vec3_splat(check_number(call, -1, "scale"))
                                                     : check_vec3(call, -1, "scale");
    lua_pop(call.L, 1);
    return scale;
}

static int transformed(lua_State *L) {
    static const char *const keys[] = {"scale", "rotation_deg", "position", NULL};
    Call call = {L, "mesh:transformed"};
    const Mesh *source = check_mesh(call, 1, "self");
    Options options = check_options(call, 2, keys);
    Vec3 scale = option_scale(options);
    Vec3 angles = option_vec3(options, "rotation_deg", vec3_splat(0));
    Affine map = affine_from_parts(scale, angles, option_vec3(options, "position", vec3_splat(0)));
    Mesh **slot = push_mesh_slot(L);
    Error error;
    *slot = mesh_transformed(source, &map, &error);
    return return_mesh(call, *slot, &error);
}

static int triangle_count(lua_State *L) {
    const Mesh *mesh = check_mesh((Call){L, "mesh:triangle_count"}, 1, "self");
    lua_pushinteger(L, (lua_Integer)mesh->faces.count);
    return 1;
}

static int triangle(lua_State *L) {
    Call call = {L, "mesh:triangle"};
    const Mesh *mesh = check_mesh(call, 1, "self");
    lua_Integer number = check_integer(call, 2, "triangle", 1, (lua_Integer)mesh->faces.count);
    Triangle corners = mesh_triangle(mesh, (uint32_t)(number - 1));
    push_vec3(L, corners.a);
    push_vec3(L, corners.b);
    push_vec3(L, corners.c);
    return 3;
}

static int bounds(lua_State *L) {
    Box box = check_mesh((Call){L, "mesh:bounds"}, 1, "self")->bounds;
    if (box_is_empty(box)) box = (Box){0};
    push_vec3(L, box.min);
    push_vec3(L, box.max);
    return 2;
}

static int equal(lua_State *L) {
    Mesh **a = test_object(L, 1, &MESH_TYPE), **b = test_object(L, 2, &MESH_TYPE);
    lua_pushboolean(L, a && b && *a == *b);
    return 1;
}

static int to_string(lua_State *L) {
    size_t count = check_mesh((Call){L, "tostring"}, 1, "self")->faces.count;
    lua_pushfstring(L, "mesh of %I triangle%s", (lua_Integer)count, count == 1 ? "" : "s");
    return 1;
}

static void destroy(void *object) {
    mesh_release(*(Mesh **)object);
}

static const luaL_Reg METHODS[] = {
    {"transformed", transformed},
    {"triangle_count", triangle_count},
    {"triangle", triangle},
    {"bounds", bounds},
    {NULL, NULL},
};

static const luaL_Reg METAMETHODS[] = {{"__eq", equal}, {"__tostring", to_string}, {NULL, NULL}};

const ObjectType MESH_TYPE = {
    .name = "mesh",
    .size = sizeof(Mesh *),
    .methods = METHODS,
    .metamethods = METAMETHODS,
    .destroy = destroy,
};

void open_mesh(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"new_mesh", new_mesh}, {"new_box", new_box}, {"new_terrain", new_terrain}, {NULL, NULL}};
    define_object_type(L, &MESH_TYPE);
    luaL_setfuncs(L, functions, 0);
}
