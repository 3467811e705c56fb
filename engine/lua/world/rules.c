/* Reading rules and materials from tables, and writing rules back. */
#include "lua/world/rules.h"

#include "lua/draw/color.h"
#include "lua/module.h"
#include "lua/support/fields.h"

const char *const HOOK_NAMES[] = {"on_spawn",  "on_predict", "on_tick", "on_decay", "on_hit",
                                  "on_bounce", "on_pierce",  "on_rest", "on_end",   NULL};

static const char *const DETECTIONS[] = {"countdown", "every_tick", "once", NULL};

static void destroy(void *object) {
    rules_release(((RulesObject *)object)->rules);
}

static const ObjectType RULES_TYPE = {
    .name = "rules",
    .size = sizeof(RulesObject),
    .user_values = RULES_USER_VALUES,
    .destroy = destroy,
};

void copy_fields(lua_State *L, int from) {
    from = lua_absindex(L, from);
    for (lua_pushnil(L); lua_next(L, from);) {
        lua_pushvalue(L, -2);
        lua_insert(L, -2);
        lua_rawset(L, -4);
    }
}

/* False switches off a rule that can be. */
static double check_rule(Call call, int index, const RuleField *field) {
    if (field->type == RULE_BOOLEAN) return check_boolean(call, index, field->name);
    bool is_false = lua_isboolean(call.L, index) && !lua_toboolean(call.L, index);
    if (is_false && field->fallback == RULE_NONE) return RULE_NONE;
    if (field->type == RULE_NUMBER)
        return check_range(call, index, field->name, field->min, field->max);
    return (double)check_integer(call, index, field->name, (lua_Integer)field->min,
                                 (lua_Integer)field->max);
}

static double option_rule(Options options, const RuleField *field, double fallback) {
    if (!option_push(options, field->name)) return fallback;
    double value = check_rule(options.call, -1, field);
    lua_pop(options.call.L, 1);
    return value;
}

static void push_rule(lua_State *L, const RuleField *field, double value) {
    if (field->type == RULE_BOOLEAN)
        lua_pushboolean(L, value != 0);
    else if (field->fallback == RULE_NONE && value == RULE_NONE)
        lua_pushnil(L);
    else if (value == floor(value))
        lua_pushinteger(L, (lua_Integer)value);
    else
        lua_pushnumber(L, value);
}

static Options check_rule_keys(Call call, int index) {
    const char *keys[RULE_FIELD_COUNT + HOOK_COUNT + 5] = {"layer", "detection", "data", "color"};
    for (int i = 0; i < RULE_FIELD_COUNT; i++) keys[4 + i] = RULE_FIELDS[i].name;
    for (int i = 0; i < HOOK_COUNT; i++) keys[4 + RULE_FIELD_COUNT + i] = HOOK_NAMES[i];
    return check_options(call, index, keys);
}

/* Pops the value into the object below it. A table is copied, so the script may reuse its own. */
static void keep_copy(lua_State *L, int user_value) {
    if (lua_istable(L, -1)) {
        lua_newtable(L);
        copy_fields(L, -2);
        lua_remove(L, -2);
    }
    lua_setiuservalue(L, -2, user_value);
}

/* The rules' object is on top of the stack. */
static void read_script_values(Options options, World *world, Rules *rules) {
    Call call = options.call;
    for (int hook = 0; hook < HOOK_COUNT; hook++) {
        if (!option_push(options, HOOK_NAMES[hook])) continue;
        check_type(call, -1, HOOK_NAMES[hook], LUA_TFUNCTION);
        keep_copy(call.L, RULES_FIRST_HOOK + hook);
        rules->hooks |= 1U << hook;
    }
    if (option_push(options, "data")) {
        check_type(call, -1, "data", LUA_TTABLE);
        keep_copy(call.L, RULES_DATA);
    }
    if (option_push(options, "color")) {
        rules->color = check_color(call, -1, 0);
        keep_copy(call.L, RULES_COLOR);
    }
    if (option_push(options, "layer")) {
        rules->layers = check_layers(call, -1, "layer", world, true);
        keep_copy(call.L, RULES_LAYER);
    }
}

static RulesObject *push_new_rules(Call call, int index) {
    World *world = check_world(call, 1, "self");
    Options options = check_rule_keys(call, index);
    RulesObject *object = push_object(call.L, &RULES_TYPE);
    Error error;
    Rules *rules = object->rules = rules_new(&error);
    if (!rules) call_fail(call, "%s", error.message);
    object->anchor = (Anchor){&rules->references, rules->serial = ++world->last_serial, false};

    for (const RuleField *field = RULE_FIELDS; field < RULE_FIELDS + RULE_FIELD_COUNT; field++)
        *rule_value(rules, field) = option_rule(options, field, field->fallback);
    rules->detection = option_choice(options, "detection", DETECTION_COUNTDOWN, DETECTIONS);
    read_script_values(options, world, rules);
    return object;
}

static _Noreturn void fail_unknown_kind(Call call, int index) {
    enum { NAMES_COMPARED = 256 };
    const char *names[NAMES_COMPARED + 1] = {NULL};
    lua_getiuservalue(call.L, 1, WORLD_KINDS);
    lua_pushnil(call.L);
    for (int count = 0; count < NAMES_COMPARED && lua_next(call.L, -2); lua_pop(call.L, 1))
        names[count++] = lua_tostring(call.L, -2);
    call_fail_unknown(call, index, "projectile", names);
}

