/* native.audit(world, spawns, openings, on_stage), for `carom check`. */
#include "analysis/audit.h"

#include "lua/analysis/core.h"
#include "lua/geometry/vec3.h"
#include "lua/module.h"
#include "lua/support/scratch.h"

enum { WORLD = 1, SPAWNS, OPENINGS, ON_STAGE };

static const char *const KINDS[FINDING_KINDS] = {
    [FINDING_LEAK] = "leak",
    [FINDING_SPAWN_IN_SOLID] = "spawn_in_solid",
    [FINDING_SPAWN_WITHOUT_GROUND] = "spawn_without_ground",
    [FINDING_GROUND_FACES_DOWN] = "ground_faces_down",
    [FINDING_GROUND_HOLE] = "ground_hole",
    [FINDING_DEGENERATE] = "degenerate",
    [FINDING_DOUBLED] = "doubled",
    [FINDING_INVISIBLE_WALL] = "invisible_wall",
    [FINDING_SHOOT_THROUGH_WALL] = "shoot_through_wall",
};

static void read_spawns(Call call, AuditRequest *request) {
    check_type(call, SPAWNS, "spawns", LUA_TTABLE);
    request->spawn_count = lua_rawlen(call.L, SPAWNS);
    Vec3 *spawns = lua_newuserdatauv(call.L, request->spawn_count * sizeof *spawns, 0);
    for (size_t i = 0; i < request->spawn_count; i++) {
        lua_rawgeti(call.L, SPAWNS, (lua_Integer)i + 1);
        spawns[i] = check_vec3(call, -1, "spawn");
        lua_pop(call.L, 1);
    }
    request->spawns = spawns;
}

static void read_openings(Call call, AuditRequest *request) {
    check_type(call, OPENINGS, "openings", LUA_TTABLE);
    request->opening_count = lua_rawlen(call.L, OPENINGS);
    Box *openings = lua_newuserdatauv(call.L, request->opening_count * sizeof *openings, 0);
    for (size_t i = 0; i < request->opening_count; i++) {
        lua_rawgeti(call.L, OPENINGS, (lua_Integer)i + 1);
        lua_getfield(call.L, -1, "min");
        lua_getfield(call.L, -2, "max");
        openings[i] = check_box(call, -2);
        lua_pop(call.L, 3);
    }
    request->openings = openings;
}

static int call_on_stage(lua_State *L) {
    lua_pushstring(L, lua_touserdata(L, 2));
    lua_remove(L, 2);
    lua_call(L, 1, 0);
    return 0;
}

/* Progress that cannot be shown is no reason to stop. */
static void show_stage(void *context, const char *stage) {
    lua_State *L = context;
    lua_pushcfunction(L, call_on_stage);
    lua_pushvalue(L, ON_STAGE);
    lua_pushlightuserdata(L, (void *)stage);
    if (lua_pcall(L, 2, 0, 0) != LUA_OK) lua_pop(L, 1);
}

static void push_finding(lua_State *L, const Finding *finding) {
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
    if (finding->kind == FINDING_SPAWN_IN_SOLID || finding->kind == FINDING_SPAWN_WITHOUT_GROUND) {
        lua_pushinteger(L, (lua_Integer)finding->spawn + 1);
        lua_setfield(L, -2, "spawn");
    }
}

static int audit(lua_State *L) {
    Call call = {L, "carom check"};
    lua_settop(L, ON_STAGE);
    AuditRequest request = {.progress = show_stage, .context = L};
    read_spawns(call, &request);
    read_openings(call, &request);
    Findings *findings = push_scratch_array(L);
    request.world = check_core_world(call, WORLD, "world");
    Error error;
    if (!audit_world(&request, findings, &error)) call_fail(call, "%s", error.message);
    lua_newtable(L);
    for (size_t i = 0; i < findings->count; i++) {
        push_finding(L, &findings->items[i]);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    return 1;
}

void open_audit(lua_State *L) {
    lua_pushcfunction(L, audit);
    lua_setfield(L, -2, "audit");
}
