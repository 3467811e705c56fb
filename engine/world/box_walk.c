#include <string.h>

#include "math/float4.h"
#include "world/box_node.h"

/* The probe in floats, grown by more than their rounding. Index 0 is the side of a box that it
 * enters on each axis, and 1 the side that it leaves. */
typedef struct {
    Float4 origins[2], inverse;
    Int4 entry_sides;
    Layers layers[BOX_CLASSES];
} BoxSlabs;

static Float4 rounded(const Vec3 *v) {
    return float4_scaled(v, &(Vec3){{0, 0, 0}}, 1);
}

static BoxSlabs slabs_of(const BoxProbe *probe, bool skips_grouped) {
    Float4 from = rounded(&probe->from), move = float4_scaled(&probe->to, &probe->from, 1),
           reach = rounded(&probe->reach);
    float rounding =
        0x1p-19F * (float4_sum(float4_abs(from) + float4_abs(move) + reach) + 0x1p-30F);
    reach = float4_with_sign(reach + rounding, move);
    move = float4_with_sign(float4_max(float4_abs(move), float4_splat(0x1p-60F)), move);
    return (BoxSlabs){{from + reach, from - reach},
                      1 / move,
                      -((Int4)move >> 31),
                      {probe->layers[0], probe->layers[1], skips_grouped ? 0 : probe->layers[0]}};
}

static Float4 four_at(const void *lanes) {
    Float4 four;
    memcpy(&four, lanes, sizeof four);
    return four;
}

/* Returns a bit for each of four lanes that is entered within the limit, and tells when. */
static inline unsigned enter_lanes(const BoxSlabs *slabs, const BoxNode *node, int first,
                                   float limit, float *enters) {
    Float4 enter = float4_splat(0), leave = float4_splat(limit);
    Int4 wanted = {0};
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        int side = slabs->entry_sides[axis];
        Float4 near = four_at(&node->bounds[side][axis][first]),
               far = four_at(&node->bounds[1 - side][axis][first]);
        enter = float4_max((near - slabs->origins[0][axis]) * slabs->inverse[axis], enter);
        leave = float4_min((far - slabs->origins[1][axis]) * slabs->inverse[axis], leave);
    }
#pragma GCC unroll 3
    for (int i = 0; i < BOX_CLASSES; i++)
        wanted |= (Int4)four_at(&node->layers[i][first]) & (int32_t)slabs->layers[i];
    memcpy(enters + first, &enter, sizeof enter);
    return int4_bits((enter <= leave) & (wanted != 0)) << first;
}

static int nearest_lane(const float *enters, unsigned lanes) {
    int nearest = __builtin_ctz(lanes);
    while (lanes &= lanes - 1)
        nearest = enters[__builtin_ctz(lanes)] < enters[nearest] ? __builtin_ctz(lanes) : nearest;
    return nearest;
}

static void walk_node(const BoxTree *tree, const BoxNode *node, const BoxSlabs *slabs,
                      BoxProbe *probe) {
    float enters[BOX_LANES], limit = (float)lesser(probe->limit, 1);
    unsigned lanes =
        enter_lanes(slabs, node, 0, limit, enters) | enter_lanes(slabs, node, 4, limit, enters);
    while (lanes) {
        int lane = nearest_lane(enters, lanes);
        if (enters[lane] > probe->limit) return;
        lanes ^= 1U << lane;
        if (node->entries[lane])
            probe->visit(probe, node->entries[lane]);
        else
            walk_node(tree, &tree->nodes.items[node->children[lane]], slabs, probe);
    }
}

void box_tree_walk_some(BoxTree *tree, BoxProbe *probe, bool skips_grouped) {
    if (tree->is_worn) box_tree_refresh(tree);
    if (!box_tree_may_hold(tree, probe->layers[0], probe->layers[1], skips_grouped)) return;
    BoxSlabs slabs = slabs_of(probe, skips_grouped);
    walk_node(tree, tree->nodes.items, &slabs, probe);
}
