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
    Layers grouped; /* Those of its layers on which a BodyGroup answers for it. It stands still. */
    uint32_t node, lane;
} BoxEntry;

typedef struct BoxNode BoxNode;

/* A probe can ask for each of these apart. */
enum { BOX_STILL, BOX_MOVING, BOX_GROUPED, BOX_CLASSES };

typedef struct {
    ARRAY(BoxNode) nodes;       /* The root first. There is always room to rebuild. */
    ARRAY(BoxEntry *) waiting;  /* With room for every entry. */
    Layers layers[BOX_CLASSES]; /* Of all its entries, unless it is worn. */
    Box bounds;                 /* The same. */
    size_t count, wear;
    bool is_worn;
} BoxTree;

/* Makes room for so many more insertions. False when memory runs out. */
bool box_tree_reserve(BoxTree *tree, size_t more);

void box_tree_insert(BoxTree *tree, BoxEntry *entry);
void box_tree_remove(BoxTree *tree, BoxEntry *entry);

/* Also takes up a change to `moving`. */
void box_tree_move(BoxTree *tree, BoxEntry *entry, Box box);

/* This never wears the tree, so it may be called during a walk. */
void box_tree_set_grouped(BoxTree *tree, BoxEntry *entry, Layers grouped);

/* Rebuilds a worn tree. Call it before threads share the tree. */
void box_tree_refresh(BoxTree *tree);

/* Holds every entry. Refreshes the tree. */
static inline Box box_tree_bounds(BoxTree *tree) {
    if (tree->is_worn) box_tree_refresh(tree);
    return tree->count ? tree->bounds : box_empty();
}

void box_tree_free(BoxTree *tree);

/* A box that slides along a segment. Embed it first in whatever `visit` needs. */
typedef struct BoxProbe BoxProbe;
struct BoxProbe {
    Vec3 from, to, reach;
    Layers layers[2]; /* Wanted of the entries that stand still, and of those that move. */
    double limit; /* The fraction past which nothing matters. `visit` lowers it; below 0 is done. */
    void (*visit)(BoxProbe *probe, BoxEntry *entry);
};

/* Whether the tree may hold an entry on these layers, of those that stand still and those that
 * move. */
static inline bool box_tree_may_hold(const BoxTree *tree, Layers still, Layers moving,
                                     bool skips_grouped) {
    Layers standing = tree->layers[BOX_STILL] | (skips_grouped ? 0 : tree->layers[BOX_GROUPED]);
    return (standing & still) | (tree->layers[BOX_MOVING] & moving) | tree->is_worn;
}

/* Visits every entry that the probe may touch, roughly nearest first. */
void box_tree_walk_some(BoxTree *tree, BoxProbe *probe, bool skips_grouped);

static inline void box_tree_walk(BoxTree *tree, BoxProbe *probe) {
    box_tree_walk_some(tree, probe, false);
}
