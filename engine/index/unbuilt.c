/* These strategies test every triangle, as brute force does, until their structures are added. */
#include "index/strategy.h"

static void walk(const Index *index, Search *search) {
    BRUTE_STRATEGY.walk(index, search);
}

static size_t cell_count(const Index *index) {
    return BRUTE_STRATEGY.cell_count(index);
}

static bool cell(const Index *index, size_t number, Box *box, TriangleList *triangles) {
    return BRUTE_STRATEGY.cell(index, number, box, triangles);
}

const Strategy QUADRANTS_STRATEGY = {.walk = walk, .cell_count = cell_count, .cell = cell},
               GRID_STRATEGY = {.walk = walk, .cell_count = cell_count, .cell = cell},
               OCTREE_STRATEGY = {.walk = walk, .cell_count = cell_count, .cell = cell},
               BVH_STRATEGY = {.walk = walk, .cell_count = cell_count, .cell = cell};
