#include "bench/bench.h"

static const ObjectType PEER_BATCH_TYPE;

PeerBatch *check_peer_batch(Call call, int index) {
    return check_object(call, index, "rays", &PEER_BATCH_TYPE);
}

static int new_peer_batch(lua_State *L) {
    Call call = {L, "peer_batch"};
    const Batch *batch = check_batch(call, 1, "batch");
    PeerBatch *peer = push_object(L, &PEER_BATCH_TYPE);
    *peer = (PeerBatch){batch->size, calloc(batch->size + 1, sizeof(PeerRay)),
                        calloc(batch->size + 1, sizeof(PeerHit))};
    if (!peer->rays || !peer->hits) call_fail(call, "out of memory");
    for (size_t i = 0; i < batch->size; i++)
        for (int axis = 0; axis < 3; axis++) {
            Ends ends = batch->ends[i];
            peer->rays[i].from[axis] = (float)ends.from.axis[axis];
            peer->rays[i].move[axis] = (float)(ends.to.axis[axis] - ends.from.axis[axis]);
        }
    return 1;
}

/* Takes Carom's answered batch and a tolerance in metres. Returns how many answers differ, and how
 * many of the peer's are hits. */
static int compare(lua_State *L) {
    Call call = {L, "rays:compare"};
    const PeerBatch *peer = check_peer_batch(call, 1);
    const Batch *batch = check_batch(call, 2, "batch");
    double tolerance = check_number(call, 3, "tolerance");
    lua_Integer differences = 0, hits = 0;
    for (size_t i = 0; i < peer->count && i < batch->size; i++) {
        double distance = peer->hits[i].distance;
        hits += distance >= 0;
        differences += (distance >= 0) != batch->found[i] ||
                       (batch->found[i] && fabs(distance - batch->hits[i].distance) > tolerance);
    }
    lua_pushinteger(L, differences);
    lua_pushinteger(L, hits);
    return 2;
}

static void destroy(void *object) {
    free(((PeerBatch *)object)->rays);
    free(((PeerBatch *)object)->hits);
}

static const ObjectType PEER_BATCH_TYPE = {
    .name = "rays",
    .size = sizeof(PeerBatch),
    .methods = (const luaL_Reg[]){{"compare", compare}, {NULL, NULL}},
    .destroy = destroy,
};

void open_peer_batch(lua_State *L) {
    define_object_type(L, &PEER_BATCH_TYPE);
    lua_pushcfunction(L, new_peer_batch);
    lua_setfield(L, -2, "peer_batch");
}
