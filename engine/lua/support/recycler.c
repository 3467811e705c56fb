#include "lua/support/recycler.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"

#ifdef __has_feature
#if __has_feature(address_sanitizer)
#define __SANITIZE_ADDRESS__ 1 /* NOLINT: GCC's name for it. */
#endif
#endif

/* A sanitizer has to see every block freed. */
#ifdef __SANITIZE_ADDRESS__
enum { SPARE_BYTE_LIMIT = 0 };
#else
enum { SPARE_BYTE_LIMIT = 8 << 20 };
#endif

/* Every block comes from malloc, and is reused only at its exact size. */
static void **spares_of_size(Recycler *recycler, size_t size) {
    bool is_recycled = size > 0 && size <= RECYCLED_SIZE_LIMIT && size % sizeof(void *) == 0;
    return is_recycled ? &recycler->spare[size / sizeof(void *)] : NULL;
}

static void *take(Recycler *recycler, size_t size) {
    void **spares = spares_of_size(recycler, size);
    if (!spares || !*spares) return malloc(size);
    void *block = *spares;
    *spares = *(void **)block;
    __builtin_prefetch(*spares, 1);
    recycler->bytes -= size;
    return block;
}

static void give_back(Recycler *recycler, void *block, size_t size) {
    void **spares = spares_of_size(recycler, size);
    if (!spares || recycler->bytes + size > SPARE_BYTE_LIMIT) {
        free(block);
        return;
    }
    *(void **)block = *spares;
    *spares = block;
    recycler->bytes += size;
}

/* A small block that grows comes from the spares too. Were it only ever given to them, they would
 * pile up, each holding a piece of the heap in place. */
static void *resize(Recycler *recycler, void *block, size_t old_size, size_t size) {
    if (!spares_of_size(recycler, size)) return realloc(block, size);
    void *resized = take(recycler, size);
    if (!resized) return NULL;
    memcpy(resized, block, size < old_size ? size : old_size);
    give_back(recycler, block, old_size);
    return resized;
}

static void *allocate(void *recycler, void *block, size_t old_size, size_t size) {
    if (size > 0) return block ? resize(recycler, block, old_size, size) : take(recycler, size);
    if (block) give_back(recycler, block, old_size);
    return NULL;
}

void recycler_attach(Recycler *recycler, lua_State *L) {
    lua_setallocf(L, allocate, recycler);
    lua_gc(L, LUA_GCGEN, 0, 0);
}

void recycler_empty(Recycler *recycler) {
    for (size_t i = 1; i < COUNT_OF(recycler->spare); i++)
        while (recycler->spare[i]) free(take(recycler, i * sizeof(void *)));
}
