/* Projectile rules in Lua. The object's user values hold what only Lua needs of them. */
#pragma once

#include "lua/support/anchor.h"

typedef struct {
    Anchor anchor;
    Rules *rules;
} RulesObject;

enum {
    RULES_KIND = 1, /* The name; nil for a table that stood for one. */
    RULES_DATA,
    RULES_COLOR, /* As the script gave it. */
    RULES_LAYER, /* Likewise. */
    RULES_FIRST_HOOK,
    RULES_USER_VALUES = RULES_FIRST_HOOK + HOOK_COUNT - 1,
};

extern const char *const HOOK_NAMES[];

/* Replaces the name or table of rules at `index` with its object, for the world at index 1. */
Rules *check_rules(Call call, int index);

/* Pushes one of the user values of rules that the core holds a reference to. */
int push_rules_value(lua_State *L, int world_index, const Rules *rules, int value);

/* Copies the fields of the table at `from` into the table on top of the stack. */
void copy_fields(lua_State *L, int from);
