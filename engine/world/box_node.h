/* The inside of a BoxTree, shared by its upkeep and its walk. */
#pragma once

#include "world/box_tree.h"

enum { BOX_LANES = 8, BOX_TREE_MAX_DEPTH = 16 };

/* A lane holds an entry, a child, or nothing. */
struct BoxNode {
    float bounds[2][3][BOX_LANES];         /* Minima, then maxima, rounded outwards. */
    Layers layers[BOX_CLASSES][BOX_LANES]; /* Of what is below. */
    uint32_t children[BOX_LANES];          /* 0, which is the root, for none. */
    BoxEntry *entries[BOX_LANES];
    uint32_t parent, lane_in_parent;
};
