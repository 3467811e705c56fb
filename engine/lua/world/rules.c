/* Reading rules and materials from tables, and writing rules back. */
#include "lua/world/rules.h"

#include "lua/draw/color.h"
#include "lua/support/fields.h"

#define EVENT(kind) (1U << CAROM_EVENT_##kind)

static const struct {
    const char *name;
    uint32_t events;
} HOOKS[HOOK_COUNT] = {
    {"on_spawn", EVENT(SPAWN)},
    {"on_predict", EVENT(COUNTDOWN)},
    {"on_tick", EVENT(TICK)},
    {"on_decay", EVENT(DECAY)},
    {"on_hit", EVENT(CONTACT) | EVENT(HIT)},
    {"on_bounce", EVENT(HIT)},
    {"on_pierce", EVENT(HIT)},
    {"on_exit", EVENT(EXIT)},
    {"on_rest", EVENT(REST)},
    {"on_end", EVENT(END)},
};

/* "once" is another name for "countdown". */
static const char *const DETECTIONS[] = {"countdown", "every_tick", "once", NULL};
static const char *const DRAG_MODELS[] = {"g1", "g7", NULL};

enum { RULE_LIMIT = sizeof(CaromRules) / sizeof(double) };

static const ObjectType RULES_TYPE = {
    .name = "rules", .size = sizeof(RulesObject), .user_values = RULES_USER_VALUES};

static double *number_at(void *values, size_t offset) {
    return (double *)((char *)values + offset);
}

/* False switches off a rule that can be. */
static double check_rule(Call call, int index, const CaromRuleInfo *rule) {
    if (rule->type == CAROM_RULE_BOOLEAN) return check_boolean(call, index, rule->name);
    bool is_false = lua_isboolean(call.L, index) && !lua_toboolean(call.L, index);
    if (is_false && rule->fallback == CAROM_NONE) return CAROM_NONE;
    if (rule->type == CAROM_RULE_NUMBER)
        return check_range(call, index, rule->name, rule->min, rule->max);
    return (double)check_integer(call, index, rule->name, (lua_Integer)rule->min,
                                 (lua_Integer)rule->max);
}

static void read_rule(Options options, const CaromRuleInfo *rule, double *value) {
    if (!option_push(options, rule->name)) return;
    *value = check_rule(options.call, -1, rule);
    lua_pop(options.call.L, 1);
}

static void push_rule(lua_State *L, const CaromRuleInfo *rule, double value) {
    if (rule->type == CAROM_RULE_BOOLEAN)
        lua_pushboolean(L, value != 0);
    else if (rule->fallback == CAROM_NONE && value == CAROM_NONE)
        lua_pushnil(L);
    else if (value == floor(value))
        lua_pushinteger(L, (lua_Integer)value);
    else
        lua_pushnumber(L, value);
}

static Options check_rule_keys(Call call, int index) {
    const char *keys[RULE_LIMIT + HOOK_COUNT + 1] = {0};
    size_t count = 0;
    for (const CaromRuleInfo *rule = carom_rule_list(); rule->name; rule++)
        keys[count++] = rule->name;
    for (int hook = 0; hook < HOOK_COUNT; hook++) keys[count++] = HOOKS[hook].name;
    const char *others[] = {"layer", "detection", "data", "color", "drag_model", "falloff"};
    for (size_t i = 0; i < COUNT_OF(others); i++) keys[count++] = others[i];
    return check_options(call, index, keys);
}

static void replace_with_copy(lua_State *L) {
    if (!lua_istable(L, -1)) return;
    lua_newtable(L);
    copy_fields(L, -2);
    lua_remove(L, -2);
}

/* Pops the value into the object below it. A table is copied, so the script may reuse its own. */
static void keep_copy(lua_State *L, int user_value) {
    replace_with_copy(L);
    lua_setiuservalue(L, -2, user_value);
}

