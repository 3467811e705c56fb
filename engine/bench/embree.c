/* Embree's side: one thread, its default build quality, and its single and packet calls. */
#include <embree3/rtcore.h>

#include "bench/bench.h"
#include "lua/geometry/mesh.h"

enum { PACKET = 8 };

/* A bullet that Embree is asked about on every tick. */
typedef struct {
    float position[3], velocity[3];
    int ticks_left;
} Round;

typedef struct {
    RTCDevice device;
    RTCGeometry geometry;
    RTCScene scene;
    enum RTCSceneFlags flags;
    ARRAY(Round) rounds;
    size_t next_shot;
} Embree;

static const ObjectType EMBREE_TYPE;

static Embree *check_embree(Call call) {
    return check_object(call, 1, "self", &EMBREE_TYPE);
}

static float length_of(const float v[3]) {
    return sqrtf(v[0] * v[0] + v[1] * v[1] + v[2] * v[2]);
}

static void finish_hit(PeerHit *hit, const PeerRay *ray, float fraction, const float cross[3]) {
    float per_length = 1 / length_of(cross);
    hit->distance = fraction * length_of(ray->move);
    for (int axis = 0; axis < 3; axis++) hit->normal[axis] = cross[axis] * per_length;
}

static void cast_one(RTCScene scene, struct RTCIntersectContext *context, const PeerRay *ray,
                     PeerHit *hit) {
    struct RTCRayHit query;
    query.ray = (struct RTCRay){ray->from[0],
                                ray->from[1],
                                ray->from[2],
                                0,
                                ray->move[0],
                                ray->move[1],
                                ray->move[2],
                                0,
                                1,
                                ~0U,
                                0,
                                0};
    query.hit.geomID = RTC_INVALID_GEOMETRY_ID;
    rtcIntersect1(scene, context, &query);
    hit->distance = -1;
    if (query.hit.geomID == RTC_INVALID_GEOMETRY_ID) return;
    hit->triangle = query.hit.primID;
    finish_hit(hit, ray, query.ray.tfar, (float[]){query.hit.Ng_x, query.hit.Ng_y, query.hit.Ng_z});
}

static void cast_packet(RTCScene scene, struct RTCIntersectContext *context, const PeerRay rays[],
                        PeerHit hits[], size_t count) {
    _Alignas(32) int valid[PACKET];
    struct RTCRayHit8 query;
    for (size_t lane = 0; lane < PACKET; lane++) {
        const PeerRay *ray = &rays[lane < count ? lane : 0];
        valid[lane] = lane < count ? -1 : 0;
        query.ray.org_x[lane] = ray->from[0];
        query.ray.org_y[lane] = ray->from[1];
        query.ray.org_z[lane] = ray->from[2];
        query.ray.dir_x[lane] = ray->move[0];
        query.ray.dir_y[lane] = ray->move[1];
        query.ray.dir_z[lane] = ray->move[2];
    }
    for (size_t lane = 0; lane < PACKET; lane++) {
        query.ray.tnear[lane] = query.ray.time[lane] = 0;
        query.ray.tfar[lane] = 1;
        query.ray.flags[lane] = 0;
        query.ray.mask[lane] = query.hit.geomID[lane] = RTC_INVALID_GEOMETRY_ID;
    }
    rtcIntersect8(valid, scene, context, &query);
    for (size_t lane = 0; lane < count && lane < PACKET; lane++) {
        hits[lane].distance = -1;
        if (query.hit.geomID[lane] == RTC_INVALID_GEOMETRY_ID) continue;
        hits[lane].triangle = query.hit.primID[lane];
        finish_hit(&hits[lane], &rays[lane], query.ray.tfar[lane],
                   (float[]){query.hit.Ng_x[lane], query.hit.Ng_y[lane], query.hit.Ng_z[lane]});
    }
}

static void cast(RTCScene scene, const PeerRay rays[], PeerHit hits[], size_t count,
                 bool in_packets) {
    struct RTCIntersectContext context;
    rtcInitIntersectContext(&context);
    if (in_packets)
        for (size_t i = 0; i < count; i += PACKET)
            cast_packet(scene, &context, rays + i, hits + i, count - i);
    else
        for (size_t i = 0; i < count; i++) cast_one(scene, &context, rays + i, hits + i);
}

/* Takes the rays, and whether to cast them in packets. */
static int raycast(lua_State *L) {
    Call call = {L, "embree:raycast"};
    PeerBatch *batch = check_peer_batch(call, 2);
    cast(check_embree(call)->scene, batch->rays, batch->hits, batch->count, lua_toboolean(L, 3));
    return 0;
}

typedef struct {
    const PeerBatch *shots;
    float speed, gravity, drag;
    int lifetime; /* In ticks. */
    bool in_packets;
} PeerFlight;

#define TICK (1.0F / 60)

static Round next_round(Embree *embree, const PeerFlight *flight) {
    const PeerRay *shot = &flight->shots->rays[embree->next_shot++ % flight->shots->count];
    Round round = {.ticks_left = flight->lifetime};
    float scale = flight->speed / length_of(shot->move);
    for (int axis = 0; axis < 3; axis++) {
        round.position[axis] = shot->from[axis];
        round.velocity[axis] = shot->move[axis] * scale;
    }
    return round;
}

