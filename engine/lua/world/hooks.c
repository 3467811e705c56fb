#include "lua/world/hooks.h"

#include "lua/geometry/strategy.h"
#include "lua/world/bullet.h"
#include "lua/world/hits.h"
#include "lua/world/rules.h"

CaromWorld *visit_begin(Visit *visit, lua_State *L, int world_index) {
    luaL_checkstack(L, LUA_MINSTACK, "hooks");
    lua_pushnil(L);
    WorldObject *object = world_at(L, world_index);
    *visit = (Visit){.L = L,
                     .object = object,
                     .world_index = world_index,
                     .error_index = lua_gettop(L),
                     .outer = object->visit};
    object->visit = visit;
    return object->world;
}

void visit_end(Visit *visit) {
    visit->object->visit = visit->outer;
    lua_settop(visit->L, visit->error_index);
    raise_strategy_error(visit->L);
    if (visit->has_failed) lua_error(visit->L);
    lua_pop(visit->L, 1);
}

/* The stack of the protected call. The functions below push onto it freely. */
enum { WORLD = 1, JOB, SHOT_DATA };

typedef struct {
    const CaromEvent *event;
    CaromResponse response;
} Job;

static bool push_hook(lua_State *L, const CaromEvent *event, Hook hook) {
    return push_rules_value(L, WORLD, event->bullet.rules_user, RULES_FIRST_HOOK + (int)hook) !=
           LUA_TNIL;
}

/* Pushes the bullet and the hit. The hooks of one contact share one hit, which gains what has been
 * decided since the last of them. */
static void push_contact(lua_State *L, const CaromEvent *event) {
    WorldObject *world = world_at(L, WORLD);
    bool is_same = world->hit_bullet == event->bullet.id && world->hit_time == event->time &&
                   world->hit_event < event->kind && !event->impact->is_blast;
    world->hit_bullet = 0;
    if (is_same) {
        lua_getiuservalue(L, WORLD, WORLD_HIT_BULLET);
        lua_getiuservalue(L, WORLD, WORLD_HIT);
        set_decision(L, event->impact);
    } else {
        push_bullet(L, WORLD, &event->bullet);
        push_impact(L, WORLD, event->impact, event->bullet.radius);
    }
    if (event->kind == CAROM_EVENT_HIT || event->impact->is_blast) return;
    lua_pushvalue(L, -2);
    lua_setiuservalue(L, WORLD, WORLD_HIT_BULLET);
    lua_pushvalue(L, -1);
    lua_setiuservalue(L, WORLD, WORLD_HIT);
    world->hit_bullet = event->bullet.id;
    world->hit_time = event->time;
    world->hit_event = event->kind;
}

static void on_contact(lua_State *L, Job *job) {
    static const char *const choices[] = {"stop", "bounce", "pierce", "stick", "ignore", NULL};
    if (!push_hook(L, job->event, HOOK_HIT)) return;
    push_contact(L, job->event);
    lua_call(L, 2, 1);
    if (lua_toboolean(L, -1))
        job->response = CAROM_STOP + check_choice((Call){L, "on_hit"}, -1, "result", choices);
}

static void on_actor_hit(lua_State *L, const CaromEvent *event) {
    push_anchored(L, WORLD, event->impact->hit.user);
    lua_getiuservalue(L, -1, ACTOR_ON_HIT);
    lua_insert(L, -2);
    push_contact(L, event);
    lua_call(L, 3, 0);
}

static void on_response(lua_State *L, const CaromEvent *event) {
    CaromResponse response = event->impact->response;
    bool has_hook = (response == CAROM_BOUNCE || response == CAROM_PIERCE) &&
                    push_hook(L, event, response == CAROM_BOUNCE ? HOOK_BOUNCE : HOOK_PIERCE);
    if (has_hook || world_at(L, WORLD)->hit_bullet == event->bullet.id) push_contact(L, event);
    if (has_hook) lua_call(L, 2, 0);
}

