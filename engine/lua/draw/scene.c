/* native.scene: a world's bodies and bullets, drawn without a Lua object for each.
 * scripts/carom/viewer/scene.lua is the caller. */
#include "lua/draw/scene.h"
#include "lua/analysis/core.h"

#include "lua/draw/color.h"
#include "lua/geometry/vec3.h"
#include "lua/module.h"
#include "render/paint.h"
#include "render/palette.h"

static Color color_of_surface(const CaromWorld *world, const Shape *shape, const Surface *surface) {
    const char *name = shape->material ? shape->material : surface->material;
    const CaromMaterial *material = materials_find(world->bullets.materials, name);
    return material && material->color ? material->color : palette_color(surface, name);
}

/* `tint` is 0 for the surfaces' own colours. */
static bool add_body(Draw *draw, const CaromWorld *world, const Collider *body, Color tint,
                     Error *error) {
    Mesh *mesh = index_mesh(body->shape->index);
    Rotation rotation = pose_rotation(&body->pose);
    Color *colors = scenery_add(&draw->scenery, mesh, body->pose.position, &rotation, error);
    for (size_t i = 0; colors && i < mesh->surfaces.count; i++)
        colors[i] = tint ? tint : color_of_surface(world, body->shape, &mesh->surfaces.items[i]);
    return colors;
}

/* Takes the draw, the world, layers' names, and a colour or nil. Returns how many bodies it added.
 */
static int add_bodies(lua_State *L) {
    Call call = {L, "scene.add_bodies"};
    Draw *draw = check_draw(call);
    CaromWorld *world = check_world(call, 2, "world");
    Layers layers = check_layers(call, 3, "layers", world, false);
    Color tint = check_color(call, 4, 0);
    const ColliderList *bodies = &world->world.colliders.living[COLLIDER_BODY];
    lua_Integer added = 0;
    Error error;
    for (size_t i = 0; i < bodies->count; i++) {
        if (!(bodies->items[i]->entry.layers & layers)) continue;
        if (!add_body(draw, world, bodies->items[i], tint, &error))
            call_fail(call, "%s", error.message);
        added++;
    }
    lua_pushinteger(L, added);
    return 1;
}

Color bullet_color(const Rules *rules) {
    return rules->values.color ? rules->values.color : 0xfff0372f;
}

/* A crowd is drawn as specks, which keeps its pattern readable and its cost down. */
enum { CROWD = 2000 };

static void draw_bullet(Pen *pen, const StepContext *step, Bullet *bullet, bool crowded) {
    FlightState state = bullet_state(step, bullet, step->now);
    /* Its move in this tick, but not back through the muzzle or a bounce. */
    double since = bullet->bounces ? bullet->flight.start : bullet->birth;
    Vec3 move = vec3_scale(state.velocity, lesser(step->now - since, step->end - step->begin));
    Vec3 position = state.position;
    Vec3 relative = view_relative(pen->view, position);
    if (relative.z < pen->view->near) return;
    Vec3 center = view_project(pen->view, relative);
    double scale = view_pixels_per_metre(pen->view, center.z), radius = bullet_radius(bullet);
    pen->color = bullet_color(bullet->rules);
    if (!crowded || vec3_dot(move, move) * scale * scale > 64)
        overlay_line(pen, vec3_sub(position, move), position);
    if (radius * scale > (crowded ? 8 : 3.5))
        overlay_solid_pill(pen, (Pill){position, 0, radius});
    else if (crowded && radius * scale < 1.5)
        paint_speck(pen->canvas, center, pen->color);
    else
        overlay_point(pen, position, greater(radius * scale, crowded ? 0 : 1.4 * pen->width));
}

static int draw_bullets(lua_State *L) {
    Call call = {L, "scene.draw_bullets"};
    Pen pen = draw_pen(check_draw(call), 0);
    Bullets *all = &check_world(call, 2, "world")->bullets;
    StepContext step = step_context(all);
    size_t slot = 0;
    for (Bullet *bullet; (bullet = pool_next(&all->pool, MARK_LIVING, &slot));)
        draw_bullet(&pen, &step, bullet, all->pool.living > CROWD);
    return 0;
}

/* Of the bodies and actors. Returns nothing for an empty world. */
static int bounds(lua_State *L) {
    const World *world = check_core_world((Call){L, "scene.bounds"}, 1, "world");
    Box box = box_empty();
    for (int kind = 0; kind < SOLID_KINDS; kind++) {
        const ColliderList *living = &world->colliders.living[kind];
        for (size_t i = 0; i < living->count; i++)
            if (!box_is_empty(living->items[i]->shape->bounds))
                box = box_union(box, collider_box(living->items[i]));
    }
    if (box_is_empty(box)) return 0;
    push_vec3(L, box.min);
    push_vec3(L, box.max);
    return 2;
}

static Pose check_pose(Call call, int index) {
    Thing *body = check_object(call, index, "body", &BODY_TYPE);
    carom_body_info(push_world_of(call, index), body->id, &body->body, NULL);
    return pose_from_degrees(vec3_in(body->body.position), vec3_in(body->body.rotation_deg));
}

/* Takes the draw and a body, in whose mesh's coordinates it then draws; or nil, for the world's. */
static int draw_within(lua_State *L) {
    Call call = {L, "scene.draw_within"};
    Draw *draw = check_draw(call);
    draw->view = draw->world_view;
    if (lua_isnoneornil(L, 2)) return 0;
    Pose pose = check_pose(call, 2);
    Rotation rotation = pose_rotation(&pose);
    draw->view = view_within(&draw->world_view, &rotation, pose.position);
    return 0;
}

static int to_body(lua_State *L) {
    Call call = {L, "scene.to_body"};
    Vec3 point = check_vec3(call, 2, "point");
    Pose pose = check_pose(call, 1);
    push_vec3(L, point_to_local(&pose, point));
    return 1;
}

static int from_body(lua_State *L) {
    Call call = {L, "scene.from_body"};
    Vec3 point = check_vec3(call, 2, "point");
    Pose pose = check_pose(call, 1);
    push_vec3(L, point_to_world(&pose, point));
    return 1;
}

void open_scene(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"add_bodies", add_bodies},
        {"draw_bullets", draw_bullets},
        {"bounds", bounds},
        {"draw_within", draw_within},
        {"to_body", to_body},
        {"from_body", from_body},
        {NULL, NULL},
    };
    luaL_newlib(L, functions);
    lua_setfield(L, -2, "scene");
}
