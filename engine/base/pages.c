#include "base/pages.h"

#include "base/prefetch.h"
#include "os/machine.h"

enum { HUGE_PAGE = 2 << 20 };

void *allocate_table(size_t size) {
    size_t unit = size >= 2 * HUGE_PAGE ? HUGE_PAGE : CACHE_LINE;
    size = (size + unit - 1) / unit * unit;
    void *table = memory_allocate(unit, size);
    if (table && unit == HUGE_PAGE) memory_prefer_huge_pages(table, size);
    return table;
}
