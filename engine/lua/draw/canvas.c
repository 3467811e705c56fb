/* native.canvas: what the viewer does with a `draw` and a scenario does not.
 * scripts/carom/ui/canvas.lua describes each function. */
#include "lua/draw/color.h"
#include "lua/draw/draw.h"
#include "lua/geometry/mesh.h"
#include "lua/geometry/vec3.h"
#include "lua/module.h"
#include "render/paint.h"
#include "render/primitives.h"

static Camera check_camera(Call call, int index) {
    check_type(call, index, "camera", LUA_TTABLE);
    Options fields = {call, index};
    Camera camera;
    camera.position = require_vec3(fields, "position");
    camera.target = require_vec3(fields, "target");
    camera.fov_deg = option_range(fields, "fov_deg", 60, 1, 179);
    camera.ortho = option_boolean(fields, "ortho", false);
    return camera;
}

static int check_side(Call call, int index, const char *what) {
    return (int)check_integer(call, index, what, 1, CANVAS_SIZE_LIMIT);
}

static int resize(lua_State *L) {
    Call call = {L, "canvas.resize"};
    Draw *draw = check_draw(call);
    int width = check_side(call, 2, "width"), height = check_side(call, 3, "height");
    Canvas resized;
    Error error;
    if (!canvas_init(&resized, width, height, &error)) call_fail(call, "%s", error.message);
    canvas_free(&draw->canvas);
    draw->canvas = resized;
    lua_settop(L, 1);
    return 1;
}

static int new_draw(lua_State *L) {
    Draw *draw = push_object(L, &DRAW_TYPE);
    draw->view = draw->world_view = view_from_camera(&(Camera){.fov_deg = 60}, 1, 1);
    draw->line_width = 1.5;
    lua_insert(L, 1);
    return resize(L);
}

static int begin_frame(lua_State *L) {
    Call call = {L, "camera"};
    Draw *draw = check_draw(call);
    Camera camera = check_camera(call, 2);
    draw->view = draw->world_view =
        view_from_camera(&camera, draw->canvas.width, draw->canvas.height);
    draw->canvas.clip = canvas_area(&draw->canvas);
    SceneryStyle style = {.grid = lua_toboolean(L, 3), .backs = lua_toboolean(L, 4)};
    View view = draw->view;
    if (!lua_isnoneornil(L, 5)) view.near = check_range(call, 5, "near", view.near, view.far);
    Error error;
    if (!scenery_draw(&draw->scenery, &view, style, &draw->canvas, &error))
        call_fail(call, "%s", error.message);
    lua_pushboolean(L, draw->scenery.samples == SCENERY_SAMPLES);
    return 1;
}

static int set_pen(lua_State *L) {
    Call call = {L, "canvas.set_pen"};
    Draw *draw = check_draw(call);
    double earlier = draw->line_width;
    draw->line_width = check_range(call, 2, "width", 0, 64);
    draw->on_top = lua_toboolean(L, 3);
    lua_pushnumber(L, earlier);
    return 1;
}

static Rect check_rect(Call call) {
    return (Rect){check_number(call, 2, "x"), check_number(call, 3, "y"),
                  check_number(call, 4, "width"), check_number(call, 5, "height"), 0};
}

static int clip(lua_State *L) {
    Call call = {L, "canvas.clip"};
    Canvas *canvas = &check_draw(call)->canvas;
    canvas->clip = canvas_area(canvas);
    if (lua_isnone(L, 2)) return 0;
    Rect rect = check_rect(call);
    canvas->clip =
        area_within(canvas->clip, rect.x, rect.y, rect.x + rect.width, rect.y + rect.height);
    return 0;
}

static int rounded_rect(lua_State *L) {
    Call call = {L, "canvas.rounded_rect"};
    Rect rect = check_rect(call);
    rect.corner_radius = check_number(call, 6, "radius");
    Color color = check_color(call, 7, 0);
    paint_rect(&check_draw(call)->canvas, rect, color);
    return 0;
}

