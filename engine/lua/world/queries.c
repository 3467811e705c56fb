/* The queries on a world. */
#include "lua/geometry/hit.h"
#include "lua/geometry/index.h"
#include "lua/geometry/strategy.h"
#include "lua/support/fields.h"
#include "lua/support/scratch.h"
#include "lua/world/hits.h"
#include "lua/world/things.h"

static CaromWorld *world_of(const Query *query) {
    return ((WorldObject *)query->self)->world;
}

static CaromFilter filter_of(const Query *query, CaromLayers layers, bool front_only) {
    Options options = query->options;
    CaromFilter filter = {.layers = layers, .actors = true, .backfaces = !front_only};
    if (!options.index) return filter;
    filter.actors = option_boolean(options, "actors", true);
    if (option_push(options, "layer"))
        filter.layers = check_layers(options.call, -1, "layer", world_of(query), false);
    if (option_push(options, "ignore"))
        filter.ignore = read_ignored(options.call, &filter.ignore_count);
    return filter;
}

/* The arguments have been checked, so these four cannot fail. */
static void push_answer(const Query *query, bool found, const CaromHit *hit) {
    if (found)
        push_world_hit(query->options.call.L, 1, hit);
    else
        lua_pushnil(query->options.call.L);
}

static void raycast(const Query *query, const Segment *segment) {
    CaromFilter filter = filter_of(query, CAROM_LAYER_SHOT, segment->front_only);
    CaromHit hit;
    CaromVec3 from = vec3_out(segment->from), to = vec3_out(segment->to);
    push_answer(query, carom_raycast(world_of(query), from, to, &filter, &hit, NULL), &hit);
}

static void blocked(const Query *query, const Segment *segment) {
    CaromFilter filter = filter_of(query, CAROM_LAYER_SHOT, segment->front_only);
    CaromVec3 from = vec3_out(segment->from), to = vec3_out(segment->to);
    lua_pushboolean(query->options.call.L, carom_blocked(world_of(query), from, to, &filter, NULL));
}

static void sweep(const Query *query, const Sweep *moving) {
    CaromFilter filter = filter_of(query, CAROM_LAYER_SHOT, moving->front_only);
    const Capsule *shape = &moving->shape;
    double height = shape->half_axis.y > 0 ? 2 * (shape->half_axis.y + shape->radius) : 0;
    CaromHit hit;
    bool found = carom_sweep(world_of(query), vec3_out(shape->center), vec3_out(moving->to),
                             shape->radius, height, &filter, &hit, NULL);
    push_answer(query, found, &hit);
    if (!found) return;
    Hit own = {.center = vec3_in(hit.center), .start_solid = hit.start_solid, .depth = hit.depth};
    add_sweep_fields(query->options.call.L, &own);
}

static void ground(const Query *query, const Plumb *plumb) {
    CaromFilter filter = filter_of(query, CAROM_LAYER_GROUND, plumb->front_only);
    CaromHit hit;
    push_answer(query, carom_ground(world_of(query), vec3_out(plumb->from), &filter, &hit, NULL),
                &hit);
}

static void push_overlap(lua_State *L, int world_index, const CaromHit *hit) {
    bool is_body = carom_type_of(hit->id) == CAROM_BODY;
    lua_createtable(L, 0, 2);
    push_anchored(L, world_index, hit->user);
    lua_setfield(L, -2, is_body ? "body" : "actor");
    if (is_body) set_integer(L, "triangle", (lua_Integer)hit->triangle + 1);
    set_string(L, "part", hit->part);
}

static void push_list(Call call, void *scratch, CaromHits hits,
                      void (*push)(lua_State *L, int world_index, const CaromHit *hit)) {
    const CaromHit *kept = keep_list(call, scratch, hits.items, hits.count, sizeof *hits.items);
    lua_createtable(call.L, (int)hits.count, 0);
    for (size_t i = 0; i < hits.count; i++) {
        push(call.L, 1, &kept[i]);
        lua_rawseti(call.L, -2, (lua_Integer)i + 1);
    }
    ARRAY(unsigned char) *bytes = scratch;
    ARRAY_FREE(bytes);
}

static void raycast_all(const Query *query, const Segment *segment) {
    Call call = query->options.call;
    CaromFilter filter = filter_of(query, CAROM_LAYER_SHOT, segment->front_only);
    void *scratch = push_scratch_array(call.L);
    CaromVec3 from = vec3_out(segment->from), to = vec3_out(segment->to);
    CaromHits hits;
    CaromError error;
    check_done(call, carom_raycast_all(world_of(query), from, to, &filter, &hits, &error), &error);
    push_list(call, scratch, hits, push_world_hit);
}

