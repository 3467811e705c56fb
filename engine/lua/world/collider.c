#include "lua/world/collider.h"

#include "lua/geometry/hit.h"
#include "lua/support/fields.h"
#include "world/body.h"

ColliderObject *begin_collider(lua_State *L, const ObjectType *type) {
    ColliderObject *object = push_object(L, type);
    lua_pushvalue(L, 1);
    lua_setiuservalue(L, -2, 1);
    anchor_ahead(L, 1, -1);
    return object;
}

void finish_collider(Call call, ColliderObject *object, Collider *collider, const Error *error) {
    if (!collider) call_fail(call, "%s", error->message);
    object->collider = collider_retain(collider);
    object->anchor.references = &collider->references;
}

void destroy_collider_object(void *object) {
    collider_release(((ColliderObject *)object)->collider);
}

Collider *test_collider(lua_State *L, int index) {
    const ColliderObject *object = test_object(L, index, &BODY_TYPE);
    if (!object) object = test_object(L, index, &ACTOR_TYPE);
    return object ? object->collider : NULL;
}

Collider *check_collider(Call call, int index, const char *what, int world_index) {
    Collider *collider = test_collider(call.L, index);
    if (!collider) call_fail_type(call, index, what, "a body or an actor");
    lua_getiuservalue(call.L, index, 1);
    if (!lua_rawequal(call.L, -1, world_index))
        call_fail(call, "'%s' belongs to another world", what);
    lua_pop(call.L, 1);
    return collider;
}

Edit begin_edit(Call call, const ObjectType *type) {
    const ColliderObject *object = check_object(call, 1, "self", type);
    push_world_of(call, 1);
    return (Edit){check_world_to_edit(call, -1), object->collider};
}

int remove_collider(Call call, const ObjectType *type) {
    Edit edit = begin_edit(call, type);
    if (edit.collider->alive) anchors_sweep_soon(call.L, -1);
    collider_remove(edit.world, edit.collider);
    return 0;
}

Vec3 check_velocity(Call call, int index, const char *what) {
    Vec3 velocity = check_vec3(call, index, what);
    if (vec3_length(velocity) > SPEED_LIMIT)
        call_fail(call, "'%s' must be at most %.0f m/s", what, SPEED_LIMIT);
    return velocity;
}

void push_collider(lua_State *L, int world_index, const Collider *collider) {
    if (collider)
        push_anchored(L, world_index, collider->serial);
    else
        lua_pushnil(L);
}

void push_living(lua_State *L, int world_index, ColliderKind kind) {
    const WorldObject *object = test_object(L, world_index, &WORLD_TYPE);
    const ColliderList *living = &object->world->colliders.living[kind];
    lua_createtable(L, (int)living->count, 0);
    for (size_t i = 0; i < living->count; i++) {
        push_collider(L, world_index, living->items[i]);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
}

void replace_with_hit(lua_State *L, const Hit *hit) {
    const Collider *collider = test_collider(L, -1);
    const Body *body = as_body(collider);
    const Mesh *mesh = body ? index_mesh(body->index) : NULL;
    push_hit(L, hit, mesh);
    if (body && body->material) set_string(L, "material", body->material);
    if (collider->name && !(mesh && mesh_surface(mesh, hit->triangle)->object))
        set_string(L, "object", collider->name);
    lua_insert(L, -2);
    lua_setfield(L, -2, body ? "body" : "actor");
}

void push_world_hit(lua_State *L, int world_index, const WorldHit *hit) {
    push_collider(L, world_index, hit->collider);
    replace_with_hit(L, &hit->hit);
}

void read_ignored(Call call, Filter *filter) {
    lua_State *L = call.L;
    int given = lua_gettop(L);
    bool is_list = lua_istable(L, given);
    size_t count = is_list ? lua_rawlen(L, given) : 1;
    Collider **ignored = lua_newuserdatauv(L, count * sizeof *ignored, 0);
    for (size_t i = 0; i < count; i++) {
        if (is_list)
            lua_rawgeti(L, given, (lua_Integer)i + 1);
        else
            lua_pushvalue(L, given);
        ignored[i] = check_collider(call, -1, "ignore", 1);
        lua_pop(L, 1);
    }
    filter->ignored = ignored;
    filter->ignored_count = count;
}
