/* These strategies test every triangle, as brute force does, until their structures are added. */
#include "index/strategy.h"

static void walk(const Index *index, Search *search) {
    BRUTE_STRATEGY.walk(index, search);
}

const Strategy QUADRANTS_STRATEGY = {.walk = walk}, GRID_STRATEGY = {.walk = walk},
               OCTREE_STRATEGY = {.walk = walk}, BVH_STRATEGY = {.walk = walk};
