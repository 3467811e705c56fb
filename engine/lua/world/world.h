/* A world in Lua. Everything that the core refers back to (hooks, and the objects that stand for
 * colliders, rules and bullets) hangs off the world's user values, never the registry, so a world
 * whose hooks hold it can still be collected. */
#pragma once

#include "lua/geometry/queries.h"
#include "world/world.h"

typedef struct Visit Visit;

typedef struct {
    World *world;
    Visit *visit;              /* The innermost call that may run hooks, or NULL. */
    size_t anchored, sweep_at; /* See anchor.h. */
    bool in_on_end;
} WorldObject;

enum {
    WORLD_ANCHORS = 1, /* By serial: the objects of colliders and rules. */
    WORLD_BULLETS,     /* By address: the objects of living bullets that a script has seen. */
    WORLD_KINDS,       /* By name: the rules in force. */
    WORLD_ENDED,       /* on_end calls that wait for the one under way. */
    WORLD_STATE,       /* For Carom's scripts; also holds `data`, `camera` and `tweaks`. */
    WORLD_USER_VALUES = WORLD_STATE,
};

extern const ObjectType WORLD_TYPE;
extern const QueryTarget WORLD_QUERIES;

World *check_world(Call call, int index, const char *what);

/* For a call that changes the world, which a script's strategy may not do in mid-query. */
World *check_world_to_edit(Call call, int index);

/* Bodies, actors and bullets keep their world as their first user value. This pushes it. */
World *push_world_of(Call call, int object_index);

/* A name or a list of names. A new name makes a layer, or if `adds` is false stands for none. */
Layers check_layers(Call call, int index, const char *what, World *world, bool adds);
Layers option_layers(Options options, const char *key, World *world, Layers fallback);

void push_layer_names(lua_State *L, const World *world, Layers layers);

/* Gives worlds more methods. The native table is on top of the stack. */
void add_world_methods(lua_State *L, const luaL_Reg *methods);
