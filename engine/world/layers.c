#include "world/layers.h"

#include <string.h>

#include "base/array.h"

static const char *const BUILT_IN_NAMES[] = {"ground", "wall", "shot", "render"};

const char *layer_name(const LayerNames *names, int bit) {
    if (bit < (int)COUNT_OF(BUILT_IN_NAMES)) return BUILT_IN_NAMES[bit];
    return bit < LAYER_LIMIT ? names->added[bit] : NULL;
}

/* The name's bit, or else the first that has no name. */
static int bit_for(const LayerNames *names, const char *name) {
    int bit = 0;
    while (layer_name(names, bit) && strcmp(layer_name(names, bit), name) != 0) bit++;
    return bit;
}

Layers layer_find(const LayerNames *names, const char *name) {
    int bit = bit_for(names, name);
    return layer_name(names, bit) ? 1U << bit : 0;
}

Layers layer_named(LayerNames *names, const char *name, Error *error) {
    int bit = bit_for(names, name);
    if (bit >= LAYER_LIMIT)
        return fail(error, "no room for layer '%s': a world has at most %d", name, LAYER_LIMIT);
    if (!layer_name(names, bit)) names->added[bit] = strdup(name);
    return layer_name(names, bit) ? 1U << bit : fail_memory(error);
}

void layer_names_free(LayerNames *names) {
    for (int bit = 0; bit < LAYER_LIMIT; bit++) free(names->added[bit]);
}
