#include "bullets/rules.h"

#include <string.h>

#include "world/valid.h"

#define RULE(name) #name, offsetof(CaromRules, name), 0
#define MATERIAL_RULE(name) #name, offsetof(CaromRules, name), offsetof(CaromMaterial, name)
#define NUMBER CAROM_RULE_NUMBER

const CaromRuleInfo RULE_INFO[] = {
    {RULE(speed), NUMBER, 100, 0, SPEED_LIMIT, "Launch", "m/s", "How fast it leaves the muzzle"},
    {RULE(radius), NUMBER, 0, 0, 1e4, "Launch", "m", "Its size; 0 is a point"},
    {RULE(spread_deg), NUMBER, 0, 0, 180, "Launch", "deg",
     "Half the angle of the cone that pellets fill evenly"},
    {RULE(pellets), CAROM_RULE_INTEGER, 1, 1, 10000, "Launch", "", "Bullets in one shot"},
    {RULE(inherit_velocity), NUMBER, 0, -10, 10, "Launch", "",
     "The share of its owner's velocity that it starts with"},

    {RULE(gravity_scale), NUMBER, 1, -1e3, 1e3, "Flight", "", "Its share of the world's gravity"},
    {RULE(drag), NUMBER, 0, 0, 100, "Flight", "1/m",
     "It slows by this times the square of its speed through the air"},
    {RULE(ballistic_coefficient), NUMBER, CAROM_NONE, 1e-4, 1e4, "Flight", "lb/in²",
     "As makers print it, for the drag model; higher keeps its speed better"},
    {RULE(decay_distance), NUMBER, 0, 0, 1e12, "Flight", "m",
     "It flies straight this far; gravity, drag and homing begin there"},
    {RULE(thrust), NUMBER, 0, 0, 1e6, "Flight", "m/s²", "It speeds up along its velocity"},
    {RULE(burn_time), NUMBER, CAROM_NONE, 0, 1e9, "Flight", "s", "Thrust ends at this age"},
    {RULE(max_speed), NUMBER, CAROM_NONE, 0, SPEED_LIMIT, "Flight", "m/s",
     "Thrust never takes it past this speed"},
    {RULE(homing), NUMBER, 0, 0, 1e7, "Flight", "m/s²", "How hard it steers towards its target"},

    {MATERIAL_RULE(bounciness), NUMBER, CAROM_NONE, 0, 10, "Contact", "",
     "It bounces, and keeps this share of its speed into the surface"},
    {MATERIAL_RULE(friction), NUMBER, 0, 0, 100, "Contact", "",
     "The share of its speed along the surface that a bounce takes; in a slide, Coulomb's"},
    {MATERIAL_RULE(max_bounces), CAROM_RULE_INTEGER, CAROM_NONE, 0, 1e9, "Contact", "",
     "It bounces only so often"},
    {MATERIAL_RULE(ricochet_deg), NUMBER, 90, 0, 90, "Contact", "deg",
     "It bounces only at or under this angle to the surface"},
    {MATERIAL_RULE(rest_speed), NUMBER, 0.5, 0, SPEED_LIMIT, "Contact", "m/s",
     "A slower rebound becomes a slide, and a slower slide rests"},
    {MATERIAL_RULE(stop_speed), NUMBER, 0, 0, SPEED_LIMIT, "Contact", "m/s",
     "A bounce off ground that leaves it slower than this is its last"},
    {MATERIAL_RULE(sticky), CAROM_RULE_BOOLEAN, 0, 0, 1, "Contact", "", "It stays where it hits"},

    {RULE(penetration), NUMBER, 0, 0, 1e12, "Piercing", "m",
     "A budget that is spent at thickness times hardness"},
    {MATERIAL_RULE(speed_kept), NUMBER, 1, 0, 1, "Piercing", "",
     "The share of its speed that is left after a pierce that costs 1"},
    {MATERIAL_RULE(damage_kept), NUMBER, 1, 0, 1, "Piercing", "",
     "The share of its damage that is left after a pierce that costs 1"},

    {RULE(damage), NUMBER, 0, 0, 1e12, "Damage", "", "What a hit does at the muzzle"},
    {RULE(blast_radius), NUMBER, 0, 0, 1e6, "Damage", "m", "It explodes as it ends, this far"},
    {RULE(blast_damage), NUMBER, 0, 0, 1e12, "Damage", "", "What the blast does at its centre"},
    {RULE(blast_push), NUMBER, 0, 0, SPEED_LIMIT, "Damage", "m/s",
     "How hard the blast knocks an actor at its centre"},

    {RULE(lifetime), NUMBER, 10, 0, 1e9, "Ending", "s", "It ends at this age"},
    {RULE(max_distance), NUMBER, CAROM_NONE, 0, 1e12, "Ending", "m",
     "It ends once it has flown this far"},
    {RULE(proximity), NUMBER, 0, 0, 1e4, "Ending", "m",
     "It ends as it comes this near an actor other than its owner"},
    {0},
};