/* A row is { 100, 0.5 } or, by its columns' names, { distance = 100, share = 0.5 }. */
static double read_cell(Call call, const char *rule, size_t row, int column,
                        const char *const names[]) {
    lua_State *L = call.L;
    bool is_row = lua_istable(L, -1) && lua_rawlen(L, -1) <= 2;
    if (is_row && lua_rawgeti(L, -1, column + 1) == LUA_TNIL) {
        lua_pop(L, 1);
        lua_getfield(L, -1, names[column]);
    }
    if (!is_row || lua_type(L, -1) != LUA_TNUMBER)
        call_fail(call, "'%s', row %zu: it must be two numbers, { %s, %s }", rule, row + 1,
                  names[0], names[1]);
    double value = lua_tonumber(L, -1);
    lua_pop(L, 1);
    return value;
}

/* Pops the list into a user value of the object below it. */
static CaromTable read_table(Call call, const char *rule, const char *const names[],
                             int user_value) {
    lua_State *L = call.L;
    size_t count = lua_rawlen(L, -1);
    lua_pushnil(L);
    if (count == 0 && lua_next(L, -2))
        call_fail(call, "'%s' must be a list of { %s, %s }", rule, names[0], names[1]);
    if (count > 0) lua_pop(L, 1);
    CaromRow *rows = lua_newuserdatauv(L, count * sizeof *rows, 0);
    lua_setiuservalue(L, -3, user_value);
    for (size_t i = 0; i < count; i++) {
        lua_rawgeti(L, -1, (lua_Integer)i + 1);
        rows[i].x = read_cell(call, rule, i, 0, names);
        rows[i].y = read_cell(call, rule, i, 1, names);
        lua_pop(L, 1);
    }
    lua_pop(L, 1);
    return (CaromTable){rows, count};
}

/* The rules' object is on top of the stack, here and in the next. */
static void read_tables(Options options, CaromRules *values) {
    Call call = options.call;
    if (option_push(options, "drag_model") && lua_istable(call.L, -1)) {
        values->drag_model = CAROM_DRAG_TABLE;
        values->drag_table =
            read_table(call, "drag_model", (const char *[]){"mach", "cd"}, RULES_DRAG_ROWS);
    } else if (!test_object(call.L, -1, &RULES_TYPE)) {
        values->drag_model = check_choice(call, -1, "drag_model", DRAG_MODELS);
        lua_pop(call.L, 1);
    }
    if (!option_push(options, "falloff")) return;
    if (lua_isboolean(call.L, -1) && !lua_toboolean(call.L, -1)) {
        lua_pop(call.L, 1);
        lua_newtable(call.L);
    }
    check_type(call, -1, "falloff", LUA_TTABLE);
    values->falloff =
        read_table(call, "falloff", (const char *[]){"distance", "share"}, RULES_FALLOFF_ROWS);
}

static void read_script_values(Options options, CaromRules *values) {
    Call call = options.call;
    for (int hook = 0; hook < HOOK_COUNT; hook++) {
        if (!option_push(options, HOOKS[hook].name)) continue;
        check_type(call, -1, HOOKS[hook].name, LUA_TFUNCTION);
        keep_copy(call.L, RULES_FIRST_HOOK + hook);
        values->events |= HOOKS[hook].events;
    }
    if (option_push(options, "data")) {
        check_type(call, -1, "data", LUA_TTABLE);
        keep_copy(call.L, RULES_DATA);
    }
    if (option_push(options, "color")) {
        values->color = check_color(call, -1, 0);
        keep_copy(call.L, RULES_COLOR);
    }
    if (option_push(options, "layer")) {
        values->layers = check_layers(call, -1, "layer", check_world(call, 1, "self"), true);
        keep_copy(call.L, RULES_LAYER);
    }
}

