/* carom.vec3 and carom.direction. */
#include "lua/geometry/vec3.h"

#include <stdio.h>

#include "lua/module.h"
#include "math/elementary.h"

void push_vec3(lua_State *L, Vec3 v) {
    *(Vec3 *)push_object(L, &VEC3_TYPE) = v;
}

static int return_vec3(lua_State *L, Vec3 v) {
    push_vec3(L, v);
    return 1;
}

static int return_number(lua_State *L, double value) {
    lua_pushnumber(L, value);
    return 1;
}

typedef struct {
    Vec3 a, b;
} Pair;

/* Arithmetic takes any vec3 as it is: the limit on coordinates guards the core, not sums. */
static Vec3 check_operand(Call call, int index) {
    const Vec3 *object = test_object(call.L, index, &VEC3_TYPE);
    return object ? *object : check_vec3(call, index, index == 1 ? "self" : "other");
}

static Pair check_pair(lua_State *L, const char *name) {
    Vec3 a = check_operand((Call){L, name}, 1);
    return (Pair){a, check_operand((Call){L, name}, 2)};
}

/* A number stands for that factor on every axis. */
static Vec3 check_factors(Call call, int index) {
    if (lua_type(call.L, index) != LUA_TNUMBER) return check_operand(call, index);
    return vec3_splat(check_number(call, index, "factor"));
}

static int add(lua_State *L) {
    Pair pair = check_pair(L, "vec3 +");
    return return_vec3(L, vec3_add(pair.a, pair.b));
}

static int subtract(lua_State *L) {
    Pair pair = check_pair(L, "vec3 -");
    return return_vec3(L, vec3_sub(pair.a, pair.b));
}

static int multiply(lua_State *L) {
    Call call = {L, "vec3 *"};
    Vec3 a = check_factors(call, 1);
    return return_vec3(L, vec3_mul(a, check_factors(call, 2)));
}

static int divide(lua_State *L) {
    Call call = {L, "vec3 /"};
    Vec3 a = check_factors(call, 1), b = check_factors(call, 2);
    if (b.x == 0 || b.y == 0 || b.z == 0) call_fail(call, "division by zero");
    return return_vec3(L, vec3(a.x / b.x, a.y / b.y, a.z / b.z));
}

static int negate(lua_State *L) {
    return return_vec3(L, vec3_negate(check_operand((Call){L, "vec3 -"}, 1)));
}

static int equal(lua_State *L) {
    const Vec3 *a = test_object(L, 1, &VEC3_TYPE), *b = test_object(L, 2, &VEC3_TYPE);
    lua_pushboolean(L, a && b && vec3_equal(*a, *b));
    return 1;
}

static int to_string(lua_State *L) {
    Vec3 v = vec3_add(check_operand((Call){L, "tostring"}, 1), vec3_splat(0));
    char text[96];
    snprintf(text, sizeof text, "vec3(%.14g, %.14g, %.14g)", v.x, v.y, v.z);
    lua_pushstring(L, text);
    return 1;
}

static int dot(lua_State *L) {
    Pair pair = check_pair(L, "vec3:dot");
    return return_number(L, vec3_dot(pair.a, pair.b));
}

static int cross(lua_State *L) {
    Pair pair = check_pair(L, "vec3:cross");
    return return_vec3(L, vec3_cross(pair.a, pair.b));
}

static int length(lua_State *L) {
    return return_number(L, vec3_length(check_operand((Call){L, "vec3:length"}, 1)));
}

static int normalized(lua_State *L) {
    return return_vec3(L, vec3_normalized(check_operand((Call){L, "vec3:normalized"}, 1)));
}

static int distance(lua_State *L) {
    Pair pair = check_pair(L, "vec3:distance");
    return return_number(L, vec3_distance(pair.a, pair.b));
}

static int lerp(lua_State *L) {
    Pair pair = check_pair(L, "vec3:lerp");
    double fraction = check_number((Call){L, "vec3:lerp"}, 3, "fraction");
    return return_vec3(L, fraction == 1 ? pair.b : vec3_lerp(pair.a, pair.b, fraction));
}

static int reflect(lua_State *L) {
    Pair pair = check_pair(L, "vec3:reflect");
    Vec3 normal = vec3_normalized(pair.b);
    return return_vec3(L, vec3_add_scaled(pair.a, normal, -2 * vec3_dot(pair.a, normal)));
}

static int unpack(lua_State *L) {
    Vec3 v = check_operand((Call){L, "vec3:unpack"}, 1);
    for (int axis = 0; axis < 3; axis++) lua_pushnumber(L, v.axis[axis]);
    return 3;
}

static void get_component(lua_State *L, void *object, int field) {
    lua_pushnumber(L, ((const Vec3 *)object)->axis[field]);
}

static const char *const FIELDS[] = {"x", "y", "z", NULL};

static const luaL_Reg METHODS[] = {
    {"dot", dot},           {"cross", cross}, {"length", length},   {"normalized", normalized},
    {"distance", distance}, {"lerp", lerp},   {"reflect", reflect}, {"unpack", unpack},
    {NULL, NULL},
};

static const luaL_Reg METAMETHODS[] = {
    {"__add", add},    {"__sub", subtract}, {"__mul", multiply},       {"__div", divide},
    {"__unm", negate}, {"__eq", equal},     {"__tostring", to_string}, {NULL, NULL},
};

const ObjectType VEC3_TYPE = {
    .name = "vec3",
    .size = sizeof(Vec3),
    .methods = METHODS,
    .metamethods = METAMETHODS,
    .fields = FIELDS,
    .get = get_component,
};

static int new_vec3(lua_State *L) {
    Call call = {L, "carom.vec3"};
    if (lua_gettop(L) == 0) return return_vec3(L, vec3_splat(0));
    if (lua_gettop(L) == 1 && !lua_isnumber(L, 1)) return return_vec3(L, check_vec3(call, 1, "x"));
    Vec3 v;
    for (int axis = 0; axis < 3; axis++) v.axis[axis] = check_number(call, axis + 1, FIELDS[axis]);
    return return_vec3(L, v);
}

static int direction(lua_State *L) {
    Call call = {L, "carom.direction"};
    double yaw = check_number(call, 1, "yaw_deg");
    double pitch = lua_isnoneornil(L, 2) ? 0 : check_number(call, 2, "pitch_deg");
    return return_vec3(L, direction_from_angles(yaw, pitch));
}

void open_vec3(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"new_vec3", new_vec3}, {"direction", direction}, {NULL, NULL}};
    define_object_type(L, &VEC3_TYPE);
    luaL_setfuncs(L, functions, 0);
}
