#include "world/material.h"

#include <string.h>

/* Where the name is, or else where it belongs. */
static size_t place_of(const Materials *materials, const char *name) {
    size_t low = 0, high = materials->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (strcmp(materials->items[middle].name, name) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

const Material *materials_find(const Materials *materials, const char *name) {
    size_t at = name ? place_of(materials, name) : materials->count;
    bool found = name && at < materials->count && !strcmp(materials->items[at].name, name);
    return found ? &materials->items[at] : NULL;
}

bool materials_set(Materials *materials, const Material *material, Error *error) {
    if (!ARRAY_RESERVE(materials, materials->count + 1)) return fail_memory(error);
    Material copy = *material;
    copy.name = strdup(material->name);
    if (!copy.name) return fail_memory(error);

    size_t at = place_of(materials, copy.name);
    Material *place = &materials->items[at];
    if (materials_find(materials, copy.name))
        free(place->name);
    else
        memmove(place + 1, place, (materials->count++ - at) * sizeof *place);
    *place = copy;
    return true;
}

void materials_free(Materials *materials) {
    for (size_t i = 0; i < materials->count; i++) free(materials->items[i].name);
    ARRAY_FREE(materials);
}
