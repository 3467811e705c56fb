/* The Lua half of the product, which the build embeds from scripts/carom/. */
#pragma once

#include <stddef.h>

/* How the chunk name of every embedded script begins. */
#define EMBEDDED_CHUNK_PREFIX "=carom/"

typedef struct {
    const char *module, *chunk_name;
    const unsigned char *text;
    size_t size;
} Script;

/* Ends with a zeroed entry. */
extern const Script embedded_scripts[];
