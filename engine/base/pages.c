#define _DEFAULT_SOURCE /* NOLINT: madvise needs this reserved name. */
#include "base/pages.h"

#include <stdlib.h>
#include <sys/mman.h>

#include "base/prefetch.h"

enum { HUGE_PAGE = 2 << 20 };

void *allocate_table(size_t size) {
    size_t unit = size >= 2 * HUGE_PAGE ? HUGE_PAGE : CACHE_LINE;
    size = (size + unit - 1) / unit * unit;
    void *table = aligned_alloc(unit, size);
#ifdef MADV_HUGEPAGE
    if (table && unit == HUGE_PAGE) madvise(table, size, MADV_HUGEPAGE);
#endif
    return table;
}
