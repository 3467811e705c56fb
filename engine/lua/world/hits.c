#include "lua/world/hits.h"

#include "lua/support/fields.h"
#include "lua/world/things.h"

const char *const RESPONSES[] = {NULL,    "stop",   "bounce", "pierce",
                                 "stick", "ignore", "slide",  NULL};
const char *const END_REASONS[] = {NULL,        "hit",       "lifetime", "distance",
                                   "destroyed", "proximity", NULL};

static void push_hit_table(lua_State *L, int world_index, const CaromHit *hit, int room) {
    bool is_body = carom_type_of(hit->id) == CAROM_BODY;
    lua_createtable(L, 0, room);
    set_vec3(L, "point", vec3_in(hit->point));
    set_vec3(L, "normal", vec3_in(hit->normal));
    set_number(L, "distance", hit->distance);
    set_number(L, "fraction", hit->fraction);
    set_boolean(L, "front", hit->front);
    if (is_body) set_integer(L, "triangle", (lua_Integer)hit->triangle + 1);
    set_string(L, "material", hit->material);
    set_string(L, "object", hit->object);
    set_string(L, "part", hit->part);
    push_anchored(L, world_index, hit->user);
    lua_setfield(L, -2, is_body ? "body" : "actor");
}

void push_world_hit(lua_State *L, int world_index, const CaromHit *hit) {
    push_hit_table(L, world_index, hit, 8);
}

static void push_pierced(lua_State *L, const CaromImpact *impact) {
    lua_createtable(L, (int)impact->pierced_count, 0);
    for (size_t i = 0; i < impact->pierced_count; i++) {
        lua_createtable(L, 0, 2);
        set_string(L, "material", impact->pierced[i].material);
        set_number(L, "thickness", impact->pierced[i].thickness);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
}

static void set_cost(lua_State *L, const CaromImpact *impact) {
    set_number(L, "thickness", impact->thickness);
    set_number(L, "cost", impact->cost);
    set_vec3(L, "exit", vec3_in(impact->exit));
    if (impact->pierced_count == 0) return;
    push_pierced(L, impact);
    lua_setfield(L, -2, "pierced");
}

void set_decision(lua_State *L, const CaromImpact *impact) {
    set_string(L, "response", RESPONSES[impact->response]);
    if (impact->has_cost) set_cost(L, impact);
}

void push_impact(lua_State *L, int world_index, const CaromImpact *impact, double radius) {
    push_hit_table(L, world_index, &impact->hit, 16);
    set_number(L, "time", impact->time);
    set_number(L, "damage", impact->damage);
    set_vec3(L, "velocity", vec3_in(impact->velocity));
    set_vec3(L, "local_point", vec3_in(impact->local_point));
    if (radius > 0 || impact->is_blast) set_vec3(L, "center", vec3_in(impact->hit.center));
    if (impact->is_blast) set_boolean(L, "blast", true);
    if (impact->is_blast) set_number(L, "share", impact->share);
    set_decision(L, impact);
}
