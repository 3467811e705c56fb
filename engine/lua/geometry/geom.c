/* carom.geom. */
#include <stdio.h>

#include "geometry/box_surface.h"
#include "geometry/point_in_polygon.h"
#include "geometry/point_in_triangle.h"
#include "lua/geometry/hit.h"
#include "lua/geometry/mesh.h"
#include "lua/geometry/vec3.h"
#include "lua/module.h"

enum { LABEL_SIZE = 64 };

static Triangle check_triangle(Call call, int index) {
    Triangle triangle;
    triangle.a = check_vec3(call, index, "a");
    triangle.b = check_vec3(call, index + 1, "b");
    triangle.c = check_vec3(call, index + 2, "c");
    return triangle;
}

static Segment check_segment(Call call) {
    Vec3 from = check_vec3(call, 1, "from");
    return (Segment){.from = from, .to = check_vec3(call, 2, "to")};
}

static const PointTest *check_method(Call call, int index) {
    if (lua_isnoneornil(call.L, index)) return &POINT_TESTS[POINT_TEST_EARLY];
    const char *names[POINT_TEST_COUNT + 1] = {NULL};
    for (int i = 0; i < POINT_TEST_COUNT; i++) names[i] = POINT_TESTS[i].name;
    return &POINT_TESTS[check_choice(call, index, "method", names)];
}

static int point_in_triangle(lua_State *L) {
    Call call = {L, "carom.geom.point_in_triangle"};
    Vec3 point = check_vec3(call, 1, "p");
    Triangle triangle = check_triangle(call, 2);
    PointVerdict verdict = check_method(call, 5)->test(&triangle, point);
    lua_pushboolean(L, verdict.inside);
    lua_pushinteger(L, verdict.edges_tested);
    return 2;
}

/* For `carom bench`: a loop in Lua would time little but the calls. */
static int edges_tested_in_mesh(lua_State *L) {
    Call call = {L, "edges_tested_in_mesh"};
    Vec3 point = check_vec3(call, 1, "p");
    const Mesh *mesh = check_mesh(call, 2, "mesh");
    const PointTest *method = check_method(call, 3);
    lua_Integer edges = 0;
    for (uint32_t number = 0; number < mesh->faces.count; number++) {
        Triangle triangle = mesh_triangle(mesh, number);
        edges += method->test(&triangle, point).edges_tested;
    }
    lua_pushinteger(L, edges);
    return 1;
}

static double pop_coordinate(Call call, const char *what) {
    if (lua_type(call.L, -1) != LUA_TNUMBER)
        call_fail(call, "'%s' must be a point: {x, z}, or a vector", what);
    double value = check_range(call, -1, what, -COORDINATE_LIMIT, COORDINATE_LIMIT);
    lua_pop(call.L, 1);
    return value;
}

static Vec3 check_map_point(Call call, int index, const char *what) {
    lua_State *L = call.L;
    if (!lua_istable(L, index) || lua_rawlen(L, index) > 2) return check_vec3(call, index, what);
    index = lua_absindex(L, index);
    bool is_pair = lua_rawlen(L, index) > 0;
    is_pair ? lua_rawgeti(L, index, 1) : lua_getfield(L, index, "x");
    double x = pop_coordinate(call, what);
    is_pair ? lua_rawgeti(L, index, 2) : lua_getfield(L, index, "z");
    return vec3(x, 0, pop_coordinate(call, what));
}

static RingSide side_of_ring(Call call, int index, const char *what, Vec3 point) {
    lua_State *L = call.L;
    check_type(call, index, what, LUA_TTABLE);
    size_t count = lua_rawlen(L, index);
    if (count < 3 || count > MESH_VERTEX_LIMIT)
        call_fail(call, "'%s' must list three or more points", what);
    Vec3 *corners = lua_newuserdatauv(L, count * sizeof *corners, 0);
    for (size_t i = 0; i < count; i++) {
        char label[2 * LABEL_SIZE];
        snprintf(label, sizeof label, "%s[%zu]", what, i + 1);
        lua_rawgeti(L, index, (lua_Integer)i + 1);
        corners[i] = check_map_point(call, -1, label);
        lua_pop(L, 1);
    }
    RingSide side = point_in_ring(point, corners, count);
    lua_pop(L, 1);
    return side;
}

/* The inside of a hole is outside, even where it covers another ring's boundary. */
static RingSide side_after_holes(Call call, int index, Vec3 point, RingSide side) {
    lua_State *L = call.L;
    check_type(call, index, "holes", LUA_TTABLE);
    for (lua_Integer i = 1; i <= (lua_Integer)lua_rawlen(L, index); i++) {
        char label[LABEL_SIZE];
        snprintf(label, sizeof label, "holes[%lld]", (long long)i);
        lua_rawgeti(L, index, i);
        RingSide of_hole = side_of_ring(call, lua_gettop(L), label, point);
        lua_pop(L, 1);
        if (of_hole == RING_INSIDE) side = RING_OUTSIDE;
        if (of_hole == RING_BOUNDARY && side == RING_INSIDE) side = RING_BOUNDARY;
    }
    return side;
}

static int point_in_polygon(lua_State *L) {
    static const char *const words[] = {
        [RING_OUTSIDE] = "outside", [RING_BOUNDARY] = "boundary", [RING_INSIDE] = "inside"};
    Call call = {L, "carom.geom.point_in_polygon"};
    Vec3 point = check_map_point(call, 1, "p");
    RingSide side = side_of_ring(call, 2, "ring", point);
    if (!lua_isnoneornil(L, 3)) side = side_after_holes(call, 3, point, side);
    lua_pushboolean(L, side != RING_OUTSIDE);
    lua_pushstring(L, words[side]);
    return 2;
}

static int return_hit(lua_State *L, bool found, const Hit *hit) {
    if (found)
        push_hit(L, hit, NULL);
    else
        lua_pushnil(L);
    return 1;
}

static int segment_triangle(lua_State *L) {
    Call call = {L, "carom.geom.segment_triangle"};
    Segment segment = check_segment(call);
    Triangle triangle = check_triangle(call, 3);
    Hit hit;
    return return_hit(L, segment_hits_triangle(&segment, &triangle, &hit), &hit);
}

static int segment_box(lua_State *L) {
    Call call = {L, "carom.geom.segment_box"};
    Segment segment = check_segment(call);
    Hit hit;
    return return_hit(L, segment_hits_box(&segment, check_box(call, 3), &hit), &hit);
}

static int triangle_box(lua_State *L) {
    Call call = {L, "carom.geom.triangle_box"};
    Triangle triangle = check_triangle(call, 1);
    lua_pushboolean(L, triangle_touches_box(&triangle, check_box(call, 4)));
    return 1;
}

static int closest_point(lua_State *L) {
    Call call = {L, "carom.geom.closest_point"};
    Vec3 point = check_vec3(call, 1, "p");
    Triangle triangle = check_triangle(call, 2);
    push_vec3(L, triangle_closest_point(&triangle, point));
    return 1;
}

void open_geom(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"point_in_triangle", point_in_triangle},
        {"point_in_polygon", point_in_polygon},
        {"segment_triangle", segment_triangle},
        {"segment_box", segment_box},
        {"triangle_box", triangle_box},
        {"closest_point", closest_point},
        {NULL, NULL},
    };
    luaL_newlib(L, functions);
    lua_setfield(L, -2, "geom");
    lua_pushcfunction(L, edges_tested_in_mesh);
    lua_setfield(L, -2, "edges_tested_in_mesh");
}
