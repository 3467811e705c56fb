#include "world/box_node.h"

/* The probe in floats, grown by more than their rounding. Index 0 is the side of a box that it
 * enters on each axis, and 1 the side that it leaves. */
typedef struct {
    float origin[2][3], inverse[3];
    int entry_side[3];
} Slabs;

static Slabs slabs_of(const BoxProbe *probe) {
    double rounding = 0x1p-20 * (vec3_magnitude(probe->from) + vec3_magnitude(probe->to) +
                                 vec3_magnitude(probe->reach) + 0x1p-30);
    Slabs slabs;
    for (int axis = 0; axis < 3; axis++) {
        double from = probe->from.axis[axis], move = probe->to.axis[axis] - from;
        double reach = copysign(probe->reach.axis[axis] + rounding, move);
        slabs.origin[0][axis] = (float)(from + reach);
        slabs.origin[1][axis] = (float)(from - reach);
        slabs.inverse[axis] = 1 / (float)copysign(greater(fabs(move), 0x1p-60), move);
        slabs.entry_side[axis] = signbit(move) != 0;
    }
    return slabs;
}

/* The fraction at which the probe enters each lane, or infinity. The loop is written so that
 * compilers turn it into vector code. */
static void enter_lanes(const Slabs *slabs, const BoxNode *node, const Layers layers[2],
                        float *restrict entries) {
    const float *near[3], *far[3];
    for (int axis = 0; axis < 3; axis++) {
        near[axis] = node->bounds[slabs->entry_side[axis]][axis];
        far[axis] = node->bounds[!slabs->entry_side[axis]][axis];
    }
    for (int lane = 0; lane < BOX_LANES; lane++) {
        float enters = 0, leaves = 1;
#pragma GCC unroll 3
        for (int axis = 0; axis < 3; axis++) {
            float in = (near[axis][lane] - slabs->origin[0][axis]) * slabs->inverse[axis];
            float out = (far[axis][lane] - slabs->origin[1][axis]) * slabs->inverse[axis];
            enters = in > enters ? in : enters;
            leaves = out < leaves ? out : leaves;
        }
        Layers wanted = (node->layers[0][lane] & layers[0]) | (node->layers[1][lane] & layers[1]);
        entries[lane] = ((enters <= leaves) & (wanted != 0)) ? enters : INFINITY;
    }
}

static int nearest_lane(const float *entries) {
    int nearest = 0;
    for (int lane = 1; lane < BOX_LANES; lane++)
        nearest = entries[lane] < entries[nearest] ? lane : nearest;
    return nearest;
}

static void walk_node(const BoxTree *tree, const BoxNode *node, const Slabs *slabs,
                      BoxProbe *probe) {
    float entries[BOX_LANES];
    enter_lanes(slabs, node, probe->layers, entries);
    for (int lane; entries[lane = nearest_lane(entries)] <= probe->limit;) {
        entries[lane] = INFINITY;
        if (node->entries[lane])
            probe->visit(probe, node->entries[lane]);
        else
            walk_node(tree, &tree->nodes.items[node->children[lane]], slabs, probe);
    }
}

void box_tree_walk(BoxTree *tree, BoxProbe *probe) {
    if (tree->count == 0) return;
    if (tree->is_worn) box_tree_refresh(tree);
    Slabs slabs = slabs_of(probe);
    walk_node(tree, tree->nodes.items, &slabs, probe);
}
