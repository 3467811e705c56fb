/* The rules of a kind of projectile. A set of rules never changes: redefining the kind gives it a
 * successor, which the bullets in flight take up at the start of the next tick. */
#pragma once

#include <stddef.h>

#include "world/layers.h"

#define SPEED_LIMIT 1e6

/* The value of a rule that is switched off. */
#define RULE_NONE (-1.0)

/* The rules that a material may replace. */
typedef struct {
    double bounciness, friction, max_bounces, ricochet_deg, rest_speed, sticky;
} ContactRules;

typedef enum { DETECTION_COUNTDOWN, DETECTION_EVERY_TICK, DETECTION_ONCE } Detection;

typedef enum {
    HOOK_SPAWN,
    HOOK_PREDICT,
    HOOK_TICK,
    HOOK_DECAY,
    HOOK_HIT,
    HOOK_BOUNCE,
    HOOK_PIERCE,
    HOOK_REST,
    HOOK_END,
    HOOK_COUNT,
} Hook;

typedef struct Rules Rules;
struct Rules {
    size_t references;
    uint64_t serial; /* For whoever keeps the hooks. */
    Rules *successor;

    double speed, radius, gravity_scale, drag, decay_distance, lifetime, max_distance;
    ContactRules contact;
    double penetration, homing, spread_deg, pellets;
    Layers layers;
    Detection detection;
    unsigned hooks; /* A bit for each Hook that is set. */
    uint32_t color; /* For whoever draws; 0 for none. */
};

typedef enum { RULE_NUMBER, RULE_INTEGER, RULE_BOOLEAN } RuleType;

/* Describes one of the doubles above, for whatever reads, lists or replaces rules. */
typedef struct {
    const char *name;
    size_t offset; /* In Rules. */
    RuleType type;
    double fallback; /* RULE_NONE for a rule that can be switched off. */
    double min, max;
} RuleField;

enum { RULE_FIELD_COUNT = 17 };
extern const RuleField RULE_FIELDS[RULE_FIELD_COUNT];

static inline double *rule_value(Rules *rules, const RuleField *field) {
    return (double *)((char *)rules + field->offset);
}

/* NULL for a rule that is not about contacts. */
double *contact_rule_value(ContactRules *rules, const RuleField *field);

/* `base` with every rule that is not NaN in `replacements` replaced. */
ContactRules contact_rules_replaced(ContactRules base, ContactRules replacements);

/* The defaults, with one reference. */
Rules *rules_new(Error *error);
Rules *rules_retain(Rules *rules);
void rules_release(Rules *rules); /* Accepts NULL. */

static inline bool rules_have_hook(const Rules *rules, Hook hook) {
    return rules->hooks >> hook & 1;
}
