#include "index/strategies.h"

#include <string.h>

const NamedStrategy STRATEGIES[] = {
    {"brute", &BRUTE_STRATEGY, {NULL}},
    {"quadrants", &QUADRANTS_STRATEGY, {NULL}},
    {"grid", &GRID_STRATEGY, {"cells", NULL}},
    {"octree", &OCTREE_STRATEGY, {"depth", NULL}},
    {"bvh", &BVH_STRATEGY, {NULL}},
    {0},
};

const Strategy *strategy_named(const char *name, Error *error) {
    if (!name) return &BVH_STRATEGY;
    for (const NamedStrategy *named = STRATEGIES; named->name; named++)
        if (!strcmp(name, named->name)) return named->strategy;
    fail(error, "unknown index '%.80s'", name);
    return NULL;
}