static Vec3 check_pixel(Call call, int index) {
    return vec3(check_number(call, index, "x"), check_number(call, index + 1, "y"), ON_TOP);
}

static int screen_line(lua_State *L) {
    Call call = {L, "canvas.line"};
    Draw *draw = check_draw(call);
    paint_line(&draw->canvas, check_pixel(call, 2), check_pixel(call, 4), draw->line_width,
               check_color(call, 6, 0));
    return 0;
}

static int disc(lua_State *L) {
    Call call = {L, "canvas.disc"};
    paint_disc(&check_draw(call)->canvas, check_pixel(call, 2), check_number(call, 4, "radius"),
               check_color(call, 5, 0));
    return 0;
}

static int solid_capsule(lua_State *L) {
    Call call = {L, "canvas.capsule"};
    Pen pen = draw_pen(check_draw(call), check_color(call, 5, 0));
    Vec3 from = check_vec3(call, 2, "from"), to = check_vec3(call, 3, "to");
    primitive_capsule(&pen, from, to, check_number(call, 4, "radius"));
    return 0;
}

static int solid_box(lua_State *L) {
    Call call = {L, "canvas.box"};
    Pen pen = draw_pen(check_draw(call), check_color(call, 6, 0));
    Box box = check_box(call, 2);
    Vec3 position = check_vec3(call, 4, "position");
    Rotation rotation = rotation_from_degrees(vec3(0, check_number(call, 5, "yaw_deg"), 0));
    primitive_box(&pen, box, &rotation, position);
    return 0;
}

/* A level has tens of thousands, which are too many for a call each. */
static int tiles(lua_State *L) {
    Call call = {L, "canvas.tiles"};
    Pen pen = draw_pen(check_draw(call), check_color(call, 5, 0));
    check_type(call, 2, "tiles", LUA_TTABLE);
    double half = check_number(call, 3, "side") / 2, highest = check_number(call, 4, "highest");
    for (lua_Integer i = 1; lua_rawgeti(L, 2, i) != LUA_TNIL; i += 2) {
        lua_rawgeti(L, 2, i + 1);
        Vec3 center = check_vec3(call, -2, "center"), normal = check_vec3(call, -1, "normal");
        lua_pop(L, 2);
        if (center.y > highest) continue;
        Vec3 diagonal = vec3(half, -half * (normal.x + normal.z) / normal.y, half);
        Vec3 other = vec3(half, -half * (normal.x - normal.z) / normal.y, -half);
        Vec3 a = vec3_sub(center, diagonal), b = vec3_add(center, other);
        Vec3 c = vec3_add(center, diagonal), d = vec3_sub(center, other);
        overlay_triangle(&pen, &(Triangle){a, b, c});
        overlay_triangle(&pen, &(Triangle){a, c, d});
    }
    return 0;
}

static int show_through(lua_State *L) {
    Call call = {L, "canvas.show_through"};
    Draw *draw = check_draw(call);
    scenery_show_through(&draw->scenery, &draw->canvas);
    return 0;
}

/* A face that would cover much of the picture is only outlined, and a tiny one only filled. */
static int faces(lua_State *L) {
    Call call = {L, "canvas.faces"};
    Pen fill = draw_pen(check_draw(call), check_color(call, 4, 0)), edge = fill;
    edge.color = check_color(call, 5, 0);
    edge.width *= 2.0 / 3;
    const Mesh *mesh = check_mesh(call, 2, "mesh");
    check_type(call, 3, "triangles", LUA_TTABLE);
    for (lua_Integer i = 1; lua_rawgeti(L, 3, i) != LUA_TNIL; i++) {
        lua_Integer number = check_integer(call, -1, "triangle", 1, (lua_Integer)mesh->faces.count);
        lua_pop(L, 1);
        Triangle triangle = mesh_triangle(mesh, (uint32_t)number - 1);
        double share = overlay_share_of_picture(&fill, &triangle);
        if (share < 0.03) overlay_triangle(&fill, &triangle);
        if (share > 2e-5) overlay_wire_triangle(&edge, &triangle);
    }
    return 0;
}

