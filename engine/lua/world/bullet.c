#include "lua/world/bullet.h"

#include "lua/geometry/strategy.h"
#include "lua/geometry/vec3.h"
#include "lua/world/hooks.h"
#include "lua/world/rules.h"

void push_bullet_data(lua_State *L, int index) {
    index = lua_absindex(L, index);
    if (lua_getiuservalue(L, index, BULLET_DATA) != LUA_TNIL) return;
    lua_pop(L, 1);
    lua_newtable(L);
    lua_pushvalue(L, -1);
    lua_setiuservalue(L, index, BULLET_DATA);
}

void reset_bullet_data(lua_State *L, int world_index, const CaromBulletInfo *bullet) {
    if (push_rules_value(L, world_index, bullet->rules_user, RULES_DATA) == LUA_TTABLE) {
        lua_newtable(L);
        copy_fields(L, -2);
        lua_remove(L, -2);
    }
    lua_setiuservalue(L, -2, BULLET_DATA);
}

static void push_new_object(lua_State *L, int world_index, const CaromBulletInfo *bullet) {
    BulletObject *object = push_object(L, &BULLET_TYPE);
    object->last = *bullet;
    lua_pushvalue(L, world_index);
    lua_setiuservalue(L, -2, BULLET_WORLD);
    push_rules_value(L, world_index, bullet->rules_user, RULES_KIND);
    lua_setiuservalue(L, -2, BULLET_KIND);
    if (bullet->owner) push_by_id(L, world_index, bullet->owner);
    if (bullet->owner) lua_setiuservalue(L, -2, BULLET_OWNER);
    reset_bullet_data(L, world_index, bullet);
}

/* Pops a value into one of the world's tables of bullets. */
static void list_in(lua_State *L, int world_index, int table, CaromBulletId id) {
    lua_getiuservalue(L, world_index, table);
    lua_insert(L, -2);
    lua_rawseti(L, -2, (lua_Integer)id);
    lua_pop(L, 1);
}

void register_bullet(lua_State *L, int world_index, CaromBulletId id) {
    lua_pushvalue(L, -1);
    list_in(L, world_index, WORLD_BULLETS, id);
    ((BulletObject *)test_object(L, -1, &BULLET_TYPE))->is_registered = true;
    carom_set_user(world_at(L, world_index)->world, id, WATCHED, NULL);
}

void retire_bullet(lua_State *L, int world_index, CaromBulletId id) {
    ((BulletObject *)test_object(L, -1, &BULLET_TYPE))->is_registered = false;
    lua_pushnil(L);
    list_in(L, world_index, WORLD_BULLETS, id);
    if (world_at(L, world_index)->snapshots == 0) return;
    lua_pushvalue(L, -1);
    list_in(L, world_index, WORLD_RETIRED, id);
}

/* Pushes nothing for a bullet that has no object yet. */
static bool push_registered(lua_State *L, int world_index, CaromBulletId id) {
    lua_getiuservalue(L, world_index, WORLD_BULLETS);
    bool found = lua_rawgeti(L, -1, (lua_Integer)id) != LUA_TNIL;
    lua_remove(L, -2);
    if (!found) lua_pop(L, 1);
    return found;
}

void push_bullet(lua_State *L, int world_index, const CaromBulletInfo *bullet) {
    if (push_registered(L, world_index, bullet->id)) return;
    push_new_object(L, world_index, bullet);
    if (carom_is_alive(world_at(L, world_index)->world, bullet->id))
        register_bullet(L, world_index, bullet->id);
}

void push_ended_bullet(lua_State *L, int world_index, const CaromBulletInfo *bullet) {
    if (!push_registered(L, world_index, bullet->id)) push_new_object(L, world_index, bullet);
    ((BulletObject *)test_object(L, -1, &BULLET_TYPE))->last = *bullet;
    retire_bullet(L, world_index, bullet->id);
}

enum {
    POSITION,
    VELOCITY,
    PENETRATION,
    TARGET,
    AGE,
    DISTANCE,
    BOUNCES,
    QUERIES,
    COUNTDOWN,
    ALIVE,
    ID,
    KIND,
    WORLD,
    OWNER,
    DATA
};

static const char *const FIELDS[] = {
    "position",  "velocity", "penetration", "target", "age",   "distance", "bounces", "queries",
    "countdown", "alive",    "id",          "kind",   "world", "owner",    "data",    NULL};

/* The world is on top of the stack. */
static void push_target(lua_State *L, const CaromBulletInfo *info) {
    if (info->has_target && !info->target)
        push_vec3(L, vec3_in(info->target_point));
    else
        push_by_id(L, lua_gettop(L), info->target);
}

/* Working out a countdown searches the map, which a script's index must not do in mid-search. */
static int64_t countdown_of(lua_State *L, CaromWorld *world, CaromBulletId id) {
    int64_t ticks = strategy_is_running(L) ? 0 : carom_bullet_countdown(world, id);
    raise_strategy_error(L);
    return ticks;
}

