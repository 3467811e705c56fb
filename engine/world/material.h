/* What a world knows about the material names on its bodies. */
#pragma once

#include "base/array.h"
#include "bullets/rules.h"

typedef struct {
    char *name;
    double hardness;
    ContactRules contact; /* NaN wherever the projectile's own rule stands. */
    uint32_t color;       /* For whoever draws; 0 for none. */
} Material;

typedef ARRAY(Material) Materials; /* In order of name. */

/* Copies the material, and replaces any of the same name. */
bool materials_set(Materials *materials, const Material *material, Error *error);

/* NULL for a name that is NULL or was never set. */
const Material *materials_find(const Materials *materials, const char *name);

void materials_free(Materials *materials);
