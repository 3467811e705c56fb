/* native.open_window. scripts/carom/viewer/window.lua describes the methods. */
#include "lua/host/window.h"

#include "lua/draw/draw.h"
#include "lua/support/fields.h"
#include "platform/window.h"

static const ObjectType WINDOW_TYPE;

static Window **check_slot(lua_State *L) {
    return check_object((Call){L, "window"}, 1, "self", &WINDOW_TYPE);
}

static Window *check_window(lua_State *L) {
    Window *window = *check_slot(L);
    if (!window) call_fail((Call){L, "window"}, "it is closed");
    return window;
}

static int size(lua_State *L) {
    int width, height;
    window_size(check_window(L), &width, &height);
    lua_pushinteger(L, (lua_Integer)clamp(width, 1, CANVAS_SIZE_LIMIT));
    lua_pushinteger(L, (lua_Integer)clamp(height, 1, CANVAS_SIZE_LIMIT));
    return 2;
}

static int show(lua_State *L) {
    Call call = {L, "window:show"};
    const Canvas *canvas = &((Draw *)check_object(call, 2, "draw", &DRAW_TYPE))->canvas;
    Error error;
    if (!window_show(check_window(L), canvas->pixels, canvas->width, canvas->height, canvas->stride,
                     &error))
        call_fail(call, "%s", error.message);
    return 0;
}

static int set_title(lua_State *L) {
    const char *title = check_string((Call){L, "window:set_title"}, 2, "title");
    window_set_title(check_window(L), title);
    return 0;
}

static int is_hidden(lua_State *L) {
    lua_pushboolean(L, window_is_hidden(check_window(L)));
    return 1;
}

static int capture_mouse(lua_State *L) {
    window_capture_mouse(check_window(L), lua_toboolean(L, 2));
    return 0;
}

static int sleep_for(lua_State *L) {
    window_sleep(check_range((Call){L, "window:sleep"}, 2, "seconds", 0, 1));
    return 0;
}

static int next_event(lua_State *L) {
    static const char *const kinds[] = {"quit",   "down",  "up",   "text",
                                        "motion", "wheel", "blur", "drop"};
    Event event;
    if (!window_next_event(check_window(L), &event)) return 0;
    lua_createtable(L, 0, 9);
    set_string(L, "kind", kinds[event.kind]);
    set_string(L, "text", event.text);
    set_string(L, "alias", event.alias);
    set_integer(L, "code", event.code);
    set_boolean(L, "repeated", event.repeated);
    set_integer(L, "x", event.x);
    set_integer(L, "y", event.y);
    set_integer(L, "dx", event.dx);
    set_integer(L, "dy", event.dy);
    return 1;
}

static void destroy(void *object) {
    Window **slot = object;
    window_close(*slot);
    *slot = NULL;
}

static int close_now(lua_State *L) {
    destroy(check_slot(L));
    return 0;
}

static const luaL_Reg METHODS[] = {
    {"size", size},
    {"show", show},
    {"set_title", set_title},
    {"is_hidden", is_hidden},
    {"capture_mouse", capture_mouse},
    {"sleep", sleep_for},
    {"next_event", next_event},
    {NULL, NULL},
};

static const luaL_Reg METAMETHODS[] = {{"__close", close_now}, {NULL, NULL}};

static const ObjectType WINDOW_TYPE = {
    .name = "window",
    .size = sizeof(Window *),
    .methods = METHODS,
    .metamethods = METAMETHODS,
    .destroy = destroy,
};

static int new_window(lua_State *L) {
    Call call = {L, "open_window"};
    const char *title = check_string(call, 1, "title");
    int width = (int)check_integer(call, 2, "width", 1, CANVAS_SIZE_LIMIT);
    int height = (int)check_integer(call, 3, "height", 1, CANVAS_SIZE_LIMIT);
    Window **slot = push_object(L, &WINDOW_TYPE);
    Error error;
    *slot = window_open(title, width, height, &error);
    if (*slot) return 1;
    lua_pushnil(L);
    lua_pushstring(L, error.message);
    return 2;
}

void open_window(lua_State *L) {
    define_object_type(L, &WINDOW_TYPE);
    lua_pushcfunction(L, new_window);
    lua_setfield(L, -2, "open_window");
}
