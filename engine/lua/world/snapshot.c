/* Snapshots: the library's, and with it what scripts keep on the world's objects. That is which
 * object stands for which bullet, and the contents of every table that can be reached from a
 * `data`. scripts/carom/world.lua adds the tables that it keeps itself. */
#include "lua/world/bullet.h"
#include "lua/world/things.h"

typedef struct {
    WorldObject *home;
    CaromSnapshotId id;
    int64_t tick;
    size_t bytes;
} SnapshotObject;

enum {
    SAVED_WORLD = 1,
    SAVED_ROOT,    /* The table that the script half passed in. */
    SAVED_BULLETS, /* Each bullet's object, and then its `data` or false. */
    SAVED_TABLES,  /* Each table, and then a copy of it. */
};

/* The stack while saving and restoring. */
enum { WORLD = 1, ARGUMENT, SNAPSHOT, BULLETS, TABLES, SEEN };

/* About what Lua takes for an empty table, and for one entry. */
enum { TABLE_BYTES = 64, ENTRY_BYTES = 40 };

static void append(lua_State *L, int list, lua_Integer *count) {
    lua_rawseti(L, list, ++*count);
}

/* Lists the value at `index` as a table to be copied, if it is one that is new. */
static void discover(lua_State *L, int index, lua_Integer *count) {
    if (!lua_istable(L, index)) return;
    index = lua_absindex(L, index);
    lua_pushvalue(L, index);
    bool is_seen = lua_rawget(L, SEEN) != LUA_TNIL;
    lua_pop(L, 1);
    if (is_seen) return;
    lua_pushvalue(L, index);
    lua_pushboolean(L, true);
    lua_rawset(L, SEEN);
    lua_pushvalue(L, index);
    append(L, TABLES, count);
    lua_pushboolean(L, false);
    append(L, TABLES, count);
}

/* The list grows as it is gone through, so no nesting is too deep. Returns a rough size. */
static size_t copy_tables(lua_State *L, lua_Integer count) {
    size_t bytes = 0;
    for (lua_Integer at = 1; at < count; at += 2, bytes += TABLE_BYTES) {
        lua_rawgeti(L, TABLES, at);
        int original = lua_gettop(L);
        lua_newtable(L);
        for (lua_pushnil(L); lua_next(L, original); bytes += ENTRY_BYTES) {
            discover(L, -2, &count);
            discover(L, -1, &count);
            lua_pushvalue(L, -2);
            lua_insert(L, -2);
            lua_rawset(L, original + 1);
        }
        lua_rawseti(L, TABLES, at + 1);
        lua_pop(L, 1);
    }
    return bytes;
}

static void discover_actors(Call call, CaromWorld *world, lua_Integer *count) {
    CaromIds actors = push_ids(call, world, CAROM_ACTOR);
    for (size_t i = 0; i < actors.count; i++) {
        push_by_id(call.L, WORLD, actors.items[i]);
        lua_getiuservalue(call.L, -1, THING_DATA);
        discover(call.L, -1, count);
        lua_pop(call.L, 2);
    }
    lua_pop(call.L, 1);
}

static size_t save_bullets(lua_State *L, lua_Integer *table_count) {
    lua_Integer count = 0;
    lua_getiuservalue(L, WORLD, WORLD_BULLETS);
    for (lua_pushnil(L); lua_next(L, SEEN + 1);) {
        if (lua_getiuservalue(L, -1, BULLET_DATA) == LUA_TTABLE) {
            discover(L, -1, table_count);
        } else {
            lua_pop(L, 1);
            lua_pushboolean(L, false);
        }
        lua_rawseti(L, BULLETS, count + 2);
        lua_rawseti(L, BULLETS, count + 1);
        count += 2;
    }
    lua_pop(L, 1);
    return (size_t)count * sizeof(lua_Number[2]);
}

static const ObjectType SNAPSHOT_TYPE;

/* Takes the world and a table, whose contents are saved too. */
static int save(lua_State *L) {
    Call call = {L, "world:snapshot"};
    CaromWorld *world = check_world_to_edit(call, WORLD);
    check_type(call, ARGUMENT, "root", LUA_TTABLE);
    lua_settop(L, ARGUMENT);
    SnapshotObject *snapshot = push_object(L, &SNAPSHOT_TYPE);
    lua_pushvalue(L, WORLD);
    lua_setiuservalue(L, SNAPSHOT, SAVED_WORLD);
    CaromError error;
    CaromWorldInfo info = carom_world_info(world);
    *snapshot = (SnapshotObject){world_at(L, WORLD), carom_snapshot(world, &error), info.tick, 0};
    check_done(call, snapshot->id, &error);
    snapshot->home->snapshots++;

    lua_createtable(L, info.bullets < 2000 ? 2 * (int)info.bullets : 0, 0);
    lua_createtable(L, 256, 0);
    lua_createtable(L, 0, 128);
    lua_Integer count = 0;
    discover(L, ARGUMENT, &count);
    lua_getiuservalue(L, WORLD, WORLD_KINDS);
    discover(L, -1, &count);
    lua_pop(L, 1);
    discover_actors(call, world, &count);
    size_t own_bytes = save_bullets(L, &count);
    snapshot->bytes = own_bytes + copy_tables(L, count) + carom_snapshot_bytes(world, snapshot->id);

    lua_settop(L, TABLES);
    lua_setiuservalue(L, SNAPSHOT, SAVED_TABLES);
    lua_setiuservalue(L, SNAPSHOT, SAVED_BULLETS);
    lua_pushvalue(L, ARGUMENT);
    lua_setiuservalue(L, SNAPSHOT, SAVED_ROOT);
    report_memory(L, carom_snapshot_bytes(world, snapshot->id));
    return 1;
}

