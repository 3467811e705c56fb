/* The queries on a world. */
#include "lua/geometry/hit.h"
#include "lua/geometry/queries.h"
#include "lua/support/fields.h"
#include "lua/support/scratch.h"
#include "lua/world/collider.h"
#include "world/batch.h"

static World *world_of(const Query *query) {
    return ((WorldObject *)query->self)->world;
}

static Filter filter_of(const Query *query, Layers layers) {
    Options options = query->options;
    Filter filter = {.layers = layers};
    if (!options.index) return filter;
    filter.skips_actors = !option_boolean(options, "actors", true);
    if (option_push(options, "layer"))
        filter.layers = check_layers(options.call, -1, "layer", world_of(query), false);
    if (option_push(options, "ignore")) read_ignored(options.call, &filter);
    return filter;
}

static void push_answer(const Query *query, bool found, const WorldHit *hit) {
    if (found)
        push_world_hit(query->options.call.L, 1, hit);
    else
        lua_pushnil(query->options.call.L);
}

static void raycast(const Query *query, const Segment *segment) {
    Filter filter = filter_of(query, LAYER_SHOT);
    WorldHit hit;
    push_answer(query, world_raycast(world_of(query), &filter, segment, &hit), &hit);
}

static void blocked(const Query *query, const Segment *segment) {
    Filter filter = filter_of(query, LAYER_SHOT);
    lua_pushboolean(query->options.call.L, world_blocked(world_of(query), &filter, segment));
}

static void sweep(const Query *query, const Sweep *moving) {
    Filter filter = filter_of(query, LAYER_SHOT);
    WorldHit hit;
    bool found = world_sweep(world_of(query), &filter, moving, &hit);
    push_answer(query, found, &hit);
    if (found) add_sweep_fields(query->options.call.L, &hit.hit);
}

static void ground(const Query *query, const Plumb *plumb) {
    Filter filter = filter_of(query, LAYER_GROUND);
    WorldHit hit;
    bool found = world_ground(world_of(query), &filter, plumb->from, plumb->front_only, &hit);
    push_answer(query, found, &hit);
}

/* A list is filled with the colliders' objects first, which runs no finaliser. They then keep the
 * colliders while each is replaced with its table. */
static void list_collider(lua_State *L, size_t i, const Collider *collider) {
    push_collider(L, 1, collider);
    lua_rawseti(L, -2, (lua_Integer)i + 1);
}

static void raycast_all(const Query *query, const Segment *segment) {
    lua_State *L = query->options.call.L;
    Filter filter = filter_of(query, LAYER_SHOT);
    WorldHitList *hits = push_scratch_array(L);
    lua_newtable(L);
    if (!world_raycast_all(world_of(query), &filter, segment, hits))
        call_fail(query->options.call, "out of memory");
    for (size_t i = 0; i < hits->count; i++) list_collider(L, i, hits->items[i].collider);
    for (size_t i = 0; i < hits->count; i++) {
        lua_rawgeti(L, -1, (lua_Integer)i + 1);
        replace_with_hit(L, &hits->items[i].hit);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    ARRAY_FREE(hits);
}

static void replace_with_overlap(lua_State *L, Overlap overlap) {
    bool is_body = overlap.collider->kind == COLLIDER_BODY;
    lua_createtable(L, 0, 2);
    lua_insert(L, -2);
    lua_setfield(L, -2, is_body ? "body" : "actor");
    if (!is_body) return;
    set_integer(L, "triangle", (lua_Integer)overlap.triangle + 1);
}

static void overlap(const Query *query, const Box *box, const Capsule *sphere) {
    lua_State *L = query->options.call.L;
    Filter filter = filter_of(query, LAYER_SHOT);
    OverlapList *found = push_scratch_array(L);
    lua_newtable(L);
    bool complete = box ? world_overlap_box(world_of(query), &filter, *box, found)
                        : world_overlap_capsule(world_of(query), &filter, sphere, found);
    if (!complete) call_fail(query->options.call, "out of memory");
    for (size_t i = 0; i < found->count; i++) list_collider(L, i, found->items[i].collider);
    for (size_t i = 0; i < found->count; i++) {
        lua_rawgeti(L, -1, (lua_Integer)i + 1);
        replace_with_overlap(L, found->items[i]);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    ARRAY_FREE(found);
}

static void overlap_box(const Query *query, Box box) {
    overlap(query, &box, NULL);
}

static void overlap_sphere(const Query *query, const Capsule *sphere) {
    overlap(query, NULL, sphere);
}

/* Leaves a table of the objects that were hit, by owner: they may be removed before it is read. */
static size_t batch(const Query *query, Batch *slots, const BatchQuery *request) {
    lua_State *L = query->options.call.L;
    Filter filter = filter_of(query, request->ground ? LAYER_GROUND : LAYER_SHOT);
    lua_newtable(L);
    size_t found = world_batch(world_of(query), &filter, slots, request);
    uint64_t listed = 0;
    for (size_t i = 0; i < request->count; i++) {
        if (!((slots->owners[i] != listed) & slots->found[i])) continue;
        listed = slots->owners[i];
        push_anchored(L, 1, listed);
        lua_rawseti(L, -2, (lua_Integer)listed);
    }
    return found;
}

static void push_batch_hit(lua_State *L, const Hit *hit, uint64_t owner) {
    lua_rawgeti(L, -1, (lua_Integer)owner);
    replace_with_hit(L, hit);
}

const QueryTarget WORLD_QUERIES = {
    .type = &WORLD_TYPE,
    .names = QUERY_NAMES("world"),
    .own_options = {"layer", "ignore", "actors", NULL},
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
