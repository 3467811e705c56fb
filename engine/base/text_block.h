/* Keeping strings in the same block of memory as the struct that points to them. */
#pragma once

#include <string.h>

/* Both accept NULL, which takes no room. */
static inline size_t text_size(const char *text) {
    return text ? strlen(text) + 1 : 0;
}

/* Copies the text to `*room`, which then points past it. */
static inline const char *text_place(char **room, const char *text) {
    if (!text) return NULL;
    size_t size = text_size(text);
    *room += size;
    return memcpy(*room - size, text, size);
}
