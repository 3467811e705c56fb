/* A quicker allocator for a Lua state of our own. Scripts make and drop vectors and hits by the
 * million, and the collector frees them in bursts that overflow malloc's own caches. */
#pragma once

#include <lua.h>

enum { RECYCLED_SIZE_LIMIT = 512 };

/* Zeroed, it is empty. */
typedef struct {
    void *spare[RECYCLED_SIZE_LIMIT / sizeof(void *) + 1]; /* By size. Each points to the next. */
    size_t bytes;
} Recycler;

/* For a state from luaL_newstate. It also makes the collector generational, as the `lua` program
 * does, so that short-lived values are freed while they are still in the processor's cache. */
void recycler_attach(Recycler *recycler, lua_State *L);

/* After the state is closed. */
void recycler_empty(Recycler *recycler);
