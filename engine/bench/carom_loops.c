/* Carom's side, where a script's own loop would mostly time Lua. */
#include <malloc.h>

#include "bench/bench.h"
#include "lua/geometry/index.h"
#include "lua/geometry/mesh.h"
#include "lua/world/world.h"

/* Takes an index and a batch, which it fills by one call for each slot. */
static int raycast_each(lua_State *L) {
    Call call = {L, "raycast_each"};
    Index *index = check_index(call, 1, "index");
    Batch *batch = check_batch(call, 2, "batch");
    Tally *tally = index_tally(index);
    Segment segment = {0};
    for (size_t i = 0; i < batch->size; i++) {
        segment.from = batch->ends[i].from;
        segment.to = batch->ends[i].to;
        batch->found[i] = index_raycast(index, &segment, tally, &batch->hits[i]);
    }
    return 0;
}

/* Takes a world and a peer's batch, which it fills as the peer does, by one call of the library for
 * each segment. */
static int world_raycast_each(lua_State *L) {
    Call call = {L, "world_raycast_each"};
    CaromWorld *world = check_world(call, 1, "world");
    PeerBatch *batch = check_peer_batch(call, 2);
    for (size_t i = 0; i < batch->count; i++) {
        const PeerRay *ray = &batch->rays[i];
        CaromVec3 from = {ray->from[0], ray->from[1], ray->from[2]};
        CaromVec3 to = {from.x + ray->move[0], from.y + ray->move[1], from.z + ray->move[2]};
        CaromHit hit;
        batch->hits[i].distance = -1;
        if (!carom_raycast(world, from, to, NULL, &hit, NULL)) continue;
        batch->hits[i] = (PeerHit){(float)hit.distance,
                                   {(float)hit.normal.x, (float)hit.normal.y, (float)hit.normal.z},
                                   hit.triangle};
    }
    return 0;
}

/* As raycast_each, with a radius after the batch. */
static int sweep_each(lua_State *L) {
    Call call = {L, "sweep_each"};
    Index *index = check_index(call, 1, "index");
    Batch *batch = check_batch(call, 2, "batch");
    Tally *tally = index_tally(index);
    Sweep sweep = {.shape.radius = check_number(call, 3, "radius")};
    for (size_t i = 0; i < batch->size; i++) {
        sweep.shape.center = batch->ends[i].from;
        sweep.to = batch->ends[i].to;
        batch->found[i] = index_sweep(index, &sweep, tally, &batch->hits[i]);
    }
    return 0;
}

/* Takes a mesh and a number of threads. Returns the seconds that the build took by the clock. */
static int build_bvh(lua_State *L) {
    Call call = {L, "build_bvh"};
    Mesh *mesh = check_mesh(call, 1, "mesh");
    IndexOptions options = {.threads = (int)check_integer(call, 2, "threads", 1, INT32_MAX)};
    Error error;
    Index *index = index_new(&BVH_STRATEGY, mesh, &options, &error);
    if (!index) call_fail(call, "%s", error.message);
    lua_pushnumber(L, index_build_seconds(index));
    index_release(index);
    return 1;
}

/* What malloc has handed out and not got back, or 0 where it will not tell. */
static int allocated_bytes(lua_State *L) {
    lua_gc(L, LUA_GCCOLLECT);
    size_t bytes = 0;
#ifdef __GLIBC__
    bytes = mallinfo2().uordblks + mallinfo2().hblkhd;
#endif
    lua_pushinteger(L, (lua_Integer)bytes);
    return 1;
}

void open_carom_loops(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"raycast_each", raycast_each},       {"world_raycast_each", world_raycast_each},
        {"sweep_each", sweep_each},           {"build_bvh", build_bvh},
        {"allocated_bytes", allocated_bytes}, {NULL, NULL}};
    luaL_setfuncs(L, functions, 0);
}
