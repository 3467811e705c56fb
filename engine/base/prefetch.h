/* Asking for memory ahead of its use. An address that is not mapped does no harm, nor does NULL. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { CACHE_LINE = 64 };

/* Adds as integers, since C leaves arithmetic on such pointers undefined. */
static inline const void *address_after(const void *memory, size_t offset) {
    return (const void *)((uintptr_t)memory + offset); /* NOLINT(performance-no-int-to-ptr) */
}

static inline void prefetch(const void *memory, size_t size) {
#pragma GCC unroll 8
    for (size_t offset = 0; offset < size; offset += CACHE_LINE)
        __builtin_prefetch(address_after(memory, offset));
}

/* For memory that is used once, and should not push other things out of the caches. */
static inline void prefetch_stream(const void *memory, size_t size) {
#pragma GCC unroll 8
    for (size_t offset = 0; offset < size; offset += CACHE_LINE)
        __builtin_prefetch(address_after(memory, offset), 0, 0);
}
