#include "lua/world/bullet.h"

#include "bullets/launch.h"
#include "lua/geometry/vec3.h"
#include "lua/module.h"
#include "lua/support/fields.h"
#include "lua/world/collider.h"
#include "lua/world/hooks.h"
#include "lua/world/rules.h"

const char *const END_REASONS[] = {"hit", "lifetime", "distance", "destroyed", NULL};

/* What a script can read of a bullet. */
typedef struct {
    FlightState state;
    double birth;
    uint32_t bounces, queries;
} Reading;

typedef struct {
    BulletRef ref;
    Reading last; /* Once it has ended. */
} BulletObject;

enum { BULLET_WORLD = 1, BULLET_KIND, BULLET_OWNER, BULLET_DATA };

void push_blank_bullet(lua_State *L, int world_index, const Rules *rules, const Collider *owner) {
    /* These go on the stack before anything is allocated, after which they may be gone. */
    push_anchored(L, world_index, rules->serial);
    push_collider(L, world_index, owner);
    push_object(L, &BULLET_TYPE);
    lua_insert(L, -3);
    lua_setiuservalue(L, -3, BULLET_OWNER);
    lua_pushvalue(L, world_index);
    lua_setiuservalue(L, -3, BULLET_WORLD);
    lua_getiuservalue(L, -1, RULES_KIND);
    lua_setiuservalue(L, -3, BULLET_KIND);
    if (lua_getiuservalue(L, -1, RULES_DATA) == LUA_TTABLE) {
        push_bullet_data(L, -3);
        copy_fields(L, -2);
        lua_pop(L, 1);
    }
    lua_pop(L, 2);
}

void push_bullet_data(lua_State *L, int index) {
    index = lua_absindex(L, index);
    if (lua_getiuservalue(L, index, BULLET_DATA) != LUA_TNIL) return;
    lua_pop(L, 1);
    lua_newtable(L);
    lua_pushvalue(L, -1);
    lua_setiuservalue(L, index, BULLET_DATA);
}

/* Pops a value into the world's table of bullets. */
static void register_at(lua_State *L, int world_index, const Bullet *address) {
    lua_getiuservalue(L, world_index, WORLD_BULLETS);
    lua_insert(L, -2);
    lua_rawsetp(L, -2, address);
    lua_pop(L, 1);
}

static void push_registered(lua_State *L, int world_index, const Bullet *address) {
    lua_getiuservalue(L, world_index, WORLD_BULLETS);
    lua_rawgetp(L, -1, address);
    lua_remove(L, -2);
}

void bind_bullet(lua_State *L, int world_index, Bullet *bullet) {
    ((BulletObject *)test_object(L, -1, &BULLET_TYPE))->ref = bullet_ref(bullet);
    lua_pushvalue(L, -1);
    register_at(L, world_index, bullet);
    bullet->watched = true;
}

void push_bullet(lua_State *L, int world_index, Bullet *bullet) {
    BulletRef ref = bullet_ref(bullet);
    if (!bullet->watched) {
        push_blank_bullet(L, world_index, bullet->rules, bullet->owner);
        if (ref_is_alive(ref) && !bullet->watched) bind_bullet(L, world_index, bullet);
        lua_pop(L, 1);
    }
    if (ref_is_alive(ref))
        push_registered(L, world_index, bullet);
    else
        lua_pushnil(L);
}

static Reading reading_of(const Bullet *bullet, FlightState state) {
    return (Reading){state, bullet->birth, bullet->bounces, bullet->queries};
}

void push_ended_bullet(lua_State *L, int world_index, const Bullet *ended, const Bullet *address) {
    if (ended->watched) {
        push_registered(L, world_index, address);
        lua_pushnil(L);
        register_at(L, world_index, address);
    } else {
        push_blank_bullet(L, world_index, ended->rules, ended->owner);
    }
    BulletObject *object = test_object(L, -1, &BULLET_TYPE);
    *object = (BulletObject){{NULL, ended->id}, reading_of(ended, bullet_origin(ended))};
}

void push_contact(lua_State *L, int world_index, const Contact *contact, const FlightState *arrival,
                  double radius) {
    const World *world = ((WorldObject *)test_object(L, world_index, &WORLD_TYPE))->world;
    double ticks = arrival->time * world->tick_rate;
    WorldHit hit = {.collider = contact->collider,
                    .hit = {.point = contact->at.point,
                            .normal = contact->at.normal,
                            .distance = arrival->distance,
                            .fraction = ticks > 0 ? ticks - (ceil(ticks) - 1) : 0,
                            .triangle = contact->at.triangle,
                            .front = contact->at.front}};

    /* Like a ray's, the point lies on the side that the bullet came from. */
    hit.hit.point = vec3_add_scaled(hit.hit.point, hit.hit.normal, ARC_SKIN / 100);
    push_world_hit(L, world_index, &hit);
    set_number(L, "time", arrival->time);
    if (radius == 0) return;
    set_vec3(L, "center", arrival->position);
}

