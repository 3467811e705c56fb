/* native.audit, which scripts/carom/audit.lua describes and alone uses. */
#include "analysis/audit.h"

#include "analysis/survey.h"
#include "lua/analysis/core.h"
#include "lua/geometry/vec3.h"
#include "lua/module.h"
#include "lua/support/scratch.h"

enum { WORLD = 1, REQUEST };

static const char *const KINDS[FINDING_KINDS] = {
    [FINDING_LEAK] = "leak",
    [FINDING_INDIRECT_LEAK] = "indirect_leak",
    [FINDING_GROUND_FACES_DOWN] = "ground_faces_down",
    [FINDING_GROUND_HOLE] = "ground_hole",
    [FINDING_DEGENERATE] = "degenerate",
    [FINDING_DOUBLED] = "doubled",
    [FINDING_INVISIBLE_WALL] = "invisible_wall",
    [FINDING_SHOOT_THROUGH_WALL] = "shoot_through_wall",
};

static const char *const ROLES[] = {
    [PLACE_SPAWN] = "spawn", [PLACE_ON_ROUTE] = "on_route", [PLACE_SPOT] = "spot",
    [PLACE_ITEM] = "item",   [PLACE_LANDMARK] = "landmark", NULL};

/* Reads the item on top of the stack, which is the `number`th of its list, from 0. */
typedef void ItemReader(Call call, void *items, size_t number);

/* Reads a list of the request into memory that it leaves on the stack. */
static void *read_list(Call call, const char *key, size_t size, ItemReader *read, size_t *count) {
    lua_getfield(call.L, REQUEST, key);
    int list = lua_gettop(call.L);
    check_type(call, list, key, LUA_TTABLE);
    *count = lua_rawlen(call.L, list);
    void *items = lua_newuserdatauv(call.L, *count * size, 0);
    for (size_t i = 0; i < *count; i++) {
        lua_rawgeti(call.L, list, (lua_Integer)i + 1);
        read(call, items, i);
        lua_settop(call.L, list + 1);
    }
    return items;
}

static void read_place(Call call, void *items, size_t number) {
    Options place = {call, lua_gettop(call.L)};
    Place *read = (Place *)items + number;
    read->position = require_vec3(place, "position");
    read->role = option_choice(place, "role", PLACE_SPOT, ROLES);
    read->parent = (uint32_t)option_integer(place, "parent", 0, 0, (lua_Integer)number);
    read->is_roofless = option_boolean(place, "is_roofless", false);
}

static void read_opening(Call call, void *items, size_t number) {
    lua_getfield(call.L, -1, "min");
    lua_getfield(call.L, -2, "max");
    ((Box *)items)[number] = check_box(call, -2);
}

static void read_body(Call call, void *items, size_t number) {
    ((CaromId *)items)[number] = check_collider(call, -1, "body", WORLD)->id;
}

static BodySet read_bodies(Call call, const char *key) {
    BodySet set;
    CaromId *ids = read_list(call, key, sizeof(CaromId), read_body, &set.count);
    qsort(ids, set.count, sizeof *ids, compare_uint64);
    set.items = ids;
    return set;
}

static int call_on_progress(lua_State *L) {
    lua_getfield(L, 1, "on_progress");
    lua_pushstring(L, lua_touserdata(L, 2));
    lua_pushvalue(L, 3);
    lua_call(L, 2, 0);
    return 0;
}

/* Progress that cannot be shown is no reason to stop. */
static void show_progress(void *context, const char *stage, double share) {
    lua_State *L = context;
    lua_pushcfunction(L, call_on_progress);
    lua_pushvalue(L, REQUEST);
    lua_pushlightuserdata(L, (void *)stage);
    lua_pushnumber(L, share);
    if (lua_pcall(L, 3, 0, 0) != LUA_OK) lua_pop(L, 1);
}

