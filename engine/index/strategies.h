/* The strategies that can be chosen by name, from C and from a script alike. */
#pragma once

#include "index/index.h"

typedef struct {
    const char *name;
    const Strategy *strategy;
    const char *options[2]; /* What a script may set. It ends with NULL. */
} NamedStrategy;

/* From the plainest to the fastest, and then one without a name. */
extern const NamedStrategy STRATEGIES[];

/* A NULL name gives the default. */
const Strategy *strategy_named(const char *name, Error *error);