/* Pushes the rules in the table at `index`, over the defaults or over those of `base`. */
static RulesObject *push_new_rules(Call call, int index, const ChosenRules *base) {
    lua_State *L = call.L;
    Options options = check_rule_keys(call, index);
    RulesObject *object = push_object(L, &RULES_TYPE);
    if (base)
        *object = (RulesObject){
            {0}, base->object->values, base->object->projectile, base->object->detection};
    for (int value = 1; base && value <= RULES_USER_VALUES; value++) {
        lua_getiuservalue(L, base->index, value);
        lua_setiuservalue(L, -2, value);
    }
    CaromRules *values = &object->values;
    if (!base) *values = carom_default_rules();
    if (!base) values->events = 0;
    values->user = object;
    for (const CaromRuleInfo *rule = carom_rule_list(); rule->name; rule++)
        read_rule(options, rule, number_at(values, rule->offset));
    object->detection = option_choice(options, "detection", object->detection, DETECTIONS);
    values->detection = object->detection == 1 ? CAROM_DETECT_EVERY_TICK : CAROM_DETECT_COUNTDOWN;
    read_tables(options, values);
    read_script_values(options, values);
    CaromError error;
    check_done(call, carom_rules_check(values, &error), &error);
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

ChosenRules check_rules(Call call, int index) {
    lua_State *L = call.L;
    bool is_table = lua_istable(L, index);
    if (!is_table && lua_type(L, index) != LUA_TSTRING)
        call_fail_type(call, index, "projectile", "a name or a table of rules");
    RulesObject *object = is_table ? push_new_rules(call, index, NULL) : push_kind(L, index);
    if (!object) fail_unknown_kind(call, index);
    lua_replace(L, index);
    return (ChosenRules){object, index, is_table};
}

void change_rules(Call call, ChosenRules *chosen, int changes) {
    check_type(call, changes, "rules", LUA_TTABLE);
    chosen->object = push_new_rules(call, changes, chosen);
    chosen->are_own = true;
    lua_replace(call.L, chosen->index);
}

const CaromRules *hand_over(lua_State *L, const ChosenRules *chosen) {
    if (!chosen->are_own) return NULL;
    anchor(L, 1, chosen->index);
    chosen->object->anchor.uses++;
    return &chosen->object->values;
}

int push_rules_value(lua_State *L, int world_index, const void *rules_user, int value) {
    push_anchored(L, world_index, rules_user);
    int type = lua_getiuservalue(L, -1, value);
    lua_remove(L, -2);
    return type;
}

static void set_from_user_value(lua_State *L, int object, int value, const char *key) {
    lua_getiuservalue(L, object, value);
    replace_with_copy(L);
    lua_setfield(L, -2, key);
}

static void set_table(lua_State *L, const char *key, CaromTable table) {
    lua_createtable(L, (int)table.count, 0);
    for (size_t i = 0; i < table.count; i++) {
        lua_createtable(L, 2, 0);
        lua_pushnumber(L, table.rows[i].x);
        lua_rawseti(L, -2, 1);
        lua_pushnumber(L, table.rows[i].y);
        lua_rawseti(L, -2, 2);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    lua_setfield(L, -2, key);
}

static int rules_in_force(lua_State *L) {
    Call call = {L, "world:rules"};
    check_world(call, 1, "self");
    RulesObject *object = check_rules(call, 2).object;
    CaromRules *values = &object->values;
    lua_newtable(L);
    for (const CaromRuleInfo *rule = carom_rule_list(); rule->name; rule++) {
        push_rule(L, rule, *number_at(values, rule->offset));
        lua_setfield(L, -2, rule->name);
    }
    set_string(L, "detection", DETECTIONS[object->detection]);
    set_string(L, "drag_model", DRAG_MODELS[values->drag_model]);
    if (values->drag_model == CAROM_DRAG_TABLE) set_table(L, "drag_model", values->drag_table);
    if (values->falloff.count > 0) set_table(L, "falloff", values->falloff);
    set_from_user_value(L, 2, RULES_DATA, "data");
    set_from_user_value(L, 2, RULES_COLOR, "color");
    set_from_user_value(L, 2, RULES_LAYER, "layer");
    if (values->layers == CAROM_LAYER_SHOT) set_string(L, "layer", "shot");
    for (int hook = 0; hook < HOOK_COUNT; hook++)
        set_from_user_value(L, 2, RULES_FIRST_HOOK + hook, HOOKS[hook].name);
    return 1;
}

/* Takes the world, the name and the rules with any tweaks in them. */
static int define(lua_State *L) {
    Call call = {L, "world:define"};
    CaromWorld *world = check_world_to_edit(call, 1);
    check_string(call, 2, "name");
    lua_settop(L, 3);
    ChosenRules fresh = {push_new_rules(call, 3, NULL), 4, true};
    lua_pushvalue(L, 2);
    lua_setiuservalue(L, fresh.index, RULES_KIND);
    const RulesObject *old = push_kind(L, 2);
    const CaromRules *values = hand_over(L, &fresh);
    CaromError error;
    fresh.object->projectile =
        old ? old->projectile : carom_projectile_create(world, values, &error);
    check_done(call,
               old ? carom_projectile_change(world, old->projectile, values, &error)
                   : fresh.object->projectile != 0,
               &error);
    lua_getiuservalue(L, 1, WORLD_KINDS);
    lua_pushvalue(L, 2);
    lua_pushvalue(L, fresh.index);
    lua_rawset(L, -3);
    return 0;
}

static int set_material(lua_State *L) {
    Call call = {L, "world:material"};
    CaromWorld *world = check_world_to_edit(call, 1);
    const char *name = check_string(call, 2, "name");
    const char *keys[RULE_LIMIT] = {"hardness", "color", "data"};
    size_t count = 3;
    for (const CaromRuleInfo *rule = carom_rule_list(); rule->name; rule++)
        if (rule->material_offset) keys[count++] = rule->name;
    Options options = check_options(call, 3, keys);
    CaromMaterial material = carom_default_material();
    material.hardness = option_number(options, "hardness", material.hardness);
    if (option_push(options, "color")) material.color = check_color(call, -1, 0);
    option_push_typed(options, "data", LUA_TTABLE);
    for (const CaromRuleInfo *rule = carom_rule_list(); rule->name; rule++)
        if (rule->material_offset)
            read_rule(options, rule, number_at(&material, rule->material_offset));
    CaromError error;
    check_done(call, carom_set_material(world, name, &material, &error), &error);
    return 0;
}

static void append_rule_info(lua_State *L, const CaromRuleInfo *rule) {
    static const char *const types[] = {"number", "integer", "boolean"};
    lua_createtable(L, 0, 9);
    set_string(L, "name", rule->name);
    set_string(L, "type", types[rule->type]);
    push_rule(L, rule, rule->fallback);
    lua_setfield(L, -2, "default");
    set_number(L, "min", rule->min);
    set_number(L, "max", rule->max);
    set_string(L, "group", rule->group);
    set_string(L, "unit", rule->unit);
    set_string(L, "help", rule->help);
    lua_rawseti(L, -2, (lua_Integer)lua_rawlen(L, -2) + 1);
}

void open_rules(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"define", define}, {"set_material", set_material}, {NULL, NULL}};
    static const CaromRuleInfo HARDNESS = {
        "hardness", 0,
        1,          CAROM_RULE_NUMBER,
        1,          0,
        1e12,       "Piercing",
        "",         "What a metre of it takes from a bullet's penetration"};
    define_object_type(L, &RULES_TYPE);
    luaL_setfuncs(L, functions, 0);
    add_world_methods(L, (const luaL_Reg[]){{"rules", rules_in_force}, {NULL, NULL}});

    lua_newtable(L);
    for (const CaromRuleInfo *rule = carom_rule_list(); rule->name; rule++)
        append_rule_info(L, rule);
    lua_setfield(L, -2, "rule_fields");
    lua_newtable(L);
    append_rule_info(L, &HARDNESS);
    for (const CaromRuleInfo *rule = carom_rule_list(); rule->name; rule++)
        if (rule->material_offset) append_rule_info(L, rule);
    lua_setfield(L, -2, "material_fields");
}