enum {
    POSITION,
    VELOCITY,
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
static const char *const FIELDS[] = {"position", "velocity",  "age",   "distance", "bounces",
                                     "queries",  "countdown", "alive", "id",       "kind",
                                     "world",    "owner",     "data",  NULL};

static void push_reading(lua_State *L, const Reading *reading, int field) {
    if (field == POSITION) push_vec3(L, reading->state.position);
    if (field == VELOCITY) push_vec3(L, reading->state.velocity);
    if (field == AGE) lua_pushnumber(L, reading->state.time - reading->birth);
    if (field == DISTANCE) lua_pushnumber(L, reading->state.distance);
    if (field == BOUNCES) lua_pushinteger(L, reading->bounces);
    if (field == QUERIES) lua_pushinteger(L, reading->queries);
}

static void push_state(lua_State *L, const BulletObject *object, int field) {
    const World *world = push_world_of((Call){L, "bullet"}, 1);
    Bullet *bullet = ref_is_alive(object->ref) ? object->ref.bullet : NULL;
    if (field == ALIVE) {
        lua_pushboolean(L, bullet != NULL);
    } else if (field == COUNTDOWN) {
        lua_pushinteger(L, bullet ? bullet_countdown(world, bullet) : 0);
    } else {
        Reading reading = bullet ? reading_of(bullet, bullet_state(world, bullet)) : object->last;
        push_reading(L, &reading, field);
    }
}

static void get_field(lua_State *L, void *object, int field) {
    if (field < ID) push_state(L, object, field);
    if (field == ID) lua_pushinteger(L, (lua_Integer)((BulletObject *)object)->ref.id);
    if (field == KIND) lua_getiuservalue(L, 1, BULLET_KIND);
    if (field == WORLD) lua_getiuservalue(L, 1, BULLET_WORLD);
    if (field == OWNER) lua_getiuservalue(L, 1, BULLET_OWNER);
    if (field == DATA) push_bullet_data(L, 1);
}

static void write_motion(Call call, BulletRef ref, WriteKind kind) {
    Vec3 value = kind == WRITE_POSITION ? check_vec3(call, 3, "position")
                                        : check_velocity(call, 3, "velocity");
    push_world_of(call, 1);
    World *world = check_world_to_edit(call, -1);
    if (ref_is_alive(ref) && !bullet_write(world, ref.bullet, kind, value))
        call_fail(call, "out of memory");
}

static bool set_field(lua_State *L, void *object, int field) {
    Call call = {L, "bullet"};
    if (field == DATA) {
        check_type(call, 3, "data", LUA_TTABLE);
        lua_pushvalue(L, 3);
        return lua_setiuservalue(L, 1, BULLET_DATA);
    }
    if (field != POSITION && field != VELOCITY) return false;
    write_motion(call, ((BulletObject *)object)->ref,
                 field == POSITION ? WRITE_POSITION : WRITE_VELOCITY);
    return true;
}

static int destroy_bullet(lua_State *L) {
    Call call = {L, "bullet:destroy"};
    const BulletObject *object = check_object(call, 1, "self", &BULLET_TYPE);
    push_world_of(call, 1);
    check_world_to_edit(call, -1);
    Visit visit;
    World *world = visit_begin(&visit, L, lua_gettop(L));
    if (ref_is_alive(object->ref)) bullet_end(world, object->ref.bullet, END_DESTROYED);
    visit_end(&visit);
    return 0;
}

static const luaL_Reg METHODS[] = {{"destroy", destroy_bullet}, {NULL, NULL}};

const ObjectType BULLET_TYPE = {
    .name = "bullet",
    .size = sizeof(BulletObject),
    .user_values = BULLET_DATA,
    .methods = METHODS,
    .fields = FIELDS,
    .get = get_field,
    .set = set_field,
};

static int compare_ids(const void *left, const void *right) {
    const BulletRef *a = left, *b = right;
    return (a->id > b->id) - (a->id < b->id);
}

static int living_bullets(lua_State *L) {
    const BulletPool *pool = &check_world((Call){L, "world:bullets"}, 1, "self")->bullets.pool;
    size_t room = pool->living, count = 0;
    BulletRef *refs = lua_newuserdatauv(L, room * sizeof *refs, 0);
    BulletCursor cursor = {0};
    for (Bullet *bullet; count < room && (bullet = pool_next(pool, &cursor));)
        refs[count++] = bullet_ref(bullet);
    qsort(refs, count, sizeof *refs, compare_ids);

    lua_createtable(L, (int)count, 0);
    for (size_t i = 0, listed = 0; i < count; i++) {
        if (!ref_is_alive(refs[i])) continue;
        push_bullet(L, 1, refs[i].bullet);
        bool is_there = !lua_isnil(L, -1);
        lua_rawseti(L, -2, (lua_Integer)listed + 1);
        listed += is_there;
    }
    return 1;
}

void open_bullet(lua_State *L) {
    static const luaL_Reg methods[] = {{"bullets", living_bullets}, {NULL, NULL}};
    define_object_type(L, &BULLET_TYPE);
    add_world_methods(L, methods);
}
