/* The Bullet physics library's side: sphere sweeps. */
#include "bench/bench.h"
#include "bench/bullet_world.h"
#include "lua/geometry/mesh.h"

static const ObjectType BULLET_PHYSICS_TYPE;

/* Takes the rays and a radius. */
static int sweep(lua_State *L) {
    Call call = {L, "bullet_physics:sweep"};
    BulletWorld **world = check_object(call, 1, "self", &BULLET_PHYSICS_TYPE);
    PeerBatch *batch = check_peer_batch(call, 2);
    float radius = (float)check_number(call, 3, "radius");
    for (size_t i = 0; i < batch->count; i++) {
        const float *move = batch->rays[i].move;
        PeerHit *hit = &batch->hits[i];
        hit->distance = bullet_world_sweep(*world, batch->rays[i].from, move, radius, hit->normal,
                                           &hit->triangle);
        if (hit->distance > 0)
            hit->distance *= sqrtf(move[0] * move[0] + move[1] * move[1] + move[2] * move[2]);
    }
    return 0;
}

static int new_bullet_physics(lua_State *L) {
    Call call = {L, "bullet_physics"};
    const Mesh *mesh = check_mesh(call, 1, "mesh");
    size_t count = mesh->faces.count;
    float *corners = lua_newuserdatauv(L, 9 * count * sizeof *corners, 0);
    for (size_t i = 0; i < 9 * count; i++) {
        uint32_t vertex = mesh->faces.items[i / 9].corners[i / 3 % 3];
        corners[i] = (float)mesh->vertices.items[vertex].axis[i % 3];
    }
    BulletWorld **world = push_object(L, &BULLET_PHYSICS_TYPE);
    *world = bullet_world_new(corners, count);
    return 1;
}

static void destroy(void *object) {
    bullet_world_free(*(BulletWorld **)object);
}

static const ObjectType BULLET_PHYSICS_TYPE = {
    .name = "bullet_physics",
    .size = sizeof(BulletWorld *),
    .methods = (const luaL_Reg[]){{"sweep", sweep}, {NULL, NULL}},
    .destroy = destroy,
};

void open_bullet_physics(lua_State *L) {
    define_object_type(L, &BULLET_PHYSICS_TYPE);
    lua_pushcfunction(L, new_bullet_physics);
    lua_setfield(L, -2, "bullet_physics");
}
