#include "lua/geometry/queries.h"

#include <string.h>

#include "lua/geometry/batch.h"
#include "lua/geometry/strategy.h"

static const char *const SEGMENT_OPTIONS[] = {"backfaces", NULL};
static const char *const SWEEP_OPTIONS[] = {"backfaces", "height", NULL};
static const char *const BATCH_OPTIONS[] = {"backfaces", "count", "threads", NULL};

typedef struct {
    const QueryTarget *target;
    const StrategyCalls *strategy_calls;
} Binding;

typedef struct {
    Call call;
    const Binding *binding;
    const QueryTarget *target;
    Query query;
    bool front_only;
} Method;

static inline Method begin_method(lua_State *L, QueryKind kind) {
    const Binding *binding = lua_touserdata(L, lua_upvalueindex(1));
    Call call = {L, binding->target->names[kind]};
    void *self = check_object(call, 1, "self", binding->target->type);
    return (Method){call, binding, binding->target, {self, {call, 0}}, false};
}

static void read_options(Method *method, int index, const char *const shared_keys[]) {
    if (lua_gettop(method->call.L) < index) return;
    const char *keys[COUNT_OF(BATCH_OPTIONS) + COUNT_OF(method->target->own_options)];
    size_t count = 0;
    for (; shared_keys[count]; count++) keys[count] = shared_keys[count];
    memcpy(keys + count, method->target->own_options, sizeof method->target->own_options);
    method->query.options = check_options(method->call, index, keys);
    method->front_only = !option_boolean(method->query.options, "backfaces", true);
}

static int finish_method(const Method *method) {
    if (method->binding->strategy_calls->failed) raise_strategy_error(method->call.L);
    return 1;
}

static inline void read_segment(Method *method, Segment *segment) {
    segment->from = check_vec3(method->call, 2, "from");
    segment->to = check_vec3(method->call, 3, "to");
    read_options(method, 4, SEGMENT_OPTIONS);
    segment->front_only = method->front_only;
    segment->slack = 0;
}

static int raycast(lua_State *L) {
    Method method = begin_method(L, QUERY_RAYCAST);
    Segment segment;
    read_segment(&method, &segment);
    method.target->raycast(&method.query, &segment);
    return finish_method(&method);
}

static int raycast_all(lua_State *L) {
    Method method = begin_method(L, QUERY_RAYCAST_ALL);
    Segment segment;
    read_segment(&method, &segment);
    method.target->raycast_all(&method.query, &segment);
    return finish_method(&method);
}

static int blocked(lua_State *L) {
    Method method = begin_method(L, QUERY_BLOCKED);
    Segment segment;
    read_segment(&method, &segment);
    method.target->blocked(&method.query, &segment);
    return finish_method(&method);
}

static int sweep(lua_State *L) {
    Method method = begin_method(L, QUERY_SWEEP);
    Sweep moving = {.shape.center = check_vec3(method.call, 2, "from")};
    moving.to = check_vec3(method.call, 3, "to");
    double radius = check_range(method.call, 4, "radius", 0, COORDINATE_LIMIT);
    read_options(&method, 5, SWEEP_OPTIONS);
    double height =
        option_range(method.query.options, "height", 2 * radius, 2 * radius, 2 * COORDINATE_LIMIT);
    moving.shape.radius = radius;
    moving.shape.half_axis.y = height / 2 - radius;
    moving.front_only = method.front_only;
    method.target->sweep(&method.query, &moving);
    return finish_method(&method);
}

static int ground(lua_State *L) {
    Method method = begin_method(L, QUERY_GROUND);
    Plumb plumb = {.from = check_vec3(method.call, 2, "point")};
    read_options(&method, 3, SEGMENT_OPTIONS);
    plumb.front_only = method.front_only;
    method.target->ground(&method.query, &plumb);
    return finish_method(&method);
}

/* The overlaps take `backfaces` and ignore it, so that one table of options serves every query. */
static int overlap_box(lua_State *L) {
    Method method = begin_method(L, QUERY_OVERLAP_BOX);
    Box box = check_box(method.call, 2);
    read_options(&method, 4, SEGMENT_OPTIONS);
    method.target->overlap_box(&method.query, box);
    return finish_method(&method);
}

static int overlap_sphere(lua_State *L) {
    Method method = begin_method(L, QUERY_OVERLAP_SPHERE);
    Capsule sphere = {.center = check_vec3(method.call, 2, "center")};
    sphere.radius = check_range(method.call, 3, "radius", 0, COORDINATE_LIMIT);
    read_options(&method, 4, SEGMENT_OPTIONS);
    method.target->overlap_sphere(&method.query, &sphere);
    return finish_method(&method);
}

static int run_batch(lua_State *L, QueryKind kind) {
    Method method = begin_method(L, kind);
    lua_Integer size = (lua_Integer)check_batch(method.call, 2, "batch")->size;
    read_options(&method, 3, BATCH_OPTIONS);
    BatchQuery request = {.ground = kind == QUERY_GROUND_BATCH, .front_only = method.front_only};
    request.count = (size_t)option_integer(method.query.options, "count", size, 0, size);
    request.threads = (int)option_integer(method.query.options, "threads", 0, 1, INT32_MAX);
    lua_pushinteger(L, (lua_Integer)answer_batch(method.target, &method.query, 2, &request));
    return finish_method(&method);
}

static int raycast_batch(lua_State *L) {
    return run_batch(L, QUERY_RAYCAST_BATCH);
}

static int ground_batch(lua_State *L) {
    return run_batch(L, QUERY_GROUND_BATCH);
}

void define_queries(lua_State *L, const QueryTarget *target) {
    static const luaL_Reg methods[] = {
        {"raycast", raycast},
        {"raycast_all", raycast_all},
        {"blocked", blocked},
        {"sweep", sweep},
        {"ground", ground},
        {"overlap_box", overlap_box},
        {"overlap_sphere", overlap_sphere},
        {"raycast_batch", raycast_batch},
        {"ground_batch", ground_batch},
        {NULL, NULL},
    };
    lua_getfield(L, -1, target->type->name);
    Binding *binding = lua_newuserdatauv(L, sizeof *binding, 0);
    *binding = (Binding){target, strategy_calls(L)};
    luaL_setfuncs(L, methods, 1);
    lua_pop(L, 1);
}
