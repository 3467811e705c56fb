/* Fails each of Carom's allocations in turn, through each job of allocation_jobs.lua. The Makefile
 * has the linker send them here; those of Lua and of the C library go their usual way. */
#include <lauxlib.h>
#include <lualib.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "lua/module.h"
#include "tests/check.h"

enum { BLOCK_LIMIT = 1 << 14 };

static struct {
    pthread_mutex_t lock;
    long until_failure; /* The allocation that takes it to 0 fails. */
    size_t count;
    void *live[BLOCK_LIMIT];
} heap = {.lock = PTHREAD_MUTEX_INITIALIZER};

static bool is_granted(void) {
    pthread_mutex_lock(&heap.lock);
    bool granted = --heap.until_failure != 0;
    pthread_mutex_unlock(&heap.lock);
    return granted;
}

static void *remember(void *block) {
    pthread_mutex_lock(&heap.lock);
    if (heap.count == BLOCK_LIMIT) abort();
    if (block) heap.live[heap.count++] = block;
    pthread_mutex_unlock(&heap.lock);
    return block;
}

static void forget(const void *block) {
    pthread_mutex_lock(&heap.lock);
    for (size_t i = block ? heap.count : 0; i-- > 0;) {
        if (heap.live[i] != block) continue;
        heap.live[i] = heap.live[--heap.count];
        break;
    }
    pthread_mutex_unlock(&heap.lock);
}

/* NOLINTBEGIN(bugprone-reserved-identifier,bugprone-macro-parentheses): the linker's names. */
#define WRAP(name, parameters, arguments)                                                          \
    void *__real_##name parameters;                                                                \
    void *__wrap_##name parameters {                                                               \
        return is_granted() ? remember(__real_##name arguments) : NULL;                            \
    }

WRAP(malloc, (size_t size), (size))
WRAP(calloc, (size_t count, size_t size), (count, size))
WRAP(aligned_alloc, (size_t alignment, size_t size), (alignment, size))
WRAP(strdup, (const char *text), (text))
WRAP(strndup, (const char *text, size_t length), (text, length))

void *__real_realloc(void *block, size_t size);
void *__wrap_realloc(void *block, size_t size) {
    if (!is_granted()) return NULL;
    forget(block);
    return remember(__real_realloc(block, size));
}

void __real_free(void *block);
void __wrap_free(void *block) {
    forget(block);
    __real_free(block);
}
/* NOLINTEND(bugprone-reserved-identifier,bugprone-macro-parentheses) */

static lua_State *L;
static const char *job;

/* Leaves the job's result or its error on the stack. */
static bool run_job(void) {
    lua_getfield(L, 1, job);
    bool finished = lua_pcall(L, 0, 1, 0) == LUA_OK;
    for (int pass = 0; pass < 2; pass++) lua_gc(L, LUA_GCCOLLECT);
    return finished;
}

/* A run that lacks memory must say so, or else give the answer of one that does not. */
static void fail_each_allocation(void) {
    heap.until_failure = 0;
    if (!CHECK(run_job())) puts(lua_tostring(L, -1));
    long allocations = -heap.until_failure;
    size_t blocks = heap.count;
    CHECK(allocations > 0);
    for (long number = 1; number <= allocations; number++) {
        heap.until_failure = number;
        bool finished = run_job();
        heap.until_failure = 0;
        const char *said = luaL_tolstring(L, -1, NULL);
        if (!CHECK(finished ? lua_rawequal(L, 2, 3) : strstr(said, "memory") != NULL) ||
            !CHECK(heap.count == blocks)) {
            printf("allocation %ld of %ld: %s\n", number, allocations, said);
            break;
        }
        lua_settop(L, 2);
    }
    lua_settop(L, 1);
}

int main(void) {
    static const char *const JOBS[] = {"loading", "indexing", "merging", "firing",
                                       "saving",  "walking",  "checking"};
    L = luaL_newstate();
    luaL_openlibs(L);
    preload_carom(L);
    if (luaL_dofile(L, "engine/tests/allocation_jobs.lua")) {
        puts(lua_tostring(L, -1));
        return 1;
    }
    for (size_t i = 0; i < sizeof JOBS / sizeof *JOBS; i++) {
        job = JOBS[i];
        run_test(fail_each_allocation, job);
    }
    lua_close(L);
    return report();
}