enum { RULE_COUNT = COUNT_OF(RULE_INFO) - 1 };

_Static_assert(RULE_COUNT * sizeof(double) == offsetof(CaromRules, drag_model),
               "every number in CaromRules needs a row");

static double *number_at(const void *values, size_t offset) {
    return (double *)((char *)values + offset);
}

CaromRules default_rules(void) {
    CaromRules values = {.layers = LAYER_SHOT,
                         .events = 1U << CAROM_EVENT_HIT | 1U << CAROM_EVENT_END};
    for (const CaromRuleInfo *rule = RULE_INFO; rule->name; rule++)
        *number_at(&values, rule->offset) = rule->fallback;
    return values;
}

static bool valid_rule(Error *error, const CaromRuleInfo *rule, double value) {
    if (rule->fallback == CAROM_NONE && value == CAROM_NONE) return true;
    if (!valid_range(error, rule->name, value, rule->min, rule->max)) return false;
    return rule->type == NUMBER || value == floor(value) ||
           fail(error, "'%s' must be a whole number, not %.12g", rule->name, value);
}

bool valid_rules(Error *error, const CaromRules *values) {
    if (!valid_pointer(error, "rules", values)) return false;
    for (const CaromRuleInfo *rule = RULE_INFO; rule->name; rule++)
        if (!valid_rule(error, rule, *number_at(values, rule->offset))) return false;
    return valid_range(error, "detection", values->detection, 0, CAROM_DETECT_EVERY_TICK) &&
           valid_range(error, "drag_model", values->drag_model, 0, CAROM_DRAG_TABLE) &&
           (values->drag_model != CAROM_DRAG_TABLE ||
            valid_table(error, "drag_model", values->drag_table, "Mach number", "drag coefficient",
                        100)) &&
           (values->falloff.count == 0 ||
            valid_table(error, "falloff", values->falloff, "distance", "share", 1000));
}

static uint64_t hash_table(uint64_t hash, CaromTable table) {
    for (size_t i = 0; i < table.count; i++)
        hash = hash_double(hash_double(hash, table.rows[i].x), table.rows[i].y);
    return hash_integer(hash, table.count);
}

static uint64_t hash_drag_model(const CaromRules *values) {
    return hash_table(values->drag_model, values->drag_table);
}

static uint64_t digest_of(const CaromRules *values) {
    uint64_t hash = hash_table(hash_drag_model(values), values->falloff);
    for (const CaromRuleInfo *rule = RULE_INFO; rule->name; rule++)
        hash = hash_double(hash, *number_at(values, rule->offset));
    return hash_integer(hash, values->layers);
}

/* The bits of `differences` that follow those of the numbers. */
enum { OWN_DRAG_MODEL = RULE_COUNT, OWN_FALLOFF, OWN_LAYERS, OWN_DETECTION, OWN_COLOR, OWN_USER };