/* Drag is taken in one Euler step a tick, as a game would. */
static PeerRay advance(Round *round, float gravity, float drag) {
    PeerRay ray;
    float kept = drag > 0 ? 1 - drag * length_of(round->velocity) * TICK : 1;
    for (int axis = 0; axis < 3; axis++) {
        ray.from[axis] = round->position[axis];
        ray.move[axis] = round->velocity[axis] * TICK - (axis == 1 ? gravity * TICK * TICK / 2 : 0);
        round->position[axis] += ray.move[axis];
        round->velocity[axis] *= kept;
    }
    round->velocity[1] -= gravity * TICK;
    return ray;
}

/* Returns how many ended, and were replaced. */
static lua_Integer fly_one_tick(Embree *embree, const PeerFlight *flight) {
    enum { CHUNK = 64 };
    lua_Integer ended = 0;
    for (size_t first = 0; first < embree->rounds.count; first += CHUNK) {
        Round *rounds = embree->rounds.items + first;
        size_t count = embree->rounds.count - first < CHUNK ? embree->rounds.count - first : CHUNK;
        PeerRay rays[CHUNK];
        PeerHit hits[CHUNK];
        for (size_t i = 0; i < count; i++)
            rays[i] = advance(&rounds[i], flight->gravity, flight->drag);
        cast(embree->scene, rays, hits, count, flight->in_packets);
        for (size_t i = 0; i < count; i++) {
            if (hits[i].distance < 0 && --rounds[i].ticks_left > 0) continue;
            rounds[i] = next_round(embree, flight);
            ended++;
        }
    }
    return ended;
}

/* Takes the shots and a table. Tops the bullets up to `count`, and flies them for a tick. */
static int step(lua_State *L) {
    static const char *const keys[] = {"count",    "speed",      "gravity", "drag",
                                       "lifetime", "in_packets", NULL};
    Call call = {L, "embree:step"};
    Embree *embree = check_embree(call);
    Options options = check_options(call, 3, keys);
    PeerFlight flight = {check_peer_batch(call, 2),
                         (float)option_range(options, "speed", 1, 0, 1e6),
                         (float)option_range(options, "gravity", 0, 0, 1e6),
                         (float)option_range(options, "drag", 0, 0, 1),
                         (int)(option_range(options, "lifetime", 1, 0, 1e6) * 60),
                         option_boolean(options, "in_packets", false)};
    size_t count = (size_t)option_integer(options, "count", 0, 0, BATCH_LIMIT);
    while (embree->rounds.count < count && flight.shots->count)
        if (!ARRAY_PUSH(&embree->rounds, next_round(embree, &flight)))
            call_fail(call, "out of memory");
    lua_pushinteger(L, fly_one_tick(embree, &flight));
    return 1;
}

/* Builds the scene anew. */
static int build(lua_State *L) {
    Embree *embree = check_embree((Call){L, "embree:build"});
    if (embree->scene) rtcReleaseScene(embree->scene);
    embree->scene = rtcNewScene(embree->device);
    rtcSetSceneFlags(embree->scene, embree->flags);
    rtcAttachGeometry(embree->scene, embree->geometry);
    rtcCommitScene(embree->scene);
    lua_settop(L, 1);
    return 1;
}

static bool copy_mesh(RTCGeometry geometry, const Mesh *mesh) {
    float *vertices =
        rtcSetNewGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3,
                                3 * sizeof(float), mesh->vertices.count);
    uint32_t *corners =
        rtcSetNewGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3,
                                3 * sizeof(uint32_t), mesh->faces.count);
    if (!vertices || !corners) return false;
    for (size_t i = 0; i < 3 * mesh->vertices.count; i++)
        vertices[i] = (float)mesh->vertices.items[i / 3].axis[i % 3];
    for (size_t i = 0; i < 3 * mesh->faces.count; i++)
        corners[i] = mesh->faces.items[i / 3].corners[i % 3];
    rtcCommitGeometry(geometry);
    return true;
}

/* Takes a mesh, and whether to use the robust mode. It has yet to be built. */
static int new_embree(lua_State *L) {
    Call call = {L, "embree"};
    const Mesh *mesh = check_mesh(call, 1, "mesh");
    bool robust = lua_toboolean(L, 2);
    Embree *embree = push_object(L, &EMBREE_TYPE);
    embree->flags = robust ? RTC_SCENE_FLAG_ROBUST : RTC_SCENE_FLAG_NONE;
    embree->device = rtcNewDevice("threads=1");
    if (embree->device)
        embree->geometry = rtcNewGeometry(embree->device, RTC_GEOMETRY_TYPE_TRIANGLE);
    if (!embree->geometry || !copy_mesh(embree->geometry, mesh))
        call_fail(call, "it did not start");
    return 1;
}

static void destroy(void *object) {
    Embree *embree = object;
    if (embree->scene) rtcReleaseScene(embree->scene);
    if (embree->geometry) rtcReleaseGeometry(embree->geometry);
    if (embree->device) rtcReleaseDevice(embree->device);
    ARRAY_FREE(&embree->rounds);
}

static const ObjectType EMBREE_TYPE = {
    .name = "embree",
    .size = sizeof(Embree),
    .methods =
        (const luaL_Reg[]){{"build", build}, {"raycast", raycast}, {"step", step}, {NULL, NULL}},
    .destroy = destroy,
};

void open_embree(lua_State *L) {
    define_object_type(L, &EMBREE_TYPE);
    lua_pushcfunction(L, new_embree);
    lua_setfield(L, -2, "embree");
}
