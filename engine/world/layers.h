/* Layers say which queries meet a collider. A set of them is a bit mask. */
#pragma once

#include <stdint.h>

#include "base/error.h"

typedef CaromLayers Layers;

enum {
    LAYER_GROUND = CAROM_LAYER_GROUND,
    LAYER_WALL = CAROM_LAYER_WALL,
    LAYER_SHOT = CAROM_LAYER_SHOT,
    LAYER_RENDER = CAROM_LAYER_RENDER,
    BUILT_IN_LAYERS = (1 << 4) - 1,
    LAYER_LIMIT = CAROM_LAYER_LIMIT,
};

/* The names that a world has seen, by bit number. Zeroed, it knows the built-in ones. */
typedef struct {
    char *added[LAYER_LIMIT];
} LayerNames;

/* NULL past the last layer. */
const char *layer_name(const LayerNames *names, int bit);

/* 0 for a name that is no layer yet. */
Layers layer_find(const LayerNames *names, const char *name);

/* Makes the layer if it is new. 0 on failure. */
Layers layer_named(LayerNames *names, const char *name, Error *error);

void layer_names_free(LayerNames *names);
