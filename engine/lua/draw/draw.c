/* The methods of `draw` that paint shapes. Those for the screen and indexes are in
 * scripts/carom/viewer/draw.lua. */
#include "lua/draw/draw.h"

#include "lua/draw/color.h"
#include "lua/module.h"

#define DEFAULT_COLOR 0xffffd23fU

Draw *check_draw(Call call) {
    return check_object(call, 1, "self", &DRAW_TYPE);
}

Pen draw_pen(Draw *draw, Color color) {
    return (Pen){&draw->canvas, &draw->view, color, draw->line_width, draw->on_top};
}

/* The pen points into the object, so it follows whatever a later argument's metamethod does. */
static Pen check_pen(Call call, int color_index) {
    Draw *draw = check_draw(call);
    return draw_pen(draw, check_color(call, color_index, DEFAULT_COLOR));
}

static int stroke(Call call, void (*overlay)(const Pen *, Vec3, Vec3)) {
    Pen pen = check_pen(call, 4);
    Vec3 a = check_vec3(call, 2, "a"), b = check_vec3(call, 3, "b");
    overlay(&pen, a, b);
    return 0;
}

static int line(lua_State *L) {
    return stroke((Call){L, "draw:line"}, overlay_line);
}

static int arrow(lua_State *L) {
    return stroke((Call){L, "draw:arrow"}, overlay_arrow);
}

static int path(lua_State *L) {
    Call call = {L, "draw:path"};
    Pen pen = check_pen(call, 3);
    check_type(call, 2, "points", LUA_TTABLE);
    Vec3 last = vec3_splat(0);
    for (lua_Integer i = 1; lua_rawgeti(L, 2, i) != LUA_TNIL; i++) {
        Vec3 next = check_vec3(call, -1, "points[i]");
        lua_pop(L, 1);
        if (i > 1) overlay_line(&pen, last, next);
        last = next;
    }
    return 0;
}

static int point(lua_State *L) {
    Call call = {L, "draw:point"};
    Pen pen = check_pen(call, 3);
    overlay_point(&pen, check_vec3(call, 2, "p"), 2.5 * pen.width);
    return 0;
}

static int box(lua_State *L) {
    Call call = {L, "draw:box"};
    Pen pen = check_pen(call, 4);
    overlay_wire_box(&pen, check_box(call, 2));
    return 0;
}

static int sphere(lua_State *L) {
    Call call = {L, "draw:sphere"};
    Pen pen = check_pen(call, 4);
    Vec3 center = check_vec3(call, 2, "center");
    overlay_wire_pill(&pen, (Pill){center, 0, check_range(call, 3, "radius", 0, COORDINATE_LIMIT)});
    return 0;
}

static int capsule(lua_State *L) {
    Call call = {L, "draw:capsule"};
    Pen pen = check_pen(call, 5);
    Vec3 feet = check_vec3(call, 2, "feet");
    double radius = check_range(call, 3, "radius", 0, COORDINATE_LIMIT);
    double height = check_range(call, 4, "height", 0, COORDINATE_LIMIT);
    overlay_wire_pill(&pen, pill_standing(feet, radius, height));
    return 0;
}

static int triangle(lua_State *L) {
    Call call = {L, "draw:triangle"};
    Pen pen = check_pen(call, 5);
    Vec3 a = check_vec3(call, 2, "a"), b = check_vec3(call, 3, "b"), c = check_vec3(call, 4, "c");
    overlay_triangle(&pen, &(Triangle){a, b, c});
    return 0;
}

static void get_size(lua_State *L, void *object, int field) {
    const Canvas *canvas = &((const Draw *)object)->canvas;
    lua_pushinteger(L, field == 0 ? canvas->width : canvas->height);
}

static void destroy(void *object) {
    Draw *draw = object;
    canvas_free(&draw->canvas);
    scenery_free(&draw->scenery);
    ARRAY_FREE(&draw->png);
}

static const char *const FIELDS[] = {"width", "height", NULL};

static const luaL_Reg METHODS[] = {
    {"line", line},       {"arrow", arrow},       {"path", path},
    {"point", point},     {"box", box},           {"sphere", sphere},
    {"capsule", capsule}, {"triangle", triangle}, {NULL, NULL},
};

const ObjectType DRAW_TYPE = {
    .name = "draw",
    .size = sizeof(Draw),
    .methods = METHODS,
    .fields = FIELDS,
    .get = get_size,
    .destroy = destroy,
};

void open_draw(lua_State *L) {
    define_object_type(L, &DRAW_TYPE);
}
