/* Hits as the plain tables that scripts get. */
#pragma once

#include "lua/world/world.h"

/* By CaromResponse and by CaromEndReason. The first of each is NULL, and so is the one after the
 * last. */
extern const char *const RESPONSES[], *const END_REASONS[];

void push_world_hit(lua_State *L, int world_index, const CaromHit *hit);

/* A bullet's or a blast's. `radius` is the bullet's. */
void push_impact(lua_State *L, int world_index, const CaromImpact *impact, double radius);

/* Sets what was decided, in the table of that impact, which is on top of the stack. */
void set_decision(lua_State *L, const CaromImpact *impact);