static void push_points(lua_State *L, const PointList *points) {
    lua_newtable(L);
    for (size_t i = 0; i < points->count; i++) {
        push_vec3(L, points->items[i]);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
}

static void push_finding(lua_State *L, const Finding *finding, const PointList *way_out) {
    lua_newtable(L);
    lua_pushstring(L, KINDS[finding->kind]);
    lua_setfield(L, -2, "kind");
    push_vec3(L, finding->position);
    lua_setfield(L, -2, "position");
    if (finding->body) {
        WorldHit hit = {.hit.triangle = finding->triangle, .collider = (Collider *)finding->body};
        push_collider_hit(L, WORLD, &hit);
        lua_setfield(L, -2, "hit");
    }
    if (finding->count > 0) {
        lua_pushinteger(L, finding->count);
        lua_setfield(L, -2, "triangles");
    }
    if (finding->kind == FINDING_LEAK) {
        push_vec3(L, finding->escape.from);
        lua_setfield(L, -2, "from");
        push_vec3(L, finding->escape.to);
        lua_setfield(L, -2, "to");
    }
    if (finding->kind == FINDING_INDIRECT_LEAK) {
        push_points(L, way_out);
        lua_setfield(L, -2, "path");
    }
}

static int inspect(lua_State *L) {
    Call call = {L, "carom check"};
    check_type(call, REQUEST, "request", LUA_TTABLE);
    luaL_checkstack(L, 2 * LUA_MINSTACK, NULL);
    Options options = {call, REQUEST};
    AuditRequest request = {.progress = show_progress, .context = L};
    request.spacing = option_range(options, "spacing", 0.5, 1e-3, 1e6);
    request.player_height = option_range(options, "player_height", 1.8, 0, 1e6);
    request.places = read_list(call, "places", sizeof(Place), read_place, &request.place_count);
    request.openings =
        read_list(call, "openings", sizeof(Box), read_opening, &request.opening_count);
    request.doors = read_bodies(call, "doors");
    request.declared = read_bodies(call, "declared");
    AuditResult result = {push_scratch_array(L), push_scratch_array(L), push_scratch_array(L)};
    request.world = check_core_world(call, WORLD, "world");
    Error error;
    if (!audit_world(&request, &result, &error)) call_fail(call, "%s", error.message);
    lua_newtable(L);
    for (size_t i = 0; i < result.findings->count; i++) {
        push_finding(L, &result.findings->items[i], result.way_out);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    push_points(L, result.unsearched);
    return 2;
}

static int floors(lua_State *L) {
    Call call = {L, "carom check"};
    PointList *points = push_scratch_array(L);
    double area;
    Error error;
    World *world = check_core_world(call, WORLD, "world");
    if (!audit_floors(world, points, &area, &error)) call_fail(call, "%s", error.message);
    push_points(L, points);
    lua_pushnumber(L, area);
    Box bounds = survey_of(world).bounds;
    lua_pushnumber(L, box_is_empty(bounds) ? 0 : vec3_length(box_size(bounds)));
    return 3;
}

static int solid_at(lua_State *L) {
    Call call = {L, "carom check"};
    enum { POINT = 2, LAYERS, IGNORED };
    lua_settop(L, IGNORED);
    Vec3 point = check_vec3(call, POINT, "point");
    Filter ignoring = {0};
    ignoring.ignored = read_ignored(call, &ignoring.ignored_count);
    World *world = check_core_world(call, WORLD, "world");
    Survey survey = {.world = world,
                     .bounds = box_tree_bounds(&world->colliders.trees[COLLIDER_BODY]),
                     .ignoring = ignoring};
    Layers layers = check_layers(call, LAYERS, "layers", check_world(call, WORLD, "world"), false);
    WorldHit inner;
    if (!survey_in_solid(&survey, layers, point, &inner)) return 0;
    push_collider_hit(L, WORLD, &inner);
    return 1;
}

void open_audit(lua_State *L) {
    static const luaL_Reg FUNCTIONS[] = {
        {"inspect", inspect}, {"floors", floors}, {"solid_at", solid_at}, {NULL, NULL}};
    luaL_newlib(L, FUNCTIONS);
    lua_setfield(L, -2, "audit");
}
