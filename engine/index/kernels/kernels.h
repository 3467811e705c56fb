/* The walks that work eight lanes wide. They are written once, in the other headers here, which
 * plain.c and vector.c each compile. */
#pragma once

#include "index/strategy.h"

typedef struct Kernels {
    void (*walk_tree)(const Index *index, Search *search);
    void (*walk_grid)(const Index *index, Search *search);
    bool (*cast_in_tree)(const Index *index, const Segment *segment, Tally *tally, Hit *hit);
    bool (*drop_in_tree)(const Index *index, const Plumb *plumb, Tally *tally, Hit *hit);
    void (*answer_in_tree)(const Index *index, const Selection *selection, Tally *tally);

    /* Each of these writes the slots that it leaves to the strategy, and returns how many. */
    size_t (*sift)(const Occupancy *occupancy, const BatchPart *part, uint32_t left[]);
    size_t (*drop_on_tiles)(const Index *index, const BatchPart *part, uint32_t left[],
                            Tally *tally);
} Kernels;

#define KERNEL_TABLE                                                                               \
    { walk_tree, walk_grid, cast_in_tree, drop_in_tree, answer_in_tree, sift, drop_on_tiles }

extern const Kernels PLAIN_KERNELS;

/* The best that this processor runs. Building with -DCAROM_PLAIN leaves only the plain ones. */
const Kernels *fastest_kernels(void);
