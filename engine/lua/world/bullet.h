/* A bullet in Lua. Its object is made when a script first sees it, so most never have one. */
#pragma once

#include "lua/world/world.h"

typedef struct {
    CaromBulletInfo last; /* Read from the library while the bullet lives. */
    bool is_registered;   /* As that of a living bullet. */
    uint64_t mark;        /* For restoring a snapshot. */
} BulletObject;

enum { BULLET_WORLD = 1, BULLET_KIND, BULLET_OWNER, BULLET_DATA };

extern const ObjectType BULLET_TYPE;

/* The user's pointer of a bullet that has an object. It is never followed, and only asks the
 * library to tell of the bullet's end. */
#define WATCHED ((void *)&BULLET_TYPE)

/* Pushes the object of a living bullet, making it if need be. */
void push_bullet(lua_State *L, int world_index, const CaromBulletInfo *bullet);

/* Pushes the object of a bullet that has just ended, which keeps these values from now on. */
void push_ended_bullet(lua_State *L, int world_index, const CaromBulletInfo *bullet);

/* Makes the object on top of the stack the living bullet's, or takes it off that list. */
void register_bullet(lua_State *L, int world_index, CaromBulletId id);
void retire_bullet(lua_State *L, int world_index, CaromBulletId id);

/* Gives the object on top of the stack the `data` that its rules start a bullet with. */
void reset_bullet_data(lua_State *L, int world_index, const CaromBulletInfo *bullet);

/* Pushes the `data` of the bullet at `index`, making it if need be. */
void push_bullet_data(lua_State *L, int index);

/* Reads the target at `index`: a body, an actor or a point. False for one that is long gone. */
bool check_target(Call call, int index, int world_index, CaromId *target, CaromVec3 *point);
