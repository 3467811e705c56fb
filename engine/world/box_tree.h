/* An 8-wide tree of boxes that come, go and move: what finds the colliders near a query. Edits
 * patch it in place. Once enough of them have worn it, new entries only wait, and it is rebuilt
 * when it is next used: loading a map builds it once. Zeroed, it is empty. */
#pragma once

#include "base/array.h"
#include "math/box.h"
#include "world/layers.h"

/* Lives in the thing that it stands for, and must stay put while that is in a tree. */
typedef struct {
    Box box;
    Layers layers;
    bool moving;
    uint32_t node, lane;
} BoxEntry;

typedef struct BoxNode BoxNode;

typedef struct {
    ARRAY(BoxNode) nodes;      /* The root first. There is always room to rebuild. */
    ARRAY(BoxEntry *) waiting; /* With room for every entry. */
    size_t count, wear;
    bool is_worn;
} BoxTree;

/* Makes room for so many more insertions. False when memory runs out. */
bool box_tree_reserve(BoxTree *tree, size_t more);

void box_tree_insert(BoxTree *tree, BoxEntry *entry);
void box_tree_remove(BoxTree *tree, BoxEntry *entry);

/* Also takes up a change to `moving`. */
void box_tree_move(BoxTree *tree, BoxEntry *entry, Box box);

/* Rebuilds a worn tree. Call it before threads share the tree. */
void box_tree_refresh(BoxTree *tree);

void box_tree_free(BoxTree *tree);

/* A box that slides along a segment. Embed it first in whatever `visit` needs. */
typedef struct BoxProbe BoxProbe;
struct BoxProbe {
    Vec3 from, to, reach;
    Layers layers[2]; /* Wanted of the entries that stand still, and of those that move. */
    double limit; /* The fraction past which nothing matters. `visit` lowers it; below 0 is done. */
    void (*visit)(BoxProbe *probe, BoxEntry *entry);
};

/* Visits every entry that the probe may touch, roughly nearest first. */
void box_tree_walk(BoxTree *tree, BoxProbe *probe);
