/* Actors. */
#include <stdio.h>
#include <string.h>

#include "lua/support/fields.h"
#include "lua/world/hits.h"
#include "lua/world/hooks.h"

static int give_vector(Call call, const char *what,
                       bool (*give)(CaromWorld *, CaromActorId, CaromVec3, CaromError *)) {
    check_object(call, 1, "self", &ACTOR_TYPE);
    CaromVec3 vector = check_point(call, 2, what);
    Edit edit;
    begin_edit(&edit, call, &ACTOR_TYPE);
    check_done(call, !edit.world || give(edit.world, edit.id, vector, &edit.error), &edit.error);
    return 0;
}

/* False for a removed actor, and for a refusal that is no error. */
static bool give_number(Call call, const char *what,
                        bool (*give)(CaromWorld *, CaromActorId, double, CaromError *)) {
    check_object(call, 1, "self", &ACTOR_TYPE);
    double number = check_number(call, 2, what);
    Edit edit;
    begin_edit(&edit, call, &ACTOR_TYPE);
    bool done = edit.world && give(edit.world, edit.id, number, &edit.error);
    check_done(call, !edit.error.message[0], &edit.error);
    return done;
}

static int move(lua_State *L) {
    return give_vector((Call){L, "actor:move"}, "velocity", carom_actor_move);
}

static int push(lua_State *L) {
    return give_vector((Call){L, "actor:push"}, "velocity", carom_actor_push);
}

static int launch(lua_State *L) {
    return give_vector((Call){L, "actor:launch"}, "velocity", carom_actor_launch);
}

static int place(lua_State *L) {
    return give_vector((Call){L, "actor:place"}, "feet", carom_actor_place);
}

static int jump(lua_State *L) {
    give_number((Call){L, "actor:jump"}, "speed", carom_actor_jump);
    return 0;
}

static int turn(lua_State *L) {
    give_number((Call){L, "actor:turn"}, "yaw_deg", carom_actor_turn);
    return 0;
}

static int resize(lua_State *L) {
    lua_pushboolean(L, give_number((Call){L, "actor:resize"}, "height", carom_actor_resize));
    return 1;
}

static int remove_actor(lua_State *L) {
    return remove_thing((Call){L, "actor:remove"}, &ACTOR_TYPE);
}

static bool has_option(Options options, const char *key) {
    bool is_given = option_push(options, key);
    if (is_given) lua_pop(options.call.L, 1);
    return is_given;
}

static void read_form(Options options, CaromPart *part) {
    bool is_sphere = has_option(options, "center");
    bool is_capsule = has_option(options, "from") || has_option(options, "to");
    part->is_box = has_option(options, "min") || has_option(options, "max");
    if (is_sphere + is_capsule + part->is_box != 1 || part->is_box == has_option(options, "radius"))
        call_fail(options.call, "it needs 'center' and 'radius'; or 'from', 'to' and 'radius'; "
                                "or 'min' and 'max'");
    part->from = vec3_out(require_vec3(options, is_sphere    ? "center"
                                                : is_capsule ? "from"
                                                             : "min"));
    part->to = vec3_out(require_vec3(options, is_sphere ? "center" : is_capsule ? "to" : "max"));
    part->radius = option_number(options, "radius", 0);
}

/* Takes the name and the part from the top of the stack, and leaves the name. The table at `texts`
 * keeps the strings that the part points to. */
static CaromPart read_part(Call call, int texts) {
    static const char *const keys[] = {"center", "from",     "to",           "min", "max",
                                       "radius", "material", "damage_scale", NULL};
    lua_State *L = call.L;
    int given = lua_gettop(L);
    if (lua_type(L, given - 1) != LUA_TSTRING)
        call_fail(call, "'parts' must give each part by its name, as { head = { ... } }");
    CaromPart part = carom_default_part();
    part.name = check_string(call, given - 1, "parts");
    char context[160];
    snprintf(context, sizeof context, "%s: part '%.80s'", call.name, part.name);
    check_type(call, given, part.name, LUA_TTABLE);
    Options options = check_options((Call){L, context}, given, keys);
    read_form(options, &part);
    part.damage_scale = option_number(options, "damage_scale", part.damage_scale);
    lua_pushvalue(L, given - 1);
    part.material = option_string(options, "material", NULL);
    if (!part.material) lua_pushboolean(L, true);
    lua_rawset(L, texts);
    lua_settop(L, given - 1);
    return part;
}

