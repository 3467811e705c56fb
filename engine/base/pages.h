#pragma once

#include <stddef.h>

/* Like malloc, for a table that is read at random. It asks to be aligned to a cache line, and a
 * large one asks for huge pages, which spare both page faults and misses of the TLB. */
void *allocate_table(size_t size);
