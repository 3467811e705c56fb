/* native.scene: a world's bodies and bullets, drawn without a Lua object for each.
 * scripts/carom/viewer/scene.lua is the caller. */
#include "lua/draw/scene.h"

#include "lua/draw/color.h"
#include "lua/geometry/vec3.h"
#include "lua/module.h"
#include "lua/world/collider.h"
#include "render/paint.h"
#include "render/palette.h"
#include "world/body.h"

static Rotation rotation_of(const Placement *placement) {
    return placement->turned ? placement->rotation : rotation_from_degrees(vec3_splat(0));
}

static Color color_of_surface(const World *world, const Body *body, const Surface *surface) {
    const char *name = body->material ? body->material : surface->material;
    const Material *material = materials_find(&world->materials, name);
    return material && material->color ? material->color : palette_color(surface, name);
}

/* `tint` is 0 for the surfaces' own colours. */
static bool add_body(Draw *draw, const World *world, const Body *body, Color tint, Error *error) {
    Mesh *mesh = index_mesh(body->index);
    const Placement *placement = &body->collider.placement;
    Rotation rotation = rotation_of(placement);
    Color *colors = scenery_add(&draw->scenery, mesh, placement->position, &rotation, error);
    for (size_t i = 0; colors && i < mesh->surfaces.count; i++)
        colors[i] = tint ? tint : color_of_surface(world, body, &mesh->surfaces.items[i]);
    return colors;
}

/* Takes the draw, the world, layers' names, and a colour or nil. Returns how many bodies it added.
 */
static int add_bodies(lua_State *L) {
    Call call = {L, "scene.add_bodies"};
    Draw *draw = check_draw(call);
    World *world = check_world(call, 2, "world");
    Layers layers = check_layers(call, 3, "layers", world, false);
    Color tint = check_color(call, 4, 0);
    const ColliderList *bodies = &world->colliders.living[COLLIDER_BODY];
    lua_Integer added = 0;
    Error error;
    for (size_t i = 0; i < bodies->count; i++) {
        if (!(bodies->items[i]->entry.layers & layers)) continue;
        if (!add_body(draw, world, as_body(bodies->items[i]), tint, &error))
            call_fail(call, "%s", error.message);
        added++;
    }
    lua_pushinteger(L, added);
    return 1;
}

Color bullet_color(const Rules *rules) {
    return rules->color ? rules->color : 0xfff0372f;
}

/* A crowd is drawn as specks, which keeps its pattern readable and its cost down. */
enum { CROWD = 2000 };

/* Its move in this tick, but not back through the muzzle or a bounce. */
static Vec3 last_move(const World *world, const Bullet *bullet) {
    double since = bullet->bounces ? bullet->flight.start : bullet->birth;
    Vec3 velocity = arc_velocity(&bullet->flight.arc, world->now - bullet->flight.start);
    return vec3_scale(velocity, lesser(world->now - since, 1 / world->tick_rate));
}

static void draw_bullet(Pen *pen, const World *world, Bullet *bullet, bool crowded) {
    Vec3 position = bullet_position(world, bullet), move = last_move(world, bullet);
    Vec3 relative = view_relative(pen->view, position);
    if (relative.z < pen->view->near) return;
    Vec3 center = view_project(pen->view, relative);
    double scale = view_pixels_per_metre(pen->view, center.z), radius = bullet->rules->radius;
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
    World *world = check_world(call, 2, "world");
    bool crowded = world->bullets.pool.living > CROWD;
    BulletCursor cursor = {0};
    for (Bullet *bullet; (bullet = pool_next(&world->bullets.pool, &cursor));)
        draw_bullet(&pen, world, bullet, crowded);
    return 0;
}

/* Of the bodies and actors. Returns nothing for an empty world. */
static int bounds(lua_State *L) {
    const World *world = check_world((Call){L, "scene.bounds"}, 1, "world");
    Box box = box_empty();
    for (int kind = 0; kind < COLLIDER_KINDS; kind++) {
        const ColliderList *living = &world->colliders.living[kind];
        for (size_t i = 0; i < living->count; i++)
            if (!box_is_empty(living->items[i]->bounds))
                box = box_union(box, collider_box(living->items[i]));
    }
    if (box_is_empty(box)) return 0;
    push_vec3(L, box.min);
    push_vec3(L, box.max);
    return 2;
}

static const Placement *check_placement(Call call, int index) {
    return &((ColliderObject *)check_object(call, index, "body", &BODY_TYPE))->collider->placement;
}

/* Takes the draw and a body, in whose mesh's coordinates it then draws; or nil, for the world's. */
static int draw_within(lua_State *L) {
    Call call = {L, "scene.draw_within"};
    Draw *draw = check_draw(call);
    draw->view = draw->world_view;
    if (lua_isnoneornil(L, 2)) return 0;
    const Placement *placement = check_placement(call, 2);
    Rotation rotation = rotation_of(placement);
    draw->view = view_within(&draw->world_view, &rotation, placement->position);
    return 0;
}

static int to_body(lua_State *L) {
    Call call = {L, "scene.to_body"};
    Vec3 point = check_vec3(call, 2, "point");
    push_vec3(L, point_to_local(check_placement(call, 1), point));
    return 1;
}

static int from_body(lua_State *L) {
    Call call = {L, "scene.from_body"};
    Vec3 point = check_vec3(call, 2, "point");
    push_vec3(L, point_to_world(check_placement(call, 1), point));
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
