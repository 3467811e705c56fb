#include "base/array.h"

#include <stdint.h>
#include <string.h>

bool array_grow(void *items_pointer, size_t *capacity, size_t wanted, size_t item_size) {
    size_t grown = *capacity + *capacity / 2 + 4;
    if (grown < wanted) grown = wanted;
    if (grown > SIZE_MAX / item_size) return false;

    /* Copied as bytes because the caller's pointer has its own item type. */
    void *items;
    memcpy(&items, items_pointer, sizeof items);
    items = realloc(items, grown * item_size);
    if (!items) return false;
    memcpy(items_pointer, &items, sizeof items);
    *capacity = grown;
    return true;
}
