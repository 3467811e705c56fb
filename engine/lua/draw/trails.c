/* native.trails. scripts/carom/viewer/trails.lua describes each function. */
#include "analysis/trails.h"

#include "bullets/step.h"
#include "lua/analysis/core.h"
#include "lua/draw/scene.h"
#include "lua/geometry/vec3.h"
#include "lua/module.h"
#include "lua/support/fields.h"

static int record(lua_State *L) {
    Call call = {L, "trails.record"};
    if (!trails_record(&check_world(call, 1, "world")->bullets)) call_fail(call, "out of memory");
    return 0;
}

static int set_paused(lua_State *L) {
    Call call = {L, "trails.set_paused"};
    Trails *trails = trails_of(&check_world(call, 1, "world")->bullets);
    if (trails) (lua_toboolean(L, 2) ? trails_pause : trails_resume)(trails);
    return 0;
}

static size_t check_count(Call call, int index) {
    return (size_t)check_integer(call, index, "count", 0, TRAIL_LIMIT);
}

static void draw_trail(Pen *pen, const Trail *trail, const PointList *points, double opacity) {
    Color color = bullet_color(trail_rules(trail));
    pen->color = color_faded(color, 0.75 * opacity);
    for (size_t i = 1; i < points->count; i++)
        overlay_line(pen, points->items[i - 1], points->items[i]);
    pen->color = color_faded(color, opacity);
    for (size_t i = 0; i < trail->contacts.count; i++)
        overlay_point(pen, vec3_in(trail->contacts.items[i].impact->hit.center), 2 * pen->width);
}

static int draw_recent(lua_State *L) {
    Call call = {L, "trails.draw"};
    Pen pen = draw_pen(check_draw(call), 0);
    CaromWorld *world = check_world(call, 2, "world");
    size_t count = check_count(call, 3);
    PointList points = {0};
    for (size_t rank = count; rank-- > 0;) {
        const Trail *trail = trails_recent(trails_of(&world->bullets), rank);
        if (trail && trail_path(trail, world->world.now, &points))
            draw_trail(&pen, trail, &points, 1 - 0.85 * (double)rank / (double)count);
    }
    ARRAY_FREE(&points);
    return 0;
}

typedef struct {
    const Draw *draw;
    Vec3 cursor;
    double distance; /* In pixels, of the best so far. */
    uint64_t id;
} Pick;

static void consider(Pick *pick, uint64_t id, Vec3 from, Vec3 to) {
    Vec3 ends[2];
    if (!view_project_segment(&pick->draw->world_view, from, to, ends)) return;
    Vec3 flat = vec3(1, 1, 0), along = vec3_mul(vec3_sub(ends[1], ends[0]), flat);
    double share = vec3_dot(vec3_sub(pick->cursor, ends[0]), along) / vec3_dot(along, along);
    Vec3 nearest = vec3_lerp(ends[0], ends[1], clamp(share, 0, 1));
    double distance = vec3_distance(vec3_mul(nearest, flat), pick->cursor);
    if (distance >= pick->distance) return;
    pick->distance = distance;
    pick->id = id;
}

static int pick_shot(lua_State *L) {
    Call call = {L, "trails.pick"};
    Pick pick = {.draw = check_draw(call), .distance = 8};
    CaromWorld *world = check_world(call, 2, "world");
    size_t count = check_count(call, 3);
    pick.cursor = vec3(check_number(call, 4, "x"), check_number(call, 5, "y"), 0);
    StepContext step = step_context(&world->bullets);
    size_t slot = 0;
    for (Bullet *bullet; (bullet = pool_next(&world->bullets.pool, MARK_LIVING, &slot));) {
        Vec3 position = bullet_state(&step, bullet, step.now).position;
        if (trails_find(trails_of(&world->bullets), bullet->number))
            consider(&pick, bullet->number, position, position);
    }

    PointList points = {0};
    bool on_a_bullet = pick.distance < 4;
    for (size_t rank = 0; rank < count && !on_a_bullet; rank++) {
        const Trail *trail = trails_recent(trails_of(&world->bullets), rank);
        if (!trail || !trail_path(trail, world->world.now, &points)) continue;
        for (size_t i = 1; i < points.count; i++)
            consider(&pick, trail->number, points.items[i - 1], points.items[i]);
    }
    ARRAY_FREE(&points);
    if (!pick.id) return 0;
    lua_pushinteger(L, (lua_Integer)pick.id);
    return 1;
}

static int recent(lua_State *L) {
    Call call = {L, "trails.recent"};
    CaromWorld *world = check_world(call, 1, "world");
    size_t count = check_count(call, 2);
    lua_newtable(L);
    for (size_t rank = 0, found = 0; rank < count; rank++) {
        const Trail *trail = trails_recent(trails_of(&world->bullets), rank);
        if (!trail) continue;
        lua_pushinteger(L, (lua_Integer)trail->number);
        lua_rawseti(L, -2, (lua_Integer)++found);
    }
    return 1;
}

static int count_fired(lua_State *L) {
    CaromWorld *world = check_world((Call){L, "trails.fired"}, 1, "world");
    lua_pushinteger(L, (lua_Integer)world->bullets.next_number - 1);
    return 1;
}

