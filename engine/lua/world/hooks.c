#include "lua/world/hooks.h"

#include "lua/geometry/strategy.h"
#include "lua/world/bullet.h"
#include "lua/world/collider.h"
#include "lua/world/rules.h"

World *visit_begin(Visit *visit, lua_State *L, int world_index) {
    luaL_checkstack(L, LUA_MINSTACK, "hooks");
    lua_pushnil(L);
    WorldObject *object = test_object(L, world_index, &WORLD_TYPE);
    *visit = (Visit){L, object, world_index, lua_gettop(L), false, object->visit};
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

/* The stack of each protected function below begins with these. */
enum { WORLD = 1, JOB, BULLET, HIT };

typedef struct {
    const HookCall *call;
    Response response;
} Job;

/* Calls the function with the world, the job and the top `extra` values, which it pops. It leaves
 * `results` values, which after an error are nil. */
static void run_protected(Visit *visit, lua_CFunction function, Job *job, int extra, int results) {
    lua_State *L = visit->L;
    int base = lua_gettop(L) - extra;
    lua_pushcfunction(L, function);
    lua_pushvalue(L, visit->world_index);
    lua_pushlightuserdata(L, job);
    lua_rotate(L, base + 1, 3);
    if (lua_pcall(L, 2 + extra, results, 0) == LUA_OK) return;
    if (!visit->has_failed) lua_replace(L, visit->error_index);
    visit->has_failed = true;
    lua_settop(L, base);
    lua_settop(L, base + results);
}

static const HookCall *call_of(lua_State *L) {
    return ((Job *)lua_touserdata(L, JOB))->call;
}

static int push_hook(lua_State *L, const HookCall *call) {
    return push_rules_value(L, WORLD, call->bullet->rules, RULES_FIRST_HOOK + (int)call->hook);
}

/* Returns the bullet, the hook's second argument or nil, and the hook or nil. */
static int prepare(lua_State *L) {
    const HookCall *call = call_of(L);
    const World *world = check_world((Call){L, "hook"}, WORLD, "world");
    double radius = call->bullet->rules->radius;
    int64_t countdown = bullet_countdown(world, call->bullet);
    push_hook(L, call);
    push_bullet(L, WORLD, call->bullet);
    if (lua_isnil(L, -1)) return 0;
    if (call->contact)
        push_contact(L, WORLD, call->contact, call->arrival, radius);
    else if (call->hook == HOOK_PREDICT)
        lua_pushinteger(L, countdown);
    else
        lua_pushnil(L);
    lua_rotate(L, -3, -1);
    return 3;
}

/* Takes what `prepare` returns. */
static int run_bullet_hook(lua_State *L) {
    static const char *const responses[] = {"stop", "bounce", "pierce", "stick", "ignore", NULL};
    Job *job = lua_touserdata(L, JOB);
    int arguments = lua_isnil(L, HIT) ? 1 : 2;
    for (int i = 0; i < arguments; i++) lua_pushvalue(L, BULLET + i);
    lua_call(L, arguments, 1);
    if (job->call->hook == HOOK_HIT && lua_toboolean(L, -1))
        job->response = check_choice((Call){L, "on_hit"}, -1, "result", responses);
    return 0;
}

/* Takes the bullet and the hit. */
static int run_actor_hook(lua_State *L) {
    push_collider(L, WORLD, call_of(L)->contact->collider);
    lua_getiuservalue(L, -1, ACTOR_ON_HIT);
    lua_insert(L, -2);
    lua_pushvalue(L, BULLET);
    lua_pushvalue(L, HIT);
    lua_call(L, 3, 0);
    return 0;
}

static void run_hooks_of_living(Visit *visit, Job *job) {
    lua_State *L = visit->L;
    int base = lua_gettop(L);
    run_protected(visit, prepare, job, 0, 3);
    if (!lua_isnil(L, base + 3)) {
        for (int i = 1; i <= 3; i++) lua_pushvalue(L, base + i);
        run_protected(visit, run_bullet_hook, job, 3, 0);
    }
    lua_pop(L, 1);
    const Collider *struck = job->call->hook == HOOK_HIT ? job->call->contact->collider : NULL;
    if (struck && struck->watches_hits && struck->alive && job->response != RESPONSE_IGNORE &&
        !lua_isnil(L, base + 1))
        run_protected(visit, run_actor_hook, job, 2, 0);
    lua_settop(L, base);
}

/* Retires the bullet's object, and puts the hook and its two arguments on the waiting list. */
static int queue_on_end(lua_State *L) {
    const HookCall *call = call_of(L);
    push_ended_bullet(L, WORLD, call->bullet, call->address);
    if (push_hook(L, call) == LUA_TNIL) return 0;
    lua_insert(L, -2);
    lua_pushstring(L, END_REASONS[call->reason]);
    lua_getiuservalue(L, WORLD, WORLD_ENDED);
    lua_Integer waiting = (lua_Integer)lua_rawlen(L, -1) / 3 * 3;
    for (int i = 1; i <= 3; i++) {
        lua_pushvalue(L, JOB + i);
        lua_rawseti(L, -2, waiting + i);
    }
    return 0;
}

static int run_on_end(lua_State *L) {
    lua_call(L, 2, 0);
    return 0;
}

/* An on_end that destroys other bullets has theirs run after it rather than within it. A chain
 * reaction of any length then runs them all, where nesting would overflow the C stack. */
static void run_hooks_of_ended(Visit *visit, Job *job) {
    lua_State *L = visit->L;
    run_protected(visit, queue_on_end, job, 0, 0);
    if (visit->object->in_on_end) return;
    visit->object->in_on_end = true;
    lua_getiuservalue(L, visit->world_index, WORLD_ENDED);
    int waiting = lua_gettop(L);
    for (lua_Integer done = 0; done + 3 <= (lua_Integer)lua_rawlen(L, waiting); done += 3) {
        for (int i = 1; i <= 3; i++) lua_rawgeti(L, waiting, done + i);
        run_protected(visit, run_on_end, job, 3, 0);
    }
    for (lua_Integer i = (lua_Integer)lua_rawlen(L, waiting); i > 0; i--) {
        lua_pushnil(L);
        lua_rawseti(L, waiting, i);
    }
    lua_pop(L, 1);
    visit->object->in_on_end = false;
}

Response call_hook(void *context, const HookCall *call) {
    Visit *visit = ((WorldObject *)context)->visit;
    Job job = {call, RESPONSE_BY_RULES};
    (call->hook == HOOK_END ? run_hooks_of_ended : run_hooks_of_living)(visit, &job);
    return job.response;
}
