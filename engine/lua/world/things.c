#include "lua/world/things.h"

#include <string.h>

#include "lua/support/scratch.h"

/* Of the table on top of the stack. Sweeping only when the count has doubled makes it cost a
 * constant for each object. */
static void sweep(lua_State *L, WorldObject *world) {
    int anchors = lua_gettop(L);
    for (lua_pushnil(L); lua_next(L, anchors); lua_pop(L, 1)) {
        Anchor *anchor = lua_touserdata(L, -2);
        if (anchor->uses > 0) continue;
        lua_pushnil(L);
        lua_rawsetp(L, anchors, anchor);
        anchor->is_anchored = false;
        world->anchored--;
    }
    world->sweep_at = 2 * world->anchored + 32;
}

void anchor(lua_State *L, int world_index, int object_index) {
    Anchor *anchor = (Anchor *)((ObjectHeader *)lua_touserdata(L, object_index) + 1);
    if (anchor->is_anchored) return;
    WorldObject *world = world_at(L, world_index);
    object_index = lua_absindex(L, object_index);
    lua_getiuservalue(L, world_index, WORLD_ANCHORS);
    if (world->anchored >= world->sweep_at) sweep(L, world);
    lua_pushvalue(L, object_index);
    lua_rawsetp(L, -2, anchor);
    lua_pop(L, 1);
    anchor->is_anchored = true;
    world->anchored++;
}

void push_anchored(lua_State *L, int world_index, const void *user) {
    lua_getiuservalue(L, world_index, WORLD_ANCHORS);
    lua_rawgetp(L, -1, user);
    lua_remove(L, -2);
}

static void read_values(const CaromWorld *world, Thing *thing) {
    CaromType type = carom_type_of(thing->id);
    if (type == CAROM_BODY) carom_body_info(world, thing->id, &thing->body, NULL);
    if (type == CAROM_ACTOR) carom_actor_info(world, thing->id, &thing->actor, NULL);
    if (type == CAROM_VOLUME) carom_volume_info(world, thing->id, &thing->volume, NULL);
}

/* A thing may hold a large mesh, so its going brings the next sweep nearer. */
void note_release(void *context, CaromId id, void *user) {
    enum { NEARER_BY = 16 };
    WorldObject *world = context;
    ((Anchor *)user)->uses--;
    if (!id) return;
    read_values(world->world, user);
    world->sweep_at -= world->sweep_at > NEARER_BY ? NEARER_BY : world->sweep_at;
}

bool keep_option(Options options, const char *key, int type, int user_value) {
    bool is_given = option_push_typed(options, key, type);
    lua_setiuservalue(options.call.L, -2, user_value);
    return is_given;
}

static const char *keep_text(Options options, const char *key, int user_value) {
    const char *text = option_string(options, key, NULL);
    if (text) lua_setiuservalue(options.call.L, -2, user_value);
    return text;
}

Thing *begin_thing(Options options, const ObjectType *type, const char **name,
                   const char **material) {
    lua_State *L = options.call.L;
    Thing *thing = push_object(L, type);
    lua_pushvalue(L, 1);
    lua_setiuservalue(L, -2, THING_WORLD);
    *name = keep_text(options, "name", THING_NAME);
    if (material) *material = keep_text(options, "material", THING_MATERIAL);
    return thing;
}

void finish_thing(Call call, Thing *thing, CaromId id, const CaromError *error) {
    check_done(call, id, error);
    thing->anchor.uses = 1;
    thing->id = id;
    thing->number = carom_number(world_at(call.L, 1)->world, id);
}

CaromWorld *refresh_thing(lua_State *L, Thing *thing) {
    CaromWorld *world = push_world_of((Call){L, "field"}, 1);
    read_values(world, thing);
    return world;
}

void push_own_table(lua_State *L, int user_value) {
    if (lua_getiuservalue(L, 1, user_value) != LUA_TNIL) return;
    lua_newtable(L);
    lua_pushvalue(L, -1);
    lua_setiuservalue(L, 1, user_value);
}