static uint64_t differences_between(const CaromRules *own, const CaromRules *base) {
    bool differs[OWN_USER + 1] = {
        [OWN_DRAG_MODEL] = hash_drag_model(own) != hash_drag_model(base),
        [OWN_FALLOFF] = hash_table(0, own->falloff) != hash_table(0, base->falloff),
        [OWN_LAYERS] = own->layers != base->layers,
        [OWN_DETECTION] = own->detection != base->detection,
        [OWN_COLOR] = own->color != base->color,
        [OWN_USER] = own->user != base->user || own->events != base->events,
    };
    for (size_t i = 0; i < RULE_COUNT; i++)
        differs[i] = *number_at(own, RULE_INFO[i].offset) != *number_at(base, RULE_INFO[i].offset);
    uint64_t bits = 0;
    for (size_t i = 0; i < COUNT_OF(differs); i++) bits |= (uint64_t)differs[i] << i;
    return bits;
}

static CaromRules with_differences(CaromRules base, const CaromRules *own, uint64_t bits) {
    for (size_t i = 0; i < RULE_COUNT; i++)
        if (bits >> i & 1)
            *number_at(&base, RULE_INFO[i].offset) = *number_at(own, RULE_INFO[i].offset);
    if (bits >> OWN_DRAG_MODEL & 1) base.drag_model = own->drag_model;
    if (bits >> OWN_DRAG_MODEL & 1) base.drag_table = own->drag_table;
    if (bits >> OWN_FALLOFF & 1) base.falloff = own->falloff;
    if (bits >> OWN_LAYERS & 1) base.layers = own->layers;
    if (bits >> OWN_DETECTION & 1) base.detection = own->detection;
    if (bits >> OWN_COLOR & 1) base.color = own->color;
    if (bits >> OWN_USER & 1) base.user = own->user;
    if (bits >> OWN_USER & 1) base.events = own->events;
    return base;
}

static void destroy_rules(void *thing) {
    Rules *rules = thing;
    if (rules->world && !rules->origin) world_release_user(rules->world, 0, rules->values.user);
    release(rules->base);
    release(rules->origin);
    free(rules->drag_curve);
    free(rules->falloff);
    free(rules);
}

static bool copy_tables(Rules *rules) {
    CaromRules *values = &rules->values;
    bool has_table = values->drag_model == CAROM_DRAG_TABLE;
    CaromTable standard = values->drag_model == CAROM_DRAG_G1 ? G1_DRAG : G7_DRAG;
    if (has_table || values->ballistic_coefficient != CAROM_NONE) {
        rules->drag_curve = curve_new(has_table ? values->drag_table : standard, LEAST_MACH_GAP);
        if (!rules->drag_curve) return false;
    }
    values->drag_table = has_table ? (CaromTable){rules->drag_curve->rows, rules->drag_curve->count}
                                   : (CaromTable){0};
    if (values->falloff.count == 0) return true;
    rules->falloff = curve_new(values->falloff, 0);
    values->falloff.rows = rules->falloff ? rules->falloff->rows : NULL;
    return rules->falloff;
}

Rules *rules_new(World *world, const CaromRules *values, Rules *base, Error *error) {
    if (!valid_rules(error, values)) return NULL;
    Rules *rules = malloc(sizeof *rules);
    if (rules) *rules = (Rules){.shared = {1, destroy_rules}, .values = *values};
    if (!rules || !copy_tables(rules)) {
        release(rules);
        fail_memory(error);
        return NULL;
    }
    rules->world = world;
    rules->needs_integration =
        values->drag > 0 || values->ballistic_coefficient != CAROM_NONE || values->thrust > 0;
    rules->digest = digest_of(&rules->values);
    if (!base) return rules;
    rules->base = retain(base);
    rules->projectile = base->projectile;
    rules->differences = differences_between(&rules->values, &base->values);
    return rules;
}