/* Pushes the object in force under the name at `index`, or nil. */
static RulesObject *push_kind(lua_State *L, int index) {
    lua_getiuservalue(L, 1, WORLD_KINDS);
    lua_pushvalue(L, index);
    lua_rawget(L, -2);
    lua_remove(L, -2);
    return test_object(L, -1, &RULES_TYPE);
}

Rules *check_rules(Call call, int index) {
    lua_State *L = call.L;
    if (!lua_istable(L, index) && lua_type(L, index) != LUA_TSTRING)
        call_fail_type(call, index, "projectile", "a name or a table of rules");
    RulesObject *object = lua_istable(L, index) ? push_new_rules(call, index) : push_kind(L, index);
    if (!object) fail_unknown_kind(call, index);
    lua_replace(L, index);
    return object->rules;
}

int push_rules_value(lua_State *L, int world_index, const Rules *rules, int value) {
    push_anchored(L, world_index, rules->serial);
    int type = lua_getiuservalue(L, -1, value);
    lua_remove(L, -2);
    return type;
}

static void set_from_user_value(lua_State *L, int object, int value, const char *key) {
    if (lua_getiuservalue(L, object, value) == LUA_TTABLE) {
        lua_newtable(L);
        copy_fields(L, -2);
        lua_remove(L, -2);
    }
    lua_setfield(L, -2, key);
}

static void push_table_of(lua_State *L, int object) {
    Rules *rules = ((RulesObject *)test_object(L, object, &RULES_TYPE))->rules;
    lua_newtable(L);
    for (const RuleField *field = RULE_FIELDS; field < RULE_FIELDS + RULE_FIELD_COUNT; field++) {
        push_rule(L, field, *rule_value(rules, field));
        lua_setfield(L, -2, field->name);
    }
    set_string(L, "detection", DETECTIONS[rules->detection]);
    set_from_user_value(L, object, RULES_DATA, "data");
    set_from_user_value(L, object, RULES_COLOR, "color");
    set_from_user_value(L, object, RULES_LAYER, "layer");
    if (rules->layers == LAYER_SHOT) set_string(L, "layer", "shot");
    for (int hook = 0; hook < HOOK_COUNT; hook++)
        set_from_user_value(L, object, RULES_FIRST_HOOK + hook, HOOK_NAMES[hook]);
}

static int rules_in_force(lua_State *L) {
    Call call = {L, "world:rules"};
    check_world(call, 1, "self");
    check_rules(call, 2);
    push_table_of(L, 2);
    return 1;
}

/* Takes the world, the name and the rules with any tweaks in them. */
static int define(lua_State *L) {
    Call call = {L, "world:define"};
    World *world = check_world_to_edit(call, 1);
    check_string(call, 2, "name");
    RulesObject *fresh = push_new_rules(call, 3);
    lua_pushvalue(L, 2);
    lua_setiuservalue(L, -2, RULES_KIND);
    anchor(L, 1, -1);

    const RulesObject *old = push_kind(L, 2);
    lua_getiuservalue(L, 1, WORLD_KINDS);
    lua_pushvalue(L, 2);
    lua_pushvalue(L, -4);
    lua_rawset(L, -3);
    if (old) bullets_redefine(world, old->rules, fresh->rules);
    return 0;
}

static int material(lua_State *L) {
    Call call = {L, "world:material"};
    World *world = check_world_to_edit(call, 1);
    Material material = {.name = (char *)check_string(call, 2, "name")};
    const char *keys[RULE_FIELD_COUNT + 3] = {"hardness", "color"};
    for (int i = 0, count = 2; i < RULE_FIELD_COUNT; i++)
        if (contact_rule_value(&material.contact, &RULE_FIELDS[i]))
            keys[count++] = RULE_FIELDS[i].name;
    Options options = check_options(call, 3, keys);

    material.hardness = option_range(options, "hardness", 1, 0, 1e12);
    if (option_push(options, "color")) material.color = check_color(call, -1, 0);
    for (const RuleField *field = RULE_FIELDS; field < RULE_FIELDS + RULE_FIELD_COUNT; field++) {
        double *value = contact_rule_value(&material.contact, field);
        if (value) *value = option_rule(options, field, NAN);
    }
    Error error;
    if (!materials_set(&world->materials, &material, &error)) call_fail(call, "%s", error.message);
    return 0;
}

static void push_rule_field(lua_State *L, const RuleField *field) {
    static const char *const types[] = {"number", "integer", "boolean"};
    lua_createtable(L, 0, 5);
    set_string(L, "name", field->name);
    set_string(L, "type", types[field->type]);
    push_rule(L, field, field->fallback);
    lua_setfield(L, -2, "default");
    set_number(L, "min", field->min);
    set_number(L, "max", field->max);
}

void open_rules(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"define", define}, {"set_material", material}, {NULL, NULL}};
    static const luaL_Reg methods[] = {{"rules", rules_in_force}, {NULL, NULL}};
    define_object_type(L, &RULES_TYPE);
    luaL_setfuncs(L, functions, 0);
    add_world_methods(L, methods);
    lua_createtable(L, RULE_FIELD_COUNT, 0);
    for (int i = 0; i < RULE_FIELD_COUNT; i++) {
        push_rule_field(L, &RULE_FIELDS[i]);
        lua_rawseti(L, -2, i + 1);
    }
    lua_setfield(L, -2, "rule_fields");
}
