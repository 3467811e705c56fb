/* carom.batch. */
#include "lua/geometry/batch.h"

#include "lua/geometry/strategy.h"
#include "lua/module.h"

/* Its user value is what the target needs to describe the hits. */
typedef struct {
    Batch batch;
    const QueryTarget *target;
    size_t answered; /* The slots that the last query filled. */
} BatchObject;

static const ObjectType BATCH_TYPE;

Batch *check_batch(Call call, int index, const char *what) {
    return check_object(call, index, what, &BATCH_TYPE);
}

size_t answer_batch(const QueryTarget *target, const Query *query, int index,
                    const BatchQuery *request) {
    Call call = query->options.call;
    BatchObject *object = check_object(call, index, "batch", &BATCH_TYPE);

    /* A query within a query on one batch would mix the hits of two meshes. */
    if (strategy_is_running(call.L)) call_fail(call, "a custom index cannot run a batch");
    object->answered = 0;
    size_t found = target->batch(query, &object->batch, request);
    lua_setiuservalue(call.L, index, 1);
    object->target = target;
    object->answered = request->count;
    return found;
}

static size_t check_slot(Call call, const Batch *batch) {
    return (size_t)check_integer(call, 2, "i", 1, (lua_Integer)batch->size) - 1;
}

static int set(lua_State *L) {
    Call call = {L, "batch:set"};
    Batch *batch = check_batch(call, 1, "self");
    size_t slot = check_slot(call, batch);
    Vec3 from = check_vec3(call, 3, "from");
    batch->ends[slot] = (Ends){from, lua_isnoneornil(L, 4) ? from : check_vec3(call, 4, "to")};
    return 0;
}

static int hit(lua_State *L) {
    Call call = {L, "batch:hit"};
    const BatchObject *object = check_object(call, 1, "self", &BATCH_TYPE);
    size_t slot = check_slot(call, &object->batch);
    if (slot >= object->answered || !object->batch.found[slot]) {
        lua_pushnil(L);
        return 1;
    }
    Hit copy = object->batch.hits[slot];
    lua_getiuservalue(L, 1, 1);
    object->target->push_batch_hit(L, &copy, object->batch.owners[slot]);
    return 1;
}

static int length(lua_State *L) {
    lua_pushinteger(L, (lua_Integer)check_batch((Call){L, "#batch"}, 1, "self")->size);
    return 1;
}

static void destroy(void *object) {
    batch_free(object);
}

static int changing_memory(void *object, Block blocks[OBJECT_BLOCK_LIMIT]) {
    const Batch *batch = object;
    blocks[0] = (Block){batch->ends, batch->size * sizeof *batch->ends};
    blocks[1] = (Block){batch->found, batch->size * sizeof *batch->found};
    blocks[2] = (Block){batch->hits, batch->size * sizeof *batch->hits};
    blocks[3] = (Block){batch->owners, batch->size * sizeof *batch->owners};
    return 4;
}

static const ObjectType BATCH_TYPE = {
    .name = "batch",
    .size = sizeof(BatchObject),
    .user_values = 1,
    .methods = (const luaL_Reg[]){{"set", set}, {"hit", hit}, {NULL, NULL}},
    .metamethods = (const luaL_Reg[]){{"__len", length}, {NULL, NULL}},
    .destroy = destroy,
    .changing_memory = changing_memory,
};

static int new_batch(lua_State *L) {
    Call call = {L, "carom.batch"};
    size_t size = (size_t)check_integer(call, 1, "n", 0, BATCH_LIMIT);
    Error error;
    if (!batch_init(push_object(L, &BATCH_TYPE), size, &error))
        call_fail(call, "%s", error.message);
    report_memory(L, size * (sizeof(Ends) + sizeof(Hit)));
    return 1;
}

void open_batch(lua_State *L) {
    define_object_type(L, &BATCH_TYPE);
    lua_pushcfunction(L, new_batch);
    lua_setfield(L, -2, "new_batch");
}