Rules *rules_updated(Rules *rules, Rules *latest) {
    if (!rules->base) return retain(latest);
    CaromRules values = with_differences(latest->values, &rules->values, rules->differences);
    Rules *updated = rules_new(rules->world, &values, latest, NULL);
    if (!updated) return NULL;
    updated->differences = rules->differences;
    updated->origin = retain(rules->origin ? rules->origin : rules);
    return updated;
}

CaromMaterial default_material(void) {
    CaromMaterial values = {.hardness = 1};
    for (const CaromRuleInfo *rule = RULE_INFO; rule->name; rule++)
        if (rule->material_offset) *number_at(&values, rule->material_offset) = NAN;
    return values;
}

static bool valid_material(Error *error, const CaromMaterial *values) {
    for (const CaromRuleInfo *rule = RULE_INFO; rule->name; rule++) {
        double value = rule->material_offset ? *number_at(values, rule->material_offset) : NAN;
        if (!isnan(value) && !valid_rule(error, rule, value)) return false;
    }
    return valid_range(error, "hardness", values->hardness, 0, 1e12);
}

static uint64_t hash_material(const Material *material) {
    uint64_t hash = hash_double(hash_text(0, material->name), material->values.hardness);
    for (const CaromRuleInfo *rule = RULE_INFO; rule->name; rule++) {
        if (!rule->material_offset) continue;
        double value = *number_at(&material->values, rule->material_offset);
        hash = hash_double(hash, isnan(value) ? INFINITY : value);
    }
    return hash;
}

static void destroy_materials(void *thing) {
    Materials *materials = thing;
    for (size_t i = 0; i < materials->sorted.count; i++) free(materials->sorted.items[i].name);
    ARRAY_FREE(&materials->sorted);
    free(materials);
}

/* Where the name is, or else where it belongs. */
static size_t place_of(const Materials *materials, const char *name) {
    size_t low = 0, high = materials->sorted.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (strcmp(materials->sorted.items[middle].name, name) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

const CaromMaterial *materials_find(const Materials *materials, const char *name) {
    if (!materials || !name) return NULL;
    size_t at = place_of(materials, name);
    bool found = at < materials->sorted.count && !strcmp(materials->sorted.items[at].name, name);
    return found ? &materials->sorted.items[at].values : NULL;
}

static bool put_material(Materials *materials, const char *name, const CaromMaterial *values) {
    if (!ARRAY_RESERVE(&materials->sorted, materials->sorted.count + 1)) return false;
    size_t at = place_of(materials, name);
    Material *place = &materials->sorted.items[at];
    if (materials_find(materials, name)) {
        materials->digest -= hash_material(place);
    } else {
        char *copy = strdup(name);
        if (!copy) return false;
        memmove(place + 1, place, (materials->sorted.count++ - at) * sizeof *place);
        place->name = copy;
    }
    place->values = *values;
    materials->digest += hash_material(place);
    return true;
}

/* Makes the table one that nobody else holds. */
static bool own_materials(Materials **materials) {
    const Materials *old = *materials;
    if (old && old->shared.references == 1) return true;
    Materials *copy = calloc(1, sizeof *copy);
    if (copy) copy->shared = (Shared){1, destroy_materials};
    bool copied = copy;
    for (size_t i = 0; old && copied && i < old->sorted.count; i++)
        copied = put_material(copy, old->sorted.items[i].name, &old->sorted.items[i].values);
    release(copied ? *materials : copy);
    if (copied) *materials = copy;
    return copied;
}

bool materials_set(Materials **materials, const char *name, const CaromMaterial *values,
                   Error *error) {
    if (!valid_pointer(error, "name", name) || !valid_pointer(error, "material", values) ||
        !valid_material(error, values))
        return false;
    return (own_materials(materials) && put_material(*materials, name, values)) ||
           fail_memory(error);
}
