/* The queries on an index. */
#include "lua/geometry/hit.h"
#include "lua/geometry/index.h"
#include "lua/support/fields.h"
#include "lua/support/scratch.h"

static Index *index_of(const Query *query) {
    return *(Index **)query->self;
}

static void push_answer(const Query *query, bool found, const Hit *hit) {
    if (found)
        push_hit(query->options.call.L, hit, index_mesh(index_of(query)));
    else
        lua_pushnil(query->options.call.L);
}

static void raycast(const Query *query, const Segment *segment) {
    Index *index = index_of(query);
    Hit hit;
    push_answer(query, index_raycast(index, segment, index_tally(index), &hit), &hit);
}

static void raycast_all(const Query *query, const Segment *segment) {
    lua_State *L = query->options.call.L;
    Index *index = index_of(query);
    HitList *hits = push_scratch_array(L);
    if (!index_raycast_all(index, segment, index_tally(index), hits))
        call_fail(query->options.call, "out of memory");
    lua_createtable(L, (int)hits->count, 0);
    for (size_t i = 0; i < hits->count; i++) {
        push_hit(L, &hits->items[i], index_mesh(index));
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    ARRAY_FREE(hits);
}

static void blocked(const Query *query, const Segment *segment) {
    Index *index = index_of(query);
    lua_pushboolean(query->options.call.L,
                    index_blocked(index, segment, index_tally(index), &(Hit){0}));
}

static void sweep(const Query *query, const Sweep *moving) {
    Index *index = index_of(query);
    Hit hit;
    bool found = index_sweep(index, moving, index_tally(index), &hit);
    push_answer(query, found, &hit);
    if (found) add_sweep_fields(query->options.call.L, &hit);
}

static void ground(const Query *query, const Plumb *plumb) {
    Index *index = index_of(query);
    Hit hit;
    push_answer(query, index_ground(index, plumb, index_tally(index), &hit), &hit);
}

static void push_overlaps(Call call, bool complete, TriangleList *found) {
    lua_State *L = call.L;
    if (!complete) call_fail(call, "out of memory");
    lua_createtable(L, (int)found->count, 0);
    for (size_t i = 0; i < found->count; i++) {
        lua_createtable(L, 0, 1);
        set_integer(L, "triangle", (lua_Integer)found->items[i] + 1);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    ARRAY_FREE(found);
}

static void overlap_box(const Query *query, Box box) {
    Index *index = index_of(query);
    TriangleList *found = push_scratch_array(query->options.call.L);
    bool complete = index_overlap_box(index, box, index_tally(index), found);
    push_overlaps(query->options.call, complete, found);
}

static void overlap_sphere(const Query *query, const Capsule *sphere) {
    Index *index = index_of(query);
    TriangleList *found = push_scratch_array(query->options.call.L);
    bool complete = index_overlap_capsule(index, sphere, index_tally(index), found);
    push_overlaps(query->options.call, complete, found);
}

static size_t batch(const Query *query, Batch *slots, const BatchQuery *request) {
    Index *index = index_of(query);
    size_t found = index_batch(index, slots, request, index_tally(index));
    lua_pushvalue(query->options.call.L, 1);
    return found;
}

static void push_batch_hit(lua_State *L, const Hit *hit, uint64_t owner) {
    (void)owner;
    push_hit(L, hit, index_mesh(check_index((Call){L, "batch:hit"}, -1, "index")));
}

const QueryTarget INDEX_QUERIES = {
    .type = &INDEX_TYPE,
    .names = QUERY_NAMES("index"),
    .raycast = raycast,
    .raycast_all = raycast_all,
    .blocked = blocked,
    .sweep = sweep,
    .ground = ground,
    .overlap_box = overlap_box,
    .overlap_sphere = overlap_sphere,
    .batch = batch,
    .push_batch_hit = push_batch_hit,
};