void begin_edit(Edit *edit, Call call, const ObjectType *type) {
    edit->call = call;
    edit->id = ((const Thing *)check_object(call, 1, "self", type))->id;
    push_world_of(call, 1);
    CaromWorld *world = check_world_to_edit(call, -1);
    lua_pop(call.L, 1);
    edit->world = carom_is_alive(world, edit->id) ? world : NULL;
    edit->error.message[0] = '\0';
}

int remove_thing(Call call, const ObjectType *type) {
    Edit edit;
    begin_edit(&edit, call, type);
    if (edit.world) carom_remove(edit.world, edit.id, NULL);
    return 0;
}

static int describe(lua_State *L) {
    const ObjectType *type = object_type(L, 1);
    if (type != &BODY_TYPE && type != &ACTOR_TYPE) type = &VOLUME_TYPE;
    const Thing *thing = check_object((Call){L, "tostring"}, 1, "self", type);
    if (lua_getiuservalue(L, 1, THING_NAME) == LUA_TSTRING)
        lua_pushfstring(L, "%s %I '%s'", type->name, (lua_Integer)thing->number,
                        lua_tostring(L, -1));
    else
        lua_pushfstring(L, "%s %I", type->name, (lua_Integer)thing->number);
    return 1;
}

const luaL_Reg THING_METAMETHODS[] = {{"__tostring", describe}, {NULL, NULL}};

Thing *test_solid(lua_State *L, int index) {
    Thing *thing = test_object(L, index, &BODY_TYPE);
    return thing ? thing : test_object(L, index, &ACTOR_TYPE);
}

Thing *check_solid(Call call, int index, const char *what, int world_index) {
    Thing *thing = test_solid(call.L, index);
    if (!thing) call_fail_type(call, index, what, "a body or an actor");
    lua_getiuservalue(call.L, index, THING_WORLD);
    if (!lua_rawequal(call.L, -1, world_index))
        call_fail(call, "'%s' belongs to another world", what);
    lua_pop(call.L, 1);
    return thing;
}

const CaromId *read_ignored(Call call, size_t *count) {
    lua_State *L = call.L;
    int given = lua_gettop(L);
    bool is_list = lua_istable(L, given);
    *count = is_list ? lua_rawlen(L, given) : 1;
    CaromId *ignored = lua_newuserdatauv(L, *count * sizeof *ignored, 0);
    for (size_t i = 0; i < *count; i++) {
        if (is_list)
            lua_rawgeti(L, given, (lua_Integer)i + 1);
        else
            lua_pushvalue(L, given);
        ignored[i] = check_solid(call, -1, "ignore", 1)->id;
        lua_pop(L, 1);
    }
    return ignored;
}

void push_by_id(lua_State *L, int world_index, CaromId id) {
    push_anchored(L, world_index, id ? carom_user(world_at(L, world_index)->world, id) : NULL);
}

const void *keep_list(Call call, void *scratch, const void *items, size_t count, size_t item_size) {
    ARRAY(unsigned char) *bytes = scratch;
    if (!ARRAY_RESERVE(bytes, count * item_size)) call_fail(call, "out of memory");
    return count > 0 ? memcpy(bytes->items, items, count * item_size) : NULL;
}

CaromIds push_ids(Call call, CaromWorld *world, CaromType type) {
    void *scratch = push_scratch_array(call.L);
    CaromIds ids;
    CaromError error;
    check_done(call, carom_list(world, type, &ids, &error), &error);
    ids.items = keep_list(call, scratch, ids.items, ids.count, sizeof *ids.items);
    return ids;
}

int push_living(Call call, CaromType type) {
    CaromIds ids = push_ids(call, check_world(call, 1, "self"), type);
    lua_createtable(call.L, (int)ids.count, 0);
    for (size_t i = 0; i < ids.count; i++) {
        push_by_id(call.L, 1, ids.items[i]);
        lua_rawseti(call.L, -2, (lua_Integer)i + 1);
    }
    return 1;
}