static void restore_tables(lua_State *L) {
    for (lua_Integer at = 1; lua_rawgeti(L, TABLES, at) == LUA_TTABLE; at += 2) {
        int original = lua_gettop(L), copy = original + 1;
        lua_rawgeti(L, TABLES, at + 1);
        for (lua_pushnil(L); lua_next(L, original);) {
            lua_copy(L, -2, -1);
            lua_pushvalue(L, -1);
            lua_rawget(L, copy);
            lua_rawset(L, original);
        }
        lua_pushvalue(L, original);
        copy_fields(L, copy);
        lua_settop(L, original - 1);
    }
    lua_pop(L, 1);
}

static BulletObject *bullet_on_top(lua_State *L) {
    return (BulletObject *)((ObjectHeader *)lua_touserdata(L, -1) + 1);
}

/* Marks the saved objects, so that the others are known by having an older mark. */
static void mark_saved_bullets(lua_State *L, uint64_t mark) {
    for (lua_Integer at = 1; lua_rawgeti(L, BULLETS, at) != LUA_TNIL; at += 2) {
        bullet_on_top(L)->mark = mark;
        lua_pop(L, 1);
    }
    lua_pop(L, 1);
}

/* Those that the snapshot does not know take their last values, while the library still has them.
 */
static void read_unsaved_bullets(lua_State *L, CaromWorld *world, uint64_t mark) {
    lua_getiuservalue(L, WORLD, WORLD_BULLETS);
    for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) {
        BulletObject *object = bullet_on_top(L);
        if (object->mark == mark) continue;
        carom_bullet_info(world, object->last.id, &object->last, NULL);
        retire_bullet(L, WORLD, object->last.id);
    }
    lua_pop(L, 1);
}

static void restore_saved_bullets(lua_State *L) {
    for (lua_Integer at = 1; lua_rawgeti(L, BULLETS, at) != LUA_TNIL; at += 2) {
        if (!bullet_on_top(L)->is_registered) register_bullet(L, WORLD, bullet_on_top(L)->last.id);
        if (lua_rawgeti(L, BULLETS, at + 1) != LUA_TTABLE) {
            lua_pop(L, 1);
            lua_pushnil(L);
        }
        lua_setiuservalue(L, -2, BULLET_DATA);
        lua_pop(L, 1);
    }
    lua_pop(L, 1);
}

/* A bullet that was alive then, but that a script first saw later, keeps the object that it got. */
static void revive_retired_bullets(lua_State *L, CaromWorld *world, bool is_restored) {
    lua_getiuservalue(L, WORLD, WORLD_RETIRED);
    for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) {
        /* Most are dead, which the key tells without a wait for the object's memory. */
        if (!carom_is_alive(world, (CaromBulletId)lua_tointeger(L, -2))) continue;
        BulletObject *object = bullet_on_top(L);
        if (object->is_registered) continue;
        carom_bullet_info(world, object->last.id, &object->last, NULL);
        register_bullet(L, WORLD, object->last.id);
        if (is_restored) reset_bullet_data(L, WORLD, &object->last);
    }
    lua_pop(L, 1);
}

/* Takes the world and a snapshot. Returns the table that was passed in to save it. */
static int restore(lua_State *L) {
    Call call = {L, "world:restore"};
    CaromWorld *world = check_world_to_edit(call, WORLD);
    const SnapshotObject *snapshot = check_object(call, ARGUMENT, "saved", &SNAPSHOT_TYPE);
    if (!snapshot->id) call_fail(call, "'saved' has been closed");
    if (snapshot->home != world_at(L, WORLD)) call_fail(call, "'saved' belongs to another world");
    if (snapshot->home->visit) call_fail(call, "a hook cannot restore its own world");
    lua_settop(L, ARGUMENT);
    lua_getiuservalue(L, ARGUMENT, SAVED_ROOT);
    lua_getiuservalue(L, ARGUMENT, SAVED_BULLETS);
    lua_getiuservalue(L, ARGUMENT, SAVED_TABLES);

    uint64_t mark = ++snapshot->home->restores;
    mark_saved_bullets(L, mark);
    read_unsaved_bullets(L, world, mark);
    CaromError error;
    bool is_restored = carom_restore(world, snapshot->id, &error);
    if (is_restored) restore_saved_bullets(L);
    revive_retired_bullets(L, world, is_restored);
    check_done(call, is_restored, &error);
    restore_tables(L);
    snapshot->home->hit_bullet = 0;
    lua_settop(L, SNAPSHOT);
    return 1;
}

static void get_field(lua_State *L, void *object, int field) {
    const SnapshotObject *snapshot = object;
    lua_pushinteger(L, field == 0 ? snapshot->tick : (lua_Integer)snapshot->bytes);
}

static void destroy(void *object) {
    SnapshotObject *snapshot = object;
    if (!snapshot->id) return;
    carom_snapshot_destroy(snapshot->home->world, snapshot->id);
    snapshot->home->snapshots--;
    snapshot->id = 0;
}

static int close_snapshot(lua_State *L) {
    destroy(check_object((Call){L, "snapshot"}, 1, "self", &SNAPSHOT_TYPE));
    return 0;
}

static const ObjectType SNAPSHOT_TYPE = {
    .name = "snapshot",
    .size = sizeof(SnapshotObject),
    .user_values = SAVED_TABLES,
    .metamethods = (const luaL_Reg[]){{"__close", close_snapshot}, {NULL, NULL}},
    .fields = (const char *const[]){"tick", "bytes", NULL},
    .get = get_field,
    .destroy = destroy,
};

void open_snapshot(lua_State *L) {
    define_object_type(L, &SNAPSHOT_TYPE);
    luaL_setfuncs(L, (const luaL_Reg[]){{"save", save}, {"restore", restore}, {NULL, NULL}}, 0);
}
