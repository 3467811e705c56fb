#include "lua/support/recycler.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "lua/support/object.h"

#ifdef __has_feature
#if __has_feature(address_sanitizer)
#define __SANITIZE_ADDRESS__ 1 /* NOLINT: GCC's name for it. */
#endif
#endif

/* A sanitizer has to see every block freed. */
#ifdef __SANITIZE_ADDRESS__
enum { SPARE_BYTE_LIMIT = 0 };
#else
enum { SPARE_BYTE_LIMIT = 48 << 20 };
#endif

/* Every block comes from malloc, and is reused only at its exact size. */
static void **spares_of_size(Recycler *recycler, size_t size) {
    bool is_recycled = size > 0 && size <= RECYCLED_SIZE_LIMIT && size % sizeof(void *) == 0;
    return is_recycled ? &recycler->spare[size / sizeof(void *)] : NULL;
}

/* Any block of a table's size may come to hold a table, whose birth is written behind it. */
static size_t room_for(const Recycler *recycler, size_t size) {
    return size == recycler->table_size ? size + sizeof(uint64_t) : size;
}

static void *take(Recycler *recycler, size_t size) {
    size_t room = room_for(recycler, size);
    void **spares = spares_of_size(recycler, size);
    if (!spares || !*spares) return malloc(room);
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

static void *make_table(Recycler *recycler, size_t size) {
    recycler->table_size = size;
    char *table = take(recycler, size);
    if (table) memcpy(table + size, &(uint64_t){next_birth()}, sizeof(uint64_t));
    return table;
}

/* For a new block, Lua passes the type of what it is making as `old_size`. */
static void *allocate(void *recycler, void *block, size_t old_size, size_t size) {
    if (size > 0 && block) return resize(recycler, block, old_size, size);
    if (size > 0) return old_size == LUA_TTABLE ? make_table(recycler, size) : take(recycler, size);
    if (block) give_back(recycler, block, old_size);
    return NULL;
}

void recycler_attach(Recycler *recycler, lua_State *L) {
    lua_pushglobaltable(L);
    recycler->older_tables[0] = lua_topointer(L, -1);
    recycler->older_tables[1] = lua_topointer(L, LUA_REGISTRYINDEX);
    lua_setallocf(L, allocate, recycler);
    lua_newtable(L); /* Tells the size of a table before any other block can have it. */
    lua_pop(L, 2);
    lua_gc(L, LUA_GCGEN, 0, 0);
}

uint64_t table_birth(lua_State *L, int index) {
    void *state;
    if (!lua_istable(L, index) || lua_getallocf(L, &state) != allocate) return 0;
    const Recycler *recycler = state;
    const char *table = lua_topointer(L, index);
    if (table == recycler->older_tables[0] || table == recycler->older_tables[1]) return 0;
    uint64_t birth;
    memcpy(&birth, table + recycler->table_size, sizeof birth);
    return birth;
}

void recycler_empty(Recycler *recycler) {
    for (size_t i = 1; i < COUNT_OF(recycler->spare); i++)
        while (recycler->spare[i]) free(take(recycler, i * sizeof(void *)));
}
