/* A world in Lua. Every file of this folder is a client of carom.h, and knows no more of the
 * simulation than a game would.
 *
 * Whatever the library refers back to hangs off the world's user values and never the registry, so
 * a world whose hooks hold it can still be collected. */
#pragma once

#include "include/carom.h"
#include "lua/geometry/queries.h"

typedef struct Visit Visit;

typedef struct {
    CaromWorld *world; /* NULL once it is destroyed. */
    Visit *visit;      /* The innermost call that may run hooks, or NULL. */
    size_t anchored, sweep_at;
    size_t snapshots;  /* How many there are, */
    uint64_t restores; /* and how often one was restored. */
    /* The contact whose hit is at WORLD_HIT, and the last event that was told of it. */
    CaromBulletId hit_bullet;
    double hit_time;
    CaromEventKind hit_event;
} WorldObject;

enum {
    WORLD_ANCHORS = 1, /* By address: the objects that the library holds pointers to. */
    WORLD_BULLETS,     /* By id: the objects of living bullets that a script has seen. */
    WORLD_RETIRED,     /* By id, and weak: those of bullets that a snapshot may bring back. */
    WORLD_KINDS,       /* By name: the rules in force. */
    WORLD_STATE,       /* For Carom's scripts; also holds `data`, `camera` and `tweaks`. */
    WORLD_HIT,         /* The table that the hooks of one contact share, */
    WORLD_HIT_BULLET,  /* and its bullet. */
    WORLD_USER_VALUES = WORLD_HIT_BULLET,
};

extern const ObjectType WORLD_TYPE;
extern const QueryTarget WORLD_QUERIES;

/* For a value that is known to be a world. */
static inline WorldObject *world_at(lua_State *L, int index) {
    return (WorldObject *)((ObjectHeader *)lua_touserdata(L, index) + 1);
}

CaromWorld *check_world(Call call, int index, const char *what);

/* For a call that changes the world. Neither a script's index nor a finaliser may do that, since
 * they run in the middle of other calls. So what a call has read of the world stays true. */
CaromWorld *check_world_to_edit(Call call, int index);

/* Every object of a world keeps that as its first user value. This pushes it. */
CaromWorld *push_world_of(Call call, int object_index);

static inline void check_done(Call call, bool done, const CaromError *error) {
    if (!done) call_fail(call, "%s", error->message);
}

static inline CaromVec3 check_point(Call call, int index, const char *what) {
    return vec3_out(check_vec3(call, index, what));
}

static inline CaromVec3 option_point(Options options, const char *key, CaromVec3 fallback) {
    return vec3_out(option_vec3(options, key, vec3_in(fallback)));
}

/* Any finite number: the library knows its range. */
double option_number(Options options, const char *key, double fallback);

/* Pushes the option, which must have that type, or else nil. */
bool option_push_typed(Options options, const char *key, int type);

/* A name or a list of names. A new name makes a layer, or if `adds` is false stands for none. */
CaromLayers check_layers(Call call, int index, const char *what, CaromWorld *world, bool adds);
CaromLayers option_layers(Options options, const char *key, CaromWorld *world,
                          CaromLayers fallback);
void push_layer_names(lua_State *L, const CaromWorld *world, CaromLayers layers);

/* Copies the fields of the table at `from` into the table on top of the stack. */
void copy_fields(lua_State *L, int from);

/* Gives worlds more methods. The native table is on top of the stack. */
void add_world_methods(lua_State *L, const luaL_Reg *methods);

/* Each adds to the native table. open_world calls them. */
void open_body(lua_State *L);
void open_actor(lua_State *L);
void open_volume(lua_State *L);
void open_rules(lua_State *L);
void open_bullet(lua_State *L);
void open_shots(lua_State *L);
void open_snapshot(lua_State *L);
void open_world_queries(lua_State *L);
