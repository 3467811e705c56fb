/* Comparisons for qsort and bsearch. Items that tie are identical, so their order cannot matter. */
#pragma once

#include <stdint.h>

static inline int compare_uint64(const void *a, const void *b) {
    uint64_t first = *(const uint64_t *)a, second = *(const uint64_t *)b;
    return (first > second) - (first < second);
}