static const Trail *find_trail(Call call) {
    CaromWorld *world = check_world(call, 1, "world");
    return trails_find(trails_of(&world->bullets), check_integer(call, 2, "id", 0, LUA_MAXINTEGER));
}

static void destroy_points(void *object) {
    ARRAY_FREE((PointList *)object);
}

static const ObjectType POINTS_TYPE = {
    .name = "points", .size = sizeof(PointList), .destroy = destroy_points};

static int path(lua_State *L) {
    Call call = {L, "trails.path"};
    PointList *points = push_object(L, &POINTS_TYPE);
    const Trail *trail = find_trail(call);
    if (trail && !trail_path(trail, check_world(call, 1, "world")->world.now, points))
        call_fail(call, "out of memory");
    lua_createtable(L, (int)points->count, 0);
    for (size_t i = 0; i < points->count; i++) {
        push_vec3(L, points->items[i]);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    ARRAY_FREE(points);
    return 1;
}

/* A pierce takes its toll at the exit. Several legs may begin there, and the last has paid. */
static Vec3 departure_of(const Trail *trail, const TrailHit *hit, double radius) {
    const CaromImpact *impact = hit->impact;
    const Flight *leaving = NULL;
    for (size_t i = 0; i < trail->legs.count && impact->response == CAROM_PIERCE; i++) {
        const Flight *flight = &trail->legs.items[i].flight;
        if (flight->start < impact->time) continue;
        if (vec3_distance(flight->arc.origin, vec3_in(impact->exit)) < radius + 1e-4)
            leaving = flight;
        else if (leaving)
            break;
    }
    return leaving ? leaving->arc.velocity : hit->departure;
}

static void push_contact(lua_State *L, const Trail *trail, const TrailHit *hit, double radius) {
    push_impact(L, 1, hit->impact, radius);
    set_vec3(L, "arrival", vec3_in(hit->impact->velocity));
    set_vec3(L, "departure", departure_of(trail, hit, radius));
    set_string(L, "decided_by", hit->impact->decided_by);
    set_number(L, "penetration", hit->impact->penetration);
}

static void push_blast(lua_State *L, const Trail *trail) {
    lua_newtable(L);
    set_vec3(L, "position", vec3_in(trail->last.position));
    set_number(L, "radius", trail_rules(trail)->values.blast_radius);
    lua_newtable(L);
    for (size_t i = 0; i < trail->blast.count; i++) {
        const TrailHit *hit = &trail->blast.items[i];
        push_impact(L, 1, hit->impact, 0);
        set_vec3(L, "to", hit->line_end);
        if (hit->is_covered) set_vec3(L, "blocked", hit->blocked_at);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    lua_setfield(L, -2, "lines");
}

static void set_present_state(lua_State *L, CaromWorld *world, const Trail *trail) {
    CaromBulletInfo info = trail->last;
    if (carom_is_alive(world, trail->bullet))
        set_integer(L, "countdown", carom_bullet_countdown(world, trail->bullet));
    carom_bullet_info(world, trail->bullet, &info, NULL);
    set_vec3(L, "last_position", vec3_in(info.position));
    set_number(L, "age", info.age);
    set_integer(L, "bounces", info.bounces);
    set_integer(L, "queries", info.queries);
    set_string(L, "reason", END_REASONS[trail->reason]);
    if (!trail->has_exploded) return;
    push_blast(L, trail);
    lua_setfield(L, -2, "blast");
}

static int shot(lua_State *L) {
    Call call = {L, "trails.shot"};
    const Trail *trail = find_trail(call);
    if (!trail) return 0;
    CaromWorld *world = check_world(call, 1, "world");
    size_t limit = check_count(call, 3);
    const Flight *launch = &trail->legs.items[0].flight;
    const CaromRules *rules = &trail_rules(trail)->values;
    lua_newtable(L);
    push_rules_value(L, 1, rules->user, RULES_KIND);
    lua_setfield(L, -2, "kind");
    push_collider(L, 1, trail->owner);
    lua_setfield(L, -2, "owner");
    push_layer_names(L, world, rules->layers);
    lua_setfield(L, -2, "layers");
    set_number(L, "time", launch->start);
    set_vec3(L, "position", launch->arc.origin);
    set_vec3(L, "velocity", launch->arc.velocity);
    set_present_state(L, world, trail);
    set_integer(L, "contact_count", (lua_Integer)trail->contacts.count);
    lua_newtable(L);
    for (size_t i = 0; i < trail->contacts.count && i < limit; i++) {
        push_contact(L, trail, &trail->contacts.items[i], rules->radius);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    lua_setfield(L, -2, "contacts");
    return 1;
}

void open_trails(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"record", record},         {"draw", draw_recent},  {"pick", pick_shot},
        {"recent", recent},         {"path", path},         {"shot", shot},
        {"set_paused", set_paused}, {"fired", count_fired}, {NULL, NULL},
    };
    define_object_type(L, &POINTS_TYPE);
    luaL_newlib(L, functions);
    lua_setfield(L, -2, "trails");
}
