/* A bullet in Lua. Its object is made when a script first sees it, so most never have one. */
#pragma once

#include "lua/world/world.h"

extern const ObjectType BULLET_TYPE;

/* Pushes an object that stands for no bullet yet, of these rules and this owner. */
void push_blank_bullet(lua_State *L, int world_index, const Rules *rules, const Collider *owner);

/* Makes the object on top of the stack stand for the bullet. This runs no Lua. */
void bind_bullet(lua_State *L, int world_index, Bullet *bullet);

/* Pushes the object of a living bullet, or nil if a finaliser ends it meanwhile. */
void push_bullet(lua_State *L, int world_index, Bullet *bullet);

/* Pushes the object of a bullet that has just ended, which keeps its last values from now on. */
void push_ended_bullet(lua_State *L, int world_index, const Bullet *ended, const Bullet *address);

/* Pushes the `data` of the bullet at `index`, making it if need be. */
void push_bullet_data(lua_State *L, int index);

/* As the table that on_hit receives. */
void push_contact(lua_State *L, int world_index, const Contact *contact, const FlightState *arrival,
                  double radius);

/* By EndReason. The last is NULL. */
extern const char *const END_REASONS[];
