/* The rules that bullets follow, the projectiles that name them, and the materials that replace
 * some of them.
 *
 * A set of rules never changes. Changing a projectile gives it a new set, which its bullets in
 * flight take up at the start of the next tick. */
#pragma once

#include "ballistics/curve.h"
#include "world/world.h"

typedef struct Rules Rules;
struct Rules {
    Shared shared;
    CaromRules values;      /* Its tables point into the curves. */
    Curve *drag_curve;      /* NULL without a ballistic coefficient or a table of its own. */
    Curve *falloff;         /* May be NULL. */
    bool needs_integration; /* Something besides gravity acts on its flight. */
    uint64_t digest;

    World *world;
    CaromProjectileId projectile; /* May be 0. */
    /* The rules of one shot remember those of the projectile that they were made from, and in
     * which places they differ from them. */
    Rules *base;
    uint64_t differences;
    Rules *origin; /* If the library made these from others, those, whose user's pointer it has. */
};

typedef struct {
    CaromProjectileId id;
    Rules *rules;
} Projectile;

typedef ARRAY(Projectile) Projectiles;

/* Ends in a row with no name. */
extern const CaromRuleInfo RULE_INFO[];

CaromRules default_rules(void);
bool valid_rules(Error *error, const CaromRules *values);

/* With one reference. `base` is NULL, or the projectile's rules that these replace for one shot. */
Rules *rules_new(World *world, const CaromRules *values, Rules *base, Error *error);

/* NULL if there is no such projectile. */
static inline Rules *projectile_rules(const Projectiles *projectiles, CaromProjectileId id) {
    const Projectile *found =
        id_slot(id) < projectiles->count ? &projectiles->items[id_slot(id)] : NULL;
    return found && found->id == id ? found->rules : NULL;
}

/* The projectile's rules if they have changed since these were made, and otherwise NULL. */
static inline Rules *newer_rules(const Projectiles *projectiles, const Rules *rules) {
    Rules *latest = projectile_rules(projectiles, rules->projectile);
    return latest == rules || latest == rules->base ? NULL : latest;
}

/* What `rules` become now that the projectile has `latest`, with a reference. NULL when memory
 * runs out. */
Rules *rules_updated(Rules *rules, Rules *latest);

static inline bool rules_report(const Rules *rules, CaromEventKind kind) {
    return rules->values.events >> kind & 1;
}

typedef struct {
    char *name;
    CaromMaterial values;
} Material;

/* A world's materials. Snapshots share the table, so it is copied before a change. */
typedef struct {
    Shared shared;
    ARRAY(Material) sorted; /* By name. */
    uint64_t digest;
} Materials;

CaromMaterial default_material(void);

/* `*materials` may be NULL, which stands for none. */
bool materials_set(Materials **materials, const char *name, const CaromMaterial *values,
                   Error *error);

/* NULL for a name that is NULL or was never set. */
const CaromMaterial *materials_find(const Materials *materials, const char *name);

/* The rule in force on a material, which may be NULL. */
#define RULE_ON(material, rules, name)                                                             \
    ((material) && !isnan((material)->name) ? (material)->name : (rules)->values.name)