/* Returns the bullet. */
static int on_spawn(lua_State *L, const CaromEvent *event) {
    push_bullet(L, WORLD, &event->bullet);
    int bullet = lua_gettop(L);
    if (lua_istable(L, SHOT_DATA)) {
        push_bullet_data(L, bullet);
        copy_fields(L, SHOT_DATA);
    }
    if (push_hook(L, event, HOOK_SPAWN)) {
        lua_pushvalue(L, bullet);
        lua_call(L, 1, 0);
    }
    lua_settop(L, bullet);
    return 1;
}

static void on_end(lua_State *L, const CaromEvent *event) {
    bool has_hook = push_hook(L, event, HOOK_END);
    push_ended_bullet(L, WORLD, &event->bullet);
    if (!has_hook) return;
    lua_pushstring(L, END_REASONS[event->reason]);
    lua_call(L, 2, 0);
}

static void on_volume(lua_State *L, const CaromEvent *event) {
    push_by_id(L, WORLD, event->volume);
    int volume = lua_gettop(L);
    int hook = event->kind == CAROM_EVENT_ENTER ? VOLUME_ON_ENTER : VOLUME_ON_EXIT;
    if (lua_getiuservalue(L, volume, hook) == LUA_TNIL) return;
    if (event->actor)
        push_by_id(L, WORLD, event->actor);
    else
        push_bullet(L, WORLD, &event->bullet);
    lua_pushvalue(L, volume);
    lua_call(L, 2, 0);
}

static void on_moment(lua_State *L, const CaromEvent *event, Hook hook) {
    if (!push_hook(L, event, hook)) return;
    int function = lua_gettop(L);
    push_bullet(L, WORLD, &event->bullet);
    if (hook == HOOK_PREDICT) lua_pushinteger(L, event->ticks);
    if (hook == HOOK_EXIT) push_impact(L, WORLD, event->impact, event->bullet.radius);
    lua_call(L, lua_gettop(L) - function, 0);
}

static int dispatch(lua_State *L) {
    Job *job = lua_touserdata(L, JOB);
    const CaromEvent *event = job->event;
    switch (event->kind) {
    case CAROM_EVENT_SPAWN:
        return on_spawn(L, event);
    case CAROM_EVENT_COUNTDOWN:
        on_moment(L, event, HOOK_PREDICT);
        break;
    case CAROM_EVENT_TICK:
        on_moment(L, event, HOOK_TICK);
        break;
    case CAROM_EVENT_DECAY:
        on_moment(L, event, HOOK_DECAY);
        break;
    case CAROM_EVENT_EXIT:
        on_moment(L, event, HOOK_EXIT);
        break;
    case CAROM_EVENT_REST:
        on_moment(L, event, HOOK_REST);
        break;
    case CAROM_EVENT_CONTACT:
        on_contact(L, job);
        break;
    case CAROM_EVENT_ACTOR_HIT:
        on_actor_hit(L, event);
        break;
    case CAROM_EVENT_HIT:
        on_response(L, event);
        break;
    case CAROM_EVENT_END:
        on_end(L, event);
        break;
    case CAROM_EVENT_ENTER:
    case CAROM_EVENT_LEAVE:
        on_volume(L, event);
        break;
    }
    return 0;
}

CaromResponse run_hooks(void *context, const CaromEvent *event) {
    Visit *visit = ((WorldObject *)context)->visit;
    lua_State *L = visit->L;
    Job job = {event, CAROM_UNDECIDED};
    lua_pushcfunction(L, dispatch);
    lua_pushvalue(L, visit->world_index);
    lua_pushlightuserdata(L, &job);
    lua_pushvalue(L, visit->data_index ? visit->data_index : lua_gettop(L));
    int keep_at = 0;
    if (lua_pcall(L, 3, 1, 0) != LUA_OK) {
        if (!visit->has_failed) keep_at = visit->error_index;
        visit->has_failed = true;
    } else if (visit->first_index && lua_isnil(L, visit->first_index)) {
        keep_at = visit->first_index;
    }
    if (keep_at) lua_copy(L, -1, keep_at);
    lua_pop(L, 1);
    return job.response;
}