static int compare_names(const void *a, const void *b) {
    return strcmp(((const CaromPart *)a)->name, ((const CaromPart *)b)->name);
}

/* In order of name, so that ties between parts fall alike in every run. What they point to is left
 * on the stack. */
static const CaromPart *check_parts(Call call, int index, size_t *count) {
    lua_State *L = call.L;
    index = lua_absindex(L, index);
    check_type(call, index, "parts", LUA_TTABLE);
    size_t room = 0;
    for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1)) room++;
    CaromPart *parts = lua_newuserdatauv(L, room * sizeof *parts, 0);
    lua_newtable(L);
    int texts = lua_gettop(L);
    *count = 0;
    for (lua_pushnil(L); *count < room && lua_next(L, index);)
        parts[(*count)++] = read_part(call, texts);
    lua_settop(L, texts);
    qsort(parts, *count, sizeof *parts, compare_names);
    return parts;
}

static int pose(lua_State *L) {
    Call call = {L, "actor:pose"};
    check_object(call, 1, "self", &ACTOR_TYPE);
    size_t count;
    const CaromPart *parts = check_parts(call, 2, &count);
    Edit edit;
    begin_edit(&edit, call, &ACTOR_TYPE);
    check_done(call,
               !edit.world || carom_actor_pose(edit.world, edit.id, parts, count, &edit.error),
               &edit.error);
    return 0;
}

static void push_parts(lua_State *L, const CaromWorld *world, CaromActorId id) {
    lua_newtable(L);
    CaromPart part;
    for (size_t number = 0; carom_actor_part(world, id, number, &part, NULL); number++) {
        bool is_sphere = !part.is_box && vec3_equal(vec3_in(part.from), vec3_in(part.to));
        lua_newtable(L);
        set_vec3(L, part.is_box ? "min" : is_sphere ? "center" : "from", vec3_in(part.from));
        if (!is_sphere) set_vec3(L, part.is_box ? "max" : "to", vec3_in(part.to));
        if (!part.is_box) set_number(L, "radius", part.radius);
        set_number(L, "damage_scale", part.damage_scale);
        set_string(L, "material", part.material);
        lua_setfield(L, -2, part.name);
    }
}

/* The world is on top of the stack. */
static void push_contact(lua_State *L, const CaromWorld *world, CaromActorId id, bool of_ground) {
    CaromActorContacts contacts;
    const CaromHit *hit = of_ground ? &contacts.ground : &contacts.blocked_by;
    if (!carom_actor_contacts(world, id, &contacts, NULL) || !hit->id) {
        lua_pushnil(L);
        return;
    }
    push_world_hit(L, lua_gettop(L), hit);
    if (!of_ground) set_string(L, "reason", contacts.reason);
}

/* The options that are numbers, each of which is also a field. */
static const size_t NUMBERS[] = {
    offsetof(CaromActorDef, radius),        offsetof(CaromActorDef, height),
    offsetof(CaromActorDef, step_height),   offsetof(CaromActorDef, max_slope_deg),
    offsetof(CaromActorDef, speed),         offsetof(CaromActorDef, jump_speed),
    offsetof(CaromActorDef, gravity_scale), offsetof(CaromActorDef, yaw_deg),
};

#define OPTION_NAMES                                                                               \
    "radius", "height", "step_height", "max_slope_deg", "speed", "jump_speed", "gravity_scale",    \
        "yaw_deg", "position", "kinematic", "layers", "parts", "name", "material", "on_hit",       \
        "data"

enum {
    POSITION = COUNT_OF(NUMBERS),
    KINEMATIC,
    LAYERS,
    PARTS,
    NAME,
    MATERIAL,
    ON_HIT,
    DATA,
    VELOCITY,
    GROUNDED,
    SWIMMING,
    ARRIVED,
    ALIVE,
    GROUND,
    BLOCKED_BY
};

