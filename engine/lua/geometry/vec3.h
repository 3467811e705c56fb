#pragma once

#include "lua/support/object.h"

extern const ObjectType VEC3_TYPE;

void push_vec3(lua_State *L, Vec3 v);
