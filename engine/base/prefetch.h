/* Asking for memory ahead of its use. An address that is not mapped does no harm. */
#pragma once

#include <stddef.h>

enum { CACHE_LINE = 64 };

static inline void prefetch(const void *memory, size_t size) {
#pragma GCC unroll 8
    for (size_t offset = 0; offset < size; offset += CACHE_LINE)
        __builtin_prefetch((const char *)memory + offset);
}

/* For memory that is used once, and should not push other things out of the caches. */
static inline void prefetch_stream(const void *memory, size_t size) {
#pragma GCC unroll 8
    for (size_t offset = 0; offset < size; offset += CACHE_LINE)
        __builtin_prefetch((const char *)memory + offset, 0, 0);
}
