/* What the objects of bodies and actors share. */
#pragma once

#include "lua/support/anchor.h"
#include "world/query.h"

typedef struct {
    Anchor anchor;
    Collider *collider; /* Retained. */
} ColliderObject;

/* The first user value of both is their world. */
enum { BODY_INDEX = 2, BODY_PROPERTIES, BODY_USER_VALUES = BODY_PROPERTIES };
enum { ACTOR_DATA = 2, ACTOR_ON_HIT, ACTOR_USER_VALUES = ACTOR_ON_HIT };

extern const ObjectType BODY_TYPE, ACTOR_TYPE;

/* Pushes an object for the collider that the world at index 1 makes next. Nothing that runs Lua
 * may come before finish_collider, which raises the error if there is no collider. */
ColliderObject *begin_collider(lua_State *L, const ObjectType *type);
void finish_collider(Call call, ColliderObject *object, Collider *collider, const Error *error);

void destroy_collider_object(void *object);

/* NULL if the value is neither a body nor an actor. */
Collider *test_collider(lua_State *L, int index);

/* A body or an actor of the world at `world_index`, removed or not. */
Collider *check_collider(Call call, int index, const char *what, int world_index);

/* Reads the `ignore` option, which is on top of the stack, into memory that it leaves there. */
void read_ignored(Call call, Filter *filter);

/* For a method that changes the collider at index 1. Pushes its world. */
typedef struct {
    World *world;
    Collider *collider;
} Edit;

Edit begin_edit(Call call, const ObjectType *type);
int remove_collider(Call call, const ObjectType *type);

Vec3 check_velocity(Call call, int index, const char *what);

/* Pushes nil for NULL. */
void push_collider(lua_State *L, int world_index, const Collider *collider);

/* Pushes a list of the world's living colliders of that kind, oldest first. */
void push_living(lua_State *L, int world_index, ColliderKind kind);

/* Replaces the body or actor on top of the stack with the table of a hit on it. */
void replace_with_hit(lua_State *L, const Hit *hit);

/* The collider's object must be anchored, as it is while the core holds a reference. */
void push_world_hit(lua_State *L, int world_index, const WorldHit *hit);
