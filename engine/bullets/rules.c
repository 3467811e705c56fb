#include "bullets/rules.h"

#include <math.h>
#include <stdlib.h>

#define FLIGHT(name) #name, offsetof(Rules, name)
#define CONTACT(name) #name, offsetof(Rules, contact.name)

const RuleField RULE_FIELDS[RULE_FIELD_COUNT] = {
    {FLIGHT(speed), RULE_NUMBER, 100, 0, SPEED_LIMIT},
    {FLIGHT(radius), RULE_NUMBER, 0, 0, 1e4},
    {FLIGHT(gravity_scale), RULE_NUMBER, 1, -1e3, 1e3},
    {FLIGHT(drag), RULE_NUMBER, 0, 0, 100},
    {FLIGHT(decay_distance), RULE_NUMBER, 0, 0, 1e12},
    {FLIGHT(lifetime), RULE_NUMBER, 10, 0, 1e9},
    {FLIGHT(max_distance), RULE_NUMBER, RULE_NONE, 0, 1e12},
    {CONTACT(bounciness), RULE_NUMBER, RULE_NONE, 0, 10},
    {CONTACT(friction), RULE_NUMBER, 0, 0, 100},
    {CONTACT(max_bounces), RULE_INTEGER, RULE_NONE, 0, 1e9},
    {CONTACT(ricochet_deg), RULE_NUMBER, 90, 0, 90},
    {CONTACT(rest_speed), RULE_NUMBER, 0.5, 0, SPEED_LIMIT},
    {CONTACT(sticky), RULE_BOOLEAN, 0, 0, 1},
    {FLIGHT(penetration), RULE_NUMBER, 0, 0, 1e12},
    {FLIGHT(homing), RULE_NUMBER, 0, 0, 1e7},
    {FLIGHT(spread_deg), RULE_NUMBER, 0, 0, 180},
    {FLIGHT(pellets), RULE_INTEGER, 1, 1, 10000},
};

double *contact_rule_value(ContactRules *rules, const RuleField *field) {
    size_t offset = field->offset - offsetof(Rules, contact);
    return offset < sizeof *rules ? (double *)((char *)rules + offset) : NULL;
}

ContactRules contact_rules_replaced(ContactRules base, ContactRules replacements) {
    for (int i = 0; i < RULE_FIELD_COUNT; i++) {
        const double *replacement = contact_rule_value(&replacements, &RULE_FIELDS[i]);
        if (replacement && !isnan(*replacement))
            *contact_rule_value(&base, &RULE_FIELDS[i]) = *replacement;
    }
    return base;
}

Rules *rules_new(Error *error) {
    Rules *rules = malloc(sizeof *rules);
    if (!rules) {
        fail_memory(error);
        return NULL;
    }
    *rules = (Rules){.references = 1, .layers = LAYER_SHOT, .detection = DETECTION_COUNTDOWN};
    for (int i = 0; i < RULE_FIELD_COUNT; i++)
        *rule_value(rules, &RULE_FIELDS[i]) = RULE_FIELDS[i].fallback;
    return rules;
}

Rules *rules_retain(Rules *rules) {
    rules->references++;
    return rules;
}

void rules_release(Rules *rules) {
    while (rules && --rules->references == 0) {
        Rules *successor = rules->successor;
        free(rules);
        rules = successor;
    }
}