static void overlap(const Query *query, const Box *box, const Capsule *ball) {
    Call call = query->options.call;
    CaromWorld *world = world_of(query);
    CaromFilter filter = filter_of(query, CAROM_LAYER_SHOT, false);
    void *scratch = push_scratch_array(call.L);
    CaromHits hits;
    CaromError error;
    bool done = box ? carom_overlap_box(world, vec3_out(box->min), vec3_out(box->max), &filter,
                                        &hits, &error)
                    : carom_overlap_sphere(world, vec3_out(ball->center), ball->radius, &filter,
                                           &hits, &error);
    check_done(call, done, &error);
    push_list(call, scratch, hits, push_overlap);
}

static void overlap_box(const Query *query, Box box) {
    overlap(query, &box, NULL);
}

static void overlap_sphere(const Query *query, const Capsule *sphere) {
    overlap(query, NULL, sphere);
}

/* Leaves a table of the objects that were hit, by id: they may be removed before it is read. */
static size_t batch(const Query *query, Batch *slots, const BatchQuery *request) {
    Call call = query->options.call;
    CaromLayers usual = request->ground ? CAROM_LAYER_GROUND : CAROM_LAYER_SHOT;
    CaromFilter filter = filter_of(query, usual, request->front_only);
    lua_newtable(call.L);
    CaromBatchQuery asked = {request->count, request->ground, request->threads};
    size_t found;
    CaromError error;
    check_done(
        call,
        carom_batch_ask(world_of(query), (CaromBatch *)slots, &asked, &filter, &found, &error),
        &error);
    CaromId listed[64] = {0};
    for (size_t i = 0; i < request->count; i++) {
        CaromId owner = slots->owners[i], *recent = &listed[owner % COUNT_OF(listed)];
        if (!((owner != *recent) & slots->found[i])) continue;
        *recent = owner;
        push_by_id(call.L, 1, owner);
        lua_rawseti(call.L, -2, (lua_Integer)owner);
    }
    return found;
}

/* The library may have forgotten the owner by now, so the names come from its object. */
static void push_batch_hit(lua_State *L, const Hit *hit, uint64_t owner) {
    Call call = {L, "batch:hit"};
    lua_rawgeti(L, -1, (lua_Integer)owner);
    int thing = lua_gettop(L);
    bool is_body = carom_type_of(owner) == CAROM_BODY;
    CaromPart part = {0};
    carom_actor_part(push_world_of(call, thing), owner, hit->triangle, &part, NULL);
    lua_getiuservalue(L, thing, THING_INDEX);
    const Mesh *mesh = is_body ? index_mesh(check_index(call, -1, "index")) : NULL;
    lua_getiuservalue(L, thing, THING_MATERIAL);
    lua_getiuservalue(L, thing, THING_NAME);
    const char *material = lua_tostring(L, -2), *name = lua_tostring(L, -1);
    push_hit(L, hit, mesh);
    set_string(L, "material", part.material ? part.material : material);
    set_string(L, "part", part.name);
    if (!mesh || !mesh_surface(mesh, hit->triangle)->object) set_string(L, "object", name);
    lua_pushvalue(L, thing);
    lua_setfield(L, -2, is_body ? "body" : "actor");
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

static int blast(lua_State *L) {
    static const char *const keys[] = {"layer", "ignore", NULL};
    Call call = {L, "world:blast"};
    Query query = {.self = check_object(call, 1, "self", &WORLD_TYPE)};
    CaromVec3 position = check_point(call, 2, "position");
    double radius = check_number(call, 3, "radius");
    query.options = check_options(call, 4, keys);
    CaromFilter filter = filter_of(&query, CAROM_LAYER_SHOT, false);
    void *scratch = push_scratch_array(L);
    CaromImpacts found;
    CaromError error;
    bool done = carom_blast(world_of(&query), position, radius, &filter, &found, &error);
    raise_strategy_error(L);
    check_done(call, done, &error);
    const CaromImpact *kept = keep_list(call, scratch, found.items, found.count, sizeof *kept);
    lua_createtable(L, (int)found.count, 0);
    for (size_t i = 0; i < found.count; i++) {
        push_impact(L, 1, &kept[i], 0);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    return 1;
}

void open_world_queries(lua_State *L) {
    define_queries(L, &WORLD_QUERIES);
    add_world_methods(L, (const luaL_Reg[]){{"blast", blast}, {NULL, NULL}});
}
