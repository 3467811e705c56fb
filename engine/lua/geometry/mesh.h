#pragma once

#include "geometry/mesh.h"
#include "lua/support/object.h"

extern const ObjectType MESH_TYPE;

/* Pushes a mesh object and returns the place for the reference that it will own. */
Mesh **push_mesh_slot(lua_State *L);

/* Pushes an object that takes a reference of its own. */
void push_mesh(lua_State *L, Mesh *mesh);

/* The mesh lives as long as the value does. */
Mesh *check_mesh(Call call, int index, const char *what);
