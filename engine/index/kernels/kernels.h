/* The walks that work eight lanes wide. They are written once, in the other headers here, which
 * plain.c and avx2.c each compile. */
#pragma once

#include "index/strategy.h"

typedef struct Kernels {
    bool (*raycast)(const Index *index, const Segment *segment, Tally *tally, Hit *hit);
    bool (*sweep)(const Index *index, const Sweep *sweep, Tally *tally, Hit *hit);
    void (*test_ray)(Search *search, uint32_t number, const Triangle *triangle);
    void (*walk_tree)(const Index *index, Search *search);
    void (*walk_grid)(const Index *index, Search *search);
    void (*cast_in_tree)(const Index *index, const Selection *selection, Tally *tally);
    void (*drop_in_tree)(const Index *index, const Selection *selection, Tally *tally);
    size_t (*sift)(const Occupancy *occupancy, const Ends ends[], uint32_t first, uint32_t end,
                   uint32_t kept[]);
    size_t (*drop_on_tiles)(const Index *index, const Selection *selection, uint32_t first,
                            uint32_t end, uint32_t left[], Tally *tally);
} Kernels;

#define KERNEL_TABLE                                                                               \
    {                                                                                              \
        raycast_one, sweep_one, test_ray, walk_tree, walk_grid, cast_in_tree, drop_in_tree, sift,  \
            drop_on_tiles                                                                          \
    }

extern const Kernels PLAIN_KERNELS;

/* The best that this processor runs. Building with -DCAROM_PLAIN leaves only the plain ones. */
const Kernels *fastest_kernels(void);
