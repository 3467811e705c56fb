/* native.new_font(size, paths), with font:width(text) and font:paint(draw, x, y, text, color). */
#include "render/font.h"

#include "lua/draw/color.h"
#include "lua/draw/draw.h"
#include "lua/module.h"

static const ObjectType FONT_TYPE;

static int width(lua_State *L) {
    size_t length;
    const char *text = luaL_checklstring(L, 2, &length);
    Font *font = check_object((Call){L, "font:width"}, 1, "self", &FONT_TYPE);
    lua_pushnumber(L, font_measure(font, text, length));
    return 1;
}

static int paint(lua_State *L) {
    Call call = {L, "font:paint"};
    double x = check_number(call, 3, "x"), y = check_number(call, 4, "y");
    size_t length;
    const char *text = luaL_checklstring(L, 5, &length);
    Color color = check_color(call, 6, 0xffffffff);
    Draw *draw = check_object(call, 2, "draw", &DRAW_TYPE);
    font_paint(check_object(call, 1, "self", &FONT_TYPE), &draw->canvas, x, y, text, length, color);
    return 0;
}

static void destroy(void *object) {
    font_free(object);
}

static const luaL_Reg METHODS[] = {{"width", width}, {"paint", paint}, {NULL, NULL}};

static const ObjectType FONT_TYPE = {
    .name = "font",
    .size = sizeof(Font),
    .methods = METHODS,
    .destroy = destroy,
};

static int new_font(lua_State *L) {
    Call call = {L, "new_font"};
    float size = (float)check_range(call, 1, "size", 4, 256);
    check_type(call, 2, "paths", LUA_TTABLE);
    Font *font = push_object(L, &FONT_TYPE);
    font->size = size;
    for (lua_Integer i = 1; lua_rawgeti(L, 2, i) != LUA_TNIL; i++) {
        font_add_typeface(font, check_string(call, -1, "path"));
        lua_pop(L, 1);
    }
    lua_pop(L, 1);
    return 1;
}

void open_font(lua_State *L) {
    define_object_type(L, &FONT_TYPE);
    lua_pushcfunction(L, new_font);
    lua_setfield(L, -2, "new_font");
}
