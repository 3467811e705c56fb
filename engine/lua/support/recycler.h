/* A quicker allocator for a Lua state of our own. Scripts make and drop vectors and hits by the
 * million, and the collector frees them in bursts that overflow malloc's own caches. It also
 * notes the order in which tables are made, which Lua does not keep. */
#pragma once

#include <lua.h>
#include <stdint.h>

enum { RECYCLED_SIZE_LIMIT = 512 };

/* Zeroed, it is empty. */
typedef struct {
    void *spare[RECYCLED_SIZE_LIMIT / sizeof(void *) + 1]; /* By size. Each points to the next. */
    size_t bytes;
    size_t table_size;
    const void *older_tables[2]; /* The two that a state begins with, and keeps to its end. */
} Recycler;

/* For a state fresh from luaL_newstate. It also makes the collector generational, as the `lua`
 * program does, so that short-lived values are freed while they are still in the processor's cache.
 */
void recycler_attach(Recycler *recycler, lua_State *L);

/* See next_birth. 0 if the value is no table, or the state has another allocator. */
uint64_t table_birth(lua_State *L, int index);

/* After the state is closed. */
void recycler_empty(Recycler *recycler);
