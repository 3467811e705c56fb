#include "bindings/hit.h"

#include "bindings/vec3.h"

static void set_vec3(lua_State *L, const char *key, Vec3 value) {
    push_vec3(L, value);
    lua_setfield(L, -2, key);
}

static void set_number(lua_State *L, const char *key, double value) {
    lua_pushnumber(L, value);
    lua_setfield(L, -2, key);
}

static void set_boolean(lua_State *L, const char *key, bool value) {
    lua_pushboolean(L, value);
    lua_setfield(L, -2, key);
}

static void set_name(lua_State *L, const char *key, const char *name) {
    if (!name) return;
    lua_pushstring(L, name);
    lua_setfield(L, -2, key);
}

void push_hit(lua_State *L, const Hit *hit, const Mesh *mesh) {
    lua_createtable(L, 0, 8);
    set_vec3(L, "point", hit->point);
    set_vec3(L, "normal", hit->normal);
    set_number(L, "distance", hit->distance);
    set_number(L, "fraction", hit->fraction);
    set_boolean(L, "front", hit->front);
    if (!mesh) return;
    lua_pushinteger(L, (lua_Integer)hit->triangle + 1);
    lua_setfield(L, -2, "triangle");
    const Surface *surface = mesh_surface(mesh, hit->triangle);
    set_name(L, "material", surface->material);
    set_name(L, "object", surface->object);
}

void add_sweep_fields(lua_State *L, const Hit *hit) {
    set_vec3(L, "center", hit->center);
    set_boolean(L, "start_solid", hit->start_solid);
    if (hit->start_solid) set_number(L, "depth", hit->depth);
}