static void push_state(lua_State *L, CaromBulletInfo *info, int field) {
    CaromWorld *world = push_world_of((Call){L, "bullet"}, 1);
    if (field < COUNTDOWN) carom_bullet_info(world, info->id, info, NULL);
    if (field == POSITION) push_vec3(L, vec3_in(info->position));
    if (field == VELOCITY) push_vec3(L, vec3_in(info->velocity));
    if (field == PENETRATION) lua_pushnumber(L, info->penetration);
    if (field == TARGET) push_target(L, info);
    if (field == AGE) lua_pushnumber(L, info->age);
    if (field == DISTANCE) lua_pushnumber(L, info->distance);
    if (field == BOUNCES) lua_pushinteger(L, info->bounces);
    if (field == QUERIES) lua_pushinteger(L, info->queries);
    if (field == COUNTDOWN) lua_pushinteger(L, countdown_of(L, world, info->id));
    if (field == ALIVE) lua_pushboolean(L, carom_is_alive(world, info->id));
}

static void get_field(lua_State *L, void *object, int field) {
    CaromBulletInfo *info = &((BulletObject *)object)->last;
    if (field < ID) push_state(L, info, field);
    if (field == ID) lua_pushinteger(L, (lua_Integer)info->number);
    if (field == KIND) lua_getiuservalue(L, 1, BULLET_KIND);
    if (field == WORLD) lua_getiuservalue(L, 1, BULLET_WORLD);
    if (field == OWNER) lua_getiuservalue(L, 1, BULLET_OWNER);
    if (field == DATA) push_bullet_data(L, 1);
}

bool check_target(Call call, int index, int world_index, CaromId *target, CaromVec3 *point) {
    *target = 0;
    if (!test_solid(call.L, index)) {
        *point = check_point(call, index, "target");
        return true;
    }
    const Thing *thing = check_solid(call, index, "target", world_index);
    if (thing->anchor.uses > 0) *target = thing->id;
    return *target != 0;
}

/* The value is at index 3. A write to a bullet that has ended does nothing. */
static void write_state(Call call, CaromBulletId id, int field) {
    push_world_of(call, 1);
    int world_index = lua_gettop(call.L);
    CaromId target = 0;
    CaromVec3 vector = {0};
    bool has_target = field == TARGET && !lua_isnil(call.L, 3) &&
                      check_target(call, 3, world_index, &target, &vector);
    if (field == POSITION || field == VELOCITY) vector = check_point(call, 3, FIELDS[field]);
    double left = field == PENETRATION ? check_number(call, 3, "penetration") : 0;

    CaromWorld *world = check_world_to_edit(call, world_index);
    if (!carom_is_alive(world, id)) return;
    CaromError error = {""};
    if (field == POSITION) carom_bullet_set_position(world, id, vector, &error);
    if (field == VELOCITY) carom_bullet_set_velocity(world, id, vector, &error);
    if (field == PENETRATION) carom_bullet_set_penetration(world, id, left, &error);
    if (field == TARGET)
        carom_bullet_set_target(world, id, target, has_target ? &vector : NULL, &error);
    check_done(call, !error.message[0], &error);
}

static bool set_field(lua_State *L, void *object, int field) {
    Call call = {L, "bullet"};
    if (field == DATA) {
        check_type(call, 3, "data", LUA_TTABLE);
        lua_pushvalue(L, 3);
        return lua_setiuservalue(L, 1, BULLET_DATA);
    }
    if (field <= TARGET) write_state(call, ((BulletObject *)object)->last.id, field);
    return field <= TARGET;
}

/* Its last values are read first, since its end may be told only after another's. */
static int destroy_bullet(lua_State *L) {
    Call call = {L, "bullet:destroy"};
    CaromBulletInfo *info = &((BulletObject *)check_object(call, 1, "self", &BULLET_TYPE))->last;
    push_world_of(call, 1);
    if (!carom_bullet_info(check_world_to_edit(call, -1), info->id, info, NULL)) return 0;
    Visit visit;
    carom_remove(visit_begin(&visit, L, lua_gettop(L)), info->id, NULL);
    visit_end(&visit);
    return 0;
}

static int describe(lua_State *L) {
    const BulletObject *object = check_object((Call){L, "tostring"}, 1, "self", &BULLET_TYPE);
    if (lua_getiuservalue(L, 1, BULLET_KIND) == LUA_TSTRING)
        lua_pushfstring(L, "bullet %I '%s'", (lua_Integer)object->last.number, lua_tostring(L, -1));
    else
        lua_pushfstring(L, "bullet %I", (lua_Integer)object->last.number);
    return 1;
}

const ObjectType BULLET_TYPE = {
    .name = "bullet",
    .size = sizeof(BulletObject),
    .user_values = BULLET_DATA,
    .methods = (const luaL_Reg[]){{"destroy", destroy_bullet}, {NULL, NULL}},
    .metamethods = (const luaL_Reg[]){{"__tostring", describe}, {NULL, NULL}},
    .fields = FIELDS,
    .get = get_field,
    .set = set_field,
};

static int living_bullets(lua_State *L) {
    Call call = {L, "world:bullets"};
    CaromWorld *world = check_world(call, 1, "self");
    CaromIds ids = push_ids(call, world, CAROM_BULLET);
    lua_createtable(L, (int)ids.count, 0);
    for (size_t i = 0; i < ids.count; i++) {
        CaromBulletInfo info;
        if (!push_registered(L, 1, ids.items[i]) &&
            carom_bullet_info(world, ids.items[i], &info, NULL))
            push_bullet(L, 1, &info);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    return 1;
}

void open_bullet(lua_State *L) {
    define_object_type(L, &BULLET_TYPE);
    add_world_methods(L, (const luaL_Reg[]){{"bullets", living_bullets}, {NULL, NULL}});
}