static int section(lua_State *L) {
    Call call = {L, "canvas.section"};
    Draw *draw = check_draw(call);
    Pen pen = draw_pen(draw, check_color(call, 3, 0));
    double height = check_number(call, 2, "height");
    const Solids *solids = &draw->scenery.shown;
    for (size_t i = 0; i < solids->count; i++) overlay_section(&pen, &solids->items[i], height);
    return 0;
}

static int materials_of(lua_State *L) {
    const Mesh *mesh = check_mesh((Call){L, "canvas.materials_of"}, 1, "mesh");
    lua_newtable(L);
    lua_Integer count = 0;
    for (size_t i = 0; i < mesh->surfaces.count; i++) {
        if (!mesh->surfaces.items[i].material) continue;
        lua_pushstring(L, mesh->surfaces.items[i].material);
        lua_rawseti(L, -2, ++count);
    }
    return 1;
}

static int project(lua_State *L) {
    Call call = {L, "canvas.project"};
    const Draw *draw = check_draw(call);
    Vec3 relative = view_relative(&draw->view, check_vec3(call, 2, "point"));
    if (relative.z < draw->view.near) return 0;
    Vec3 point = view_project(&draw->view, relative);
    lua_pushnumber(L, point.x);
    lua_pushnumber(L, point.y);
    lua_pushboolean(L, paint_would_show(&draw->canvas, point));
    return 3;
}

static int sight_line(lua_State *L) {
    Call call = {L, "world.camera"};
    Camera camera = check_camera(call, 1);
    View view =
        view_from_camera(&camera, check_side(call, 2, "width"), check_side(call, 3, "height"));
    SightLine sight =
        view_sight_line(&view, check_number(call, 4, "x"), check_number(call, 5, "y"));
    push_vec3(L, sight.origin);
    push_vec3(L, sight.direction);
    return 2;
}

static int read_color(lua_State *L) {
    Color color = check_color((Call){L, luaL_checkstring(L, 1)}, 2, 0xffffffff);
    for (int channel = 0; channel < 3; channel++) lua_pushnumber(L, color_channel(color, channel));
    lua_pushnumber(L, (color >> 24) / 255.0);
    return 4;
}

static int read_pixel(lua_State *L) {
    Call call = {L, "canvas.pixel"};
    const Canvas *canvas = &check_draw(call)->canvas;
    int x = (int)check_integer(call, 2, "x", 0, canvas->width - 1);
    int y = (int)check_integer(call, 3, "y", 0, canvas->height - 1);
    lua_pushinteger(L, canvas->pixels[canvas_offset(canvas, x, y)] & 0xffffff);
    return 1;
}

static int encode_png(lua_State *L) {
    Call call = {L, "canvas.png"};
    Draw *draw = check_draw(call);
    Error error;
    if (!canvas_encode_png(&draw->canvas, &draw->png, &error)) call_fail(call, "%s", error.message);
    lua_pushlstring(L, draw->png.items, draw->png.count);
    return 1;
}

void open_canvas(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"new", new_draw},
        {"resize", resize},
        {"begin_frame", begin_frame},
        {"set_pen", set_pen},
        {"clip", clip},
        {"rounded_rect", rounded_rect},
        {"line", screen_line},
        {"disc", disc},
        {"capsule", solid_capsule},
        {"faces", faces},
        {"project", project},
        {"sight_line", sight_line},
        {"color", read_color},
        {"pixel", read_pixel},
        {"png", encode_png},
        {"materials_of", materials_of},
        {"section", section},
        {"box", solid_box},
        {"tiles", tiles},
        {"show_through", show_through},
        {NULL, NULL},
    };
    luaL_newlib(L, functions);
    lua_pushinteger(L, CANVAS_SIZE_LIMIT);
    lua_setfield(L, -2, "size_limit");
    lua_setfield(L, -2, "canvas");
}
