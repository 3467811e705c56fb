/* What the objects of bodies, actors and volumes share, and how they and rules are kept alive.
 *
 * The library holds a pointer to each such object, for as long as a bullet or a snapshot may still
 * name it. So the world anchors the objects, and now and then lets go of those that the library has
 * said it is done with. */
#pragma once

#include "lua/world/world.h"

/* The first member of every object that the library is given a pointer to. */
typedef struct {
    size_t uses;
    bool is_anchored;
} Anchor;

/* Call this before the object is handed over, and count the use as it is. */
void anchor(lua_State *L, int world_index, int object_index);

/* Pushes the object that the library's pointer stands for. Nil for NULL or one that is gone. */
void push_anchored(lua_State *L, int world_index, const void *user);

/* A world's on_release. */
void note_release(void *context, CaromId id, void *user);

typedef struct {
    Anchor anchor;
    CaromId id;
    uint64_t number;
    /* Read from the library for as long as that knows the id. After that they keep their values. */
    union {
        CaromBodyInfo body;
        CaromActorInfo actor;
        CaromVolumeDef volume;
    };
} Thing;

/* The user values that all three have. Each type's own follow them. */
enum { THING_WORLD = 1, THING_NAME, THING_MATERIAL, THING_DATA, THING_INDEX, THING_HOOKS };

extern const ObjectType BODY_TYPE, ACTOR_TYPE, VOLUME_TYPE;

/* Pushes an object for what the world at index 1 makes next, with the options' name and material.
 */
Thing *begin_thing(Options options, const ObjectType *type, const char **name,
                   const char **material);

/* Sets a user value of the object on top of the stack to an option of that type. */
bool keep_option(Options options, const char *key, int type, int user_value);

/* Raises the error if the id is 0. */
void finish_thing(Call call, Thing *thing, CaromId id, const CaromError *error);

/* Brings the values of the thing at index 1 up to date, and pushes its world. */
CaromWorld *refresh_thing(lua_State *L, Thing *thing);

/* Pushes a table that is one of the user values of the thing at index 1, making it if need be. */
void push_own_table(lua_State *L, int user_value);

/* For a method that changes the thing at index 1. `world` is NULL if that was removed. */
typedef struct {
    Call call;
    CaromWorld *world;
    CaromId id;
    CaromError error;
} Edit;

void begin_edit(Edit *edit, Call call, const ObjectType *type);
int remove_thing(Call call, const ObjectType *type);

/* The __tostring of all three. */
extern const luaL_Reg THING_METAMETHODS[];

/* NULL if the value is neither a body nor an actor. */
Thing *test_solid(lua_State *L, int index);

/* A body or an actor of the world at `world_index`, removed or not. */
Thing *check_solid(Call call, int index, const char *what, int world_index);

/* Reads the `ignore` option, which is on top of the stack, into memory that it leaves there. */
const CaromId *read_ignored(Call call, size_t *count);

void push_by_id(lua_State *L, int world_index, CaromId id);

/* Pushes a list of the living things of that type in the world at index 1, oldest first. */
int push_living(Call call, CaromType type);

/* Copies a list that the library has returned into a scratch array. Making Lua values of it can run
 * a finaliser, whose own query would replace the original. */
const void *keep_list(Call call, void *scratch, const void *items, size_t count, size_t item_size);

/* Pushes the memory that holds them. */
CaromIds push_ids(Call call, CaromWorld *world, CaromType type);
