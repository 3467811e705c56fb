/* The walks that work eight lanes wide. They are written once, in the other headers here, which
 * plain.c and avx2.c each compile. */
#pragma once

#include "index/strategy.h"

typedef struct Kernels {
    void (*walk_tree)(const Index *index, Search *search);
    void (*walk_tree_many)(const Index *index, Search *const searches[], int count);
    void (*walk_grid)(const Index *index, Search *search);
} Kernels;

#define KERNEL_TABLE                                                                               \
    { walk_tree, walk_tree_many, walk_grid }

extern const Kernels PLAIN_KERNELS;

/* The best that this processor runs. Building with -DCAROM_PLAIN leaves only the plain ones. */
const Kernels *fastest_kernels(void);
