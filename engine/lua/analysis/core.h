/* The way from a script's objects to the simulation's own structs. Analysis and drawing read more
 * of a world than carom.h shows; the bindings of the simulation itself may not come this way. */
#pragma once

#include "api/api.h"
#include "lua/world/hits.h"
#include "lua/world/rules.h"

static inline World *check_core_world(Call call, int index, const char *what) {
    return &check_world(call, index, what)->world;
}

/* A body or an actor of the world at `world_index`. It may be removed, but not long gone. */
static inline Collider *check_collider(Call call, int index, const char *what, int world_index) {
    CaromId id = check_solid(call, index, what, world_index)->id;
    Collider *collider = ids_find(&check_core_world(call, world_index, "world")->ids, id);
    if (!collider) call_fail(call, "'%s' has been removed", what);
    return collider;
}

/* Pushes nil for NULL. */
static inline void push_collider(lua_State *L, int world_index, const Collider *collider) {
    push_anchored(L, world_index, collider ? collider->user : NULL);
}

static inline void push_collider_hit(lua_State *L, int world_index, const WorldHit *hit) {
    CaromHit shown;
    hit_to_caller(&hit->hit, hit->collider, &shown);
    push_world_hit(L, world_index, &shown);
}

/* The chosen rules of the world at index 1, with a reference that the caller must release before it
 * raises any error. */
static inline Rules *take_rules(Call call, const ChosenRules *chosen) {
    CaromWorld *world = check_world(call, 1, "self");
    Error error;
    Rules *rules =
        rules_for_shot(world, chosen->object->projectile, hand_over(call.L, chosen), &error);
    check_done(call, rules, &error);
    return rules;
}