static const char *const FIELDS[] = {OPTION_NAMES, "velocity", "grounded",   "swimming", "arrived",
                                     "alive",      "ground",   "blocked_by", NULL};

static double *number_in(CaromActorDef *def, int field) {
    return (double *)((char *)def + NUMBERS[field]);
}

static void get_field(lua_State *L, void *object, int field) {
    static const int USER_VALUES[] = {THING_NAME, THING_MATERIAL, ACTOR_ON_HIT, THING_DATA};
    if (field >= NAME && field <= DATA) {
        lua_getiuservalue(L, 1, USER_VALUES[field - NAME]);
        return;
    }
    Thing *thing = object;
    const CaromWorld *world = refresh_thing(L, thing);
    CaromActorDef *def = &thing->actor.def;
    if (field < POSITION) lua_pushnumber(L, *number_in(def, field));
    if (field == POSITION) push_vec3(L, vec3_in(def->position));
    if (field == KINEMATIC) lua_pushboolean(L, def->kinematic);
    if (field == LAYERS) push_layer_names(L, world, def->layers);
    if (field == PARTS) push_parts(L, world, thing->id);
    if (field == VELOCITY) push_vec3(L, vec3_in(thing->actor.velocity));
    if (field == GROUNDED) lua_pushboolean(L, thing->actor.grounded);
    if (field == SWIMMING) lua_pushboolean(L, thing->actor.swimming);
    if (field == ARRIVED) lua_pushboolean(L, thing->actor.arrived);
    if (field == ALIVE) lua_pushboolean(L, carom_is_alive(world, thing->id));
    if (field == GROUND || field == BLOCKED_BY) push_contact(L, world, thing->id, field == GROUND);
}

static const luaL_Reg METHODS[] = {
    {"move", move}, {"push", push}, {"launch", launch}, {"jump", jump},           {"place", place},
    {"turn", turn}, {"pose", pose}, {"resize", resize}, {"remove", remove_actor}, {NULL, NULL},
};

const ObjectType ACTOR_TYPE = {
    .name = "actor",
    .size = sizeof(Thing),
    .user_values = ACTOR_ON_HIT,
    .methods = METHODS,
    .metamethods = THING_METAMETHODS,
    .fields = FIELDS,
    .get = get_field,
};

static int new_actor(lua_State *L) {
    static const char *const keys[] = {OPTION_NAMES, NULL};
    Call call = {L, "world:actor"};
    CaromWorld *world = check_world_to_edit(call, 1);
    Options options = check_options(call, 2, keys);
    CaromActorDef def = carom_default_actor_def();
    for (int field = 0; field < POSITION; field++)
        *number_in(&def, field) = option_number(options, FIELDS[field], *number_in(&def, field));
    /* A script has no need of the height that stands for the default. */
    if (def.height == CAROM_NONE)
        def.height = option_range(options, "height", def.height, 0, INFINITY);
    def.position = option_point(options, "position", def.position);
    def.kinematic = option_boolean(options, "kinematic", def.kinematic);
    def.layers = option_layers(options, "layers", world, def.layers);
    if (option_push(options, "parts")) def.parts = check_parts(call, -1, &def.part_count);

    def.user = begin_thing(options, &ACTOR_TYPE, &def.name, &def.material);
    def.reports_hits = keep_option(options, "on_hit", LUA_TFUNCTION, ACTOR_ON_HIT);
    if (!keep_option(options, "data", LUA_TTABLE, THING_DATA)) {
        lua_newtable(L);
        lua_setiuservalue(L, -2, THING_DATA);
    }
    anchor(L, 1, -1);
    CaromError error;
    finish_thing(call, def.user, carom_actor_create(world, &def, &error), &error);
    return 1;
}

static int actors(lua_State *L) {
    return push_living((Call){L, "world:actors"}, CAROM_ACTOR);
}

void open_actor(lua_State *L) {
    static const luaL_Reg methods[] = {{"actor", new_actor}, {"actors", actors}, {NULL, NULL}};
    define_object_type(L, &ACTOR_TYPE);
    add_world_methods(L, methods);
}
