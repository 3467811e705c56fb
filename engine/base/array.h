/* Growable arrays. A zeroed one is empty. The macros evaluate `array` more than once. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#define COUNT_OF(fixed) (sizeof(fixed) / sizeof *(fixed))

#define ARRAY(Item)                                                                                \
    struct {                                                                                       \
        Item *items;                                                                               \
        size_t count, capacity;                                                                    \
    }

/* Both are false when memory runs out, and then leave the array as it was. */
#define ARRAY_RESERVE(array, wanted)                                                               \
    ((wanted) <= (array)->capacity ||                                                              \
     array_grow(&(array)->items, &(array)->capacity, (wanted), sizeof *(array)->items))
#define ARRAY_PUSH(array, ...)                                                                     \
    (ARRAY_RESERVE(array, (array)->count + 1) &&                                                   \
     ((array)->items[(array)->count] = (__VA_ARGS__), ++(array)->count))

#define ARRAY_FREE(array)                                                                          \
    (free((array)->items), (array)->items = NULL, (array)->count = (array)->capacity = 0)

bool array_grow(void *items_pointer, size_t *capacity, size_t wanted, size_t item_size);

/* Copies the items of `from`, for which `to` must have room. */
#define ARRAY_ASSIGN(to, from)                                                                     \
    ((to)->count = (from)->count,                                                                  \
     (from)->count ? memcpy((to)->items, (from)->items, (from)->count * sizeof *(from)->items)     \
                   : NULL)
