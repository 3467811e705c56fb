/* Projectile rules in Lua. The object's user values hold what only Lua needs of them. */
#pragma once

#include "lua/world/things.h"

typedef struct {
    Anchor anchor;
    CaromRules values;            /* Their user's pointer is this object. */
    CaromProjectileId projectile; /* 0 for a table that stood for a name. */
    int detection;                /* As the script named it. */
} RulesObject;

typedef enum {
    HOOK_SPAWN,
    HOOK_PREDICT,
    HOOK_TICK,
    HOOK_DECAY,
    HOOK_HIT,
    HOOK_BOUNCE,
    HOOK_PIERCE,
    HOOK_EXIT,
    HOOK_REST,
    HOOK_END,
    HOOK_COUNT,
} Hook;

enum {
    RULES_KIND = 1, /* The name, if there is one. */
    RULES_DATA,
    RULES_COLOR, /* As the script gave it. */
    RULES_LAYER, /* Likewise. */
    RULES_DRAG_ROWS,
    RULES_FALLOFF_ROWS,
    RULES_FIRST_HOOK,
    RULES_USER_VALUES = RULES_FIRST_HOOK + HOOK_COUNT - 1,
};

/* What a call on the library needs, to follow the rules that a script has named. */
typedef struct {
    RulesObject *object;
    int index;    /* Of the object on the stack. */
    bool are_own; /* They are not simply those of a projectile. */
} ChosenRules;

/* Replaces the name or table of rules at `index` with its object, for the world at index 1. */
ChosenRules check_rules(Call call, int index);

/* Replaces them with rules in which the table at `changes` has replaced some. */
void change_rules(Call call, ChosenRules *chosen, int changes);

/* The rules to pass to the very next call on the library, which is NULL for a projectile's. */
const CaromRules *hand_over(lua_State *L, const ChosenRules *chosen);

/* Pushes one of the user values of rules that the library holds. */
int push_rules_value(lua_State *L, int world_index, const void *rules_user, int value);
