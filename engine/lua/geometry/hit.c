#include "lua/geometry/hit.h"

#include "lua/support/fields.h"

void push_hit(lua_State *L, const Hit *hit, const Mesh *mesh) {
    lua_createtable(L, 0, 8);
    set_vec3(L, "point", hit->point);
    set_vec3(L, "normal", hit->normal);
    set_number(L, "distance", hit->distance);
    set_number(L, "fraction", hit->fraction);
    set_boolean(L, "front", hit->front);
    if (!mesh) return;
    set_integer(L, "triangle", (lua_Integer)hit->triangle + 1);
    const Surface *surface = mesh_surface(mesh, hit->triangle);
    set_string(L, "material", surface->material);
    set_string(L, "object", surface->object);
}

void add_sweep_fields(lua_State *L, const Hit *hit) {
    set_vec3(L, "center", hit->center);
    set_boolean(L, "start_solid", hit->start_solid);
    if (hit->start_solid) set_number(L, "depth", hit->depth);
}
