#include "lua/support/anchor.h"

static Anchor *anchor_at(lua_State *L, int index) {
    return (Anchor *)((ObjectHeader *)lua_touserdata(L, index) + 1);
}

static bool is_unused(const Anchor *anchor) {
    return !anchor->references || *anchor->references == 1;
}

/* Of the table on top of the stack. Sweeping only when the count has doubled makes it cost a
 * constant for each object. */
static void sweep(lua_State *L, WorldObject *world) {
    int anchors = lua_gettop(L);
    for (lua_pushnil(L); lua_next(L, anchors); lua_pop(L, 1)) {
        Anchor *anchor = anchor_at(L, -1);
        if (!is_unused(anchor)) continue;
        lua_pushnil(L);
        lua_rawseti(L, anchors, (lua_Integer)anchor->serial);
        anchor->is_anchored = false;
        world->anchored--;
    }
    world->sweep_at = 2 * world->anchored + 32;
}

void anchor(lua_State *L, int world_index, int object_index) {
    Anchor *anchor = anchor_at(L, object_index);
    if (anchor->is_anchored) return;
    WorldObject *world = test_object(L, world_index, &WORLD_TYPE);
    object_index = lua_absindex(L, object_index);
    lua_getiuservalue(L, world_index, WORLD_ANCHORS);
    if (world->anchored >= world->sweep_at) sweep(L, world);
    lua_pushvalue(L, object_index);
    lua_rawseti(L, -2, (lua_Integer)anchor->serial);
    lua_pop(L, 1);
    anchor->is_anchored = true;
    world->anchored++;
}

void anchor_ahead(lua_State *L, int world_index, int object_index) {
    const WorldObject *world = test_object(L, world_index, &WORLD_TYPE);
    anchor_at(L, object_index)->serial = world->world->last_serial + 1;
    anchor(L, world_index, object_index);
}

void anchors_sweep_soon(lua_State *L, int world_index) {
    enum { NEARER_BY = 16 };
    WorldObject *world = test_object(L, world_index, &WORLD_TYPE);
    world->sweep_at -= world->sweep_at > NEARER_BY ? NEARER_BY : world->sweep_at;
}

void push_anchored(lua_State *L, int world_index, uint64_t serial) {
    lua_getiuservalue(L, world_index, WORLD_ANCHORS);
    lua_rawgeti(L, -1, (lua_Integer)serial);
    lua_remove(L, -2);
}
