/* The head of anything that is counted by reference and freed by whoever lets go last. */
#pragma once

#include <stddef.h>

#include "base/assert.h"

typedef struct Shared Shared;
struct Shared {
    size_t references;
    void (*destroy)(void *thing);
};

/* Both take any struct that begins with a Shared, or NULL. */
static inline void *retain(void *thing) {
    if (thing) ((Shared *)thing)->references++;
    return thing;
}

static inline void release(void *thing) {
    Shared *shared = thing;
    ASSERT(!shared || shared->references > 0);
    if (shared && --shared->references == 0) shared->destroy(thing);
}
