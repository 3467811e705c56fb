#include <string.h>

#include "math/float4.h"
#include "world/box_node.h"

/* The probe in floats, grown by more than their rounding, and spread over four lanes. */
typedef struct {
    struct {
        Float4 front, back, inverse; /* Where its two sides start, and one over its move. */
        size_t entry_side;           /* 0 if it enters boxes at their minima, or else 1. */
    } axes[3];
    Int4 layers[BOX_CLASSES];
} BoxSlabs;

static Float4 rounded(const Vec3 *v) {
    return float4_scaled(v, &(Vec3){{0, 0, 0}}, 1);
}

static void aim_slabs(BoxSlabs *slabs, const BoxProbe *probe, bool skips_grouped) {
    Float4 from = rounded(&probe->from), move = float4_scaled(&probe->to, &probe->from, 1),
           reach = rounded(&probe->reach);
    float rounding =
        0x1p-19F * (float4_sum(float4_abs(from) + float4_abs(move) + reach) + 0x1p-30F);
    reach = float4_with_sign(reach + rounding, move);
    move = float4_with_sign(float4_max(float4_abs(move), float4_splat(0x1p-60F)), move);
    Float4 front = from + reach, back = from - reach, inverse = 1 / move;
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        slabs->axes[axis].front = float4_splat(front[axis]);
        slabs->axes[axis].back = float4_splat(back[axis]);
        slabs->axes[axis].inverse = float4_splat(inverse[axis]);
        slabs->axes[axis].entry_side = int4_bits((Int4)move) >> axis & 1;
    }
    slabs->layers[BOX_STILL] = (Int4){0} + (int32_t)probe->layers[0];
    slabs->layers[BOX_MOVING] = (Int4){0} + (int32_t)probe->layers[1];
    slabs->layers[BOX_GROUPED] = skips_grouped ? (Int4){0} : slabs->layers[BOX_STILL];
}

static Float4 four_at(const void *lanes) {
    Float4 four;
    memcpy(&four, lanes, sizeof four);
    return four;
}

/* Returns a bit for each of four lanes that is entered within the limit, and tells when. */
static inline unsigned enter_lanes(const BoxSlabs *slabs, const BoxNode *node, int first,
                                   float limit, float *enters) {
    Int4 wanted = {0};
#pragma GCC unroll 3
    for (int i = 0; i < BOX_CLASSES; i++)
        wanted |= (Int4)four_at(&node->layers[i][first]) & slabs->layers[i];
    Float4 enter = float4_splat(0), leave = float4_splat(limit);
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        size_t side = slabs->axes[axis].entry_side;
        Float4 to_entry = four_at(&node->bounds[side][axis][first]) - slabs->axes[axis].front;
        Float4 to_exit = four_at(&node->bounds[side ^ 1][axis][first]) - slabs->axes[axis].back;
        enter = float4_max(to_entry * slabs->axes[axis].inverse, enter);
        leave = float4_min(to_exit * slabs->axes[axis].inverse, leave);
    }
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
    BoxSlabs slabs;
    aim_slabs(&slabs, probe, skips_grouped);
    walk_node(tree, tree->nodes.items, &slabs, probe);
}
