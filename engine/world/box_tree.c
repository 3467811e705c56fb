#include "world/box_node.h"

/* What one lane covers. */
typedef struct {
    Box box;
    Layers layers[BOX_CLASSES];
} Cover;

static bool is_free(const BoxNode *node, int lane) {
    return !node->entries[lane] && !node->children[lane];
}

static Box lane_box(const BoxNode *node, int lane) {
    Box box;
    for (int axis = 0; axis < 3; axis++) {
        box.min.axis[axis] = node->bounds[0][axis][lane];
        box.max.axis[axis] = node->bounds[1][axis][lane];
    }
    return box;
}

static void set_cover(BoxNode *node, int lane, Cover cover) {
    for (int axis = 0; axis < 3; axis++) {
        node->bounds[0][axis][lane] = (float)cover.box.min.axis[axis];
        node->bounds[1][axis][lane] = (float)cover.box.max.axis[axis];
    }
    for (int i = 0; i < BOX_CLASSES; i++) node->layers[i][lane] = cover.layers[i];
}

static Cover node_cover(const BoxNode *node) {
    Cover cover = {.box = box_empty()};
    for (int lane = 0; lane < BOX_LANES; lane++) {
        cover.box = box_union(cover.box, lane_box(node, lane));
        for (int i = 0; i < BOX_CLASSES; i++) cover.layers[i] |= node->layers[i][lane];
    }
    return cover;
}

/* Padded by more than the rounding to floats takes away. */
static Cover entry_cover(const BoxEntry *entry) {
    if (!entry || box_is_empty(entry->box)) return (Cover){.box = box_empty()};
    Vec3 padding = vec3_splat(0x1p-22 * box_magnitude(entry->box) + 0x1p-100);
    Cover cover = {.box = box_padded(entry->box, padding)};
    cover.layers[entry->moving] = entry->layers & ~entry->grouped;
    cover.layers[BOX_GROUPED] = entry->grouped;
    return cover;
}

/* `entry` may be NULL, to empty the lane. */
static void set_entry(BoxTree *tree, uint32_t node, int lane, BoxEntry *entry) {
    tree->nodes.items[node].entries[lane] = entry;
    set_cover(&tree->nodes.items[node], lane, entry_cover(entry));
    if (!entry) return;
    entry->node = node;
    entry->lane = lane;
}

static uint32_t add_node(BoxTree *tree, uint32_t parent, int lane_in_parent) {
    uint32_t node = tree->nodes.count++;
    tree->nodes.items[node] = (BoxNode){.parent = parent, .lane_in_parent = lane_in_parent};
    for (int lane = 0; lane < BOX_LANES; lane++) set_entry(tree, node, lane, NULL);
    if (node == 0) return node;
    tree->nodes.items[parent].entries[lane_in_parent] = NULL;
    tree->nodes.items[parent].children[lane_in_parent] = node;
    return node;
}

static uint32_t refit_parent(BoxTree *tree, uint32_t child) {
    const BoxNode *node = &tree->nodes.items[child];
    set_cover(&tree->nodes.items[node->parent], (int)node->lane_in_parent, node_cover(node));
    return node->parent;
}

/* Refits all above the node, and returns its depth. */
static int refit_upwards(BoxTree *tree, uint32_t node) {
    int depth = 1;
    for (; node != 0; depth++) node = refit_parent(tree, node);
    Cover whole = node_cover(tree->nodes.items);
    tree->bounds = whole.box;
    for (int i = 0; i < BOX_CLASSES; i++) tree->layers[i] = whole.layers[i];
    return depth;
}

typedef struct {
    BoxEntry **items;
    size_t count;
} EntrySpan;

static double center_on(const BoxEntry *entry, int axis) {
    return box_is_empty(entry->box) ? 0 : entry->box.min.axis[axis] + entry->box.max.axis[axis];
}

static int widest_axis(EntrySpan group) {
    Box centers = box_empty();
    for (size_t i = 0; i < group.count; i++) {
        const BoxEntry *entry = group.items[i];
        Vec3 center = vec3(center_on(entry, 0), center_on(entry, 1), center_on(entry, 2));
        centers = box_including(centers, center);
    }
    Vec3 size = box_size(centers);
    return size.x >= greater(size.y, size.z) ? 0 : size.y >= size.z ? 1 : 2;
}

/* Hoare's selection: the `wanted` entries that lie lowest on the widest axis come first. */
static void partition(EntrySpan group, ptrdiff_t wanted) {
    int axis = widest_axis(group);
    for (ptrdiff_t low = 0, high = (ptrdiff_t)group.count - 1; low < high;) {
        double pivot = center_on(group.items[(low + high) / 2], axis);
        ptrdiff_t i = low, j = high;
        while (i <= j) {
            while (center_on(group.items[i], axis) < pivot) i++;
            while (center_on(group.items[j], axis) > pivot) j--;
            if (i > j) break;
            BoxEntry *swapped = group.items[i];
            group.items[i++] = group.items[j];
            group.items[j--] = swapped;
        }
        if (j < wanted) low = i;
        if (wanted < i) high = j;
    }
}

static void build_node(BoxTree *tree, uint32_t node, EntrySpan group);

/* Deals the group out over the lanes from `lane` on, `share` entries to each. */
static void build_lanes(BoxTree *tree, uint32_t node, int lane, EntrySpan group, size_t share) {
    if (group.count == 1) {
        set_entry(tree, node, lane, group.items[0]);
    } else if (group.count <= share) {
        uint32_t child = add_node(tree, node, lane);
        build_node(tree, child, group);
        refit_parent(tree, child);
    } else {
        size_t lanes = (group.count + share - 1) / share / 2, first = lanes * share;
        partition(group, (ptrdiff_t)first);
        build_lanes(tree, node, lane, (EntrySpan){group.items, first}, share);
        build_lanes(tree, node, lane + (int)lanes,
                    (EntrySpan){group.items + first, group.count - first}, share);
    }
}

/* Shares are whole leaf nodes, so that those come out full. */
static void build_node(BoxTree *tree, uint32_t node, EntrySpan group) {
    size_t leaves = (group.count + BOX_LANES - 1) / BOX_LANES;
    size_t share = leaves <= 1 ? 1 : (leaves + BOX_LANES - 1) / BOX_LANES * BOX_LANES;
    if (group.count > 0) build_lanes(tree, node, 0, group, share);
}

void box_tree_refresh(BoxTree *tree) {
    if (!tree->is_worn) return;
    EntrySpan all = {tree->waiting.items, tree->waiting.count};
    for (size_t node = 0; node < tree->nodes.count; node++)
        for (int lane = 0; lane < BOX_LANES; lane++)
            if (tree->nodes.items[node].entries[lane])
                all.items[all.count++] = tree->nodes.items[node].entries[lane];
    tree->nodes.count = tree->waiting.count = tree->wear = 0;
    tree->is_worn = false;
    build_node(tree, add_node(tree, 0, 0), all);
    refit_upwards(tree, 0);
}

/* A rebuild falls due after four moves an entry, or once an eighth of the entries have changed. */
enum { WEAR_OF_MOVE = 1, WEAR_OF_INSERT_OR_REMOVE = 32 };

static void finish_edit(BoxTree *tree, uint32_t node, size_t wear) {
    int depth = refit_upwards(tree, node);
    tree->wear += wear;
    tree->is_worn |= tree->wear > 4 * tree->count || depth >= BOX_TREE_MAX_DEPTH;
}

/* The lane whose area the box would grow least. A free one costs the box's own area. */
static int cheapest_lane(const BoxNode *node, Box box) {
    int cheapest = 0;
    double least = INFINITY;
    for (int lane = 0; lane < BOX_LANES; lane++) {
        Box held = lane_box(node, lane);
        double cost = box_half_area(box_union(held, box));
        if (node->children[lane] && !box_is_empty(held)) cost -= box_half_area(held);
        if (cost < least || (cost == least && is_free(node, lane))) {
            least = cost;
            cheapest = lane;
        }
    }
    return cheapest;
}

static void hang_in_place(BoxTree *tree, BoxEntry *entry) {
    const BoxNode *nodes = tree->nodes.items;
    uint32_t node = 0;
    int lane = cheapest_lane(&nodes[node], entry->box);
    while (nodes[node].children[lane]) {
        node = nodes[node].children[lane];
        lane = cheapest_lane(&nodes[node], entry->box);
    }
    BoxEntry *neighbour = nodes[node].entries[lane];
    if (neighbour) {
        node = add_node(tree, node, lane);
        set_entry(tree, node, 1, neighbour);
        lane = 0;
    }
    set_entry(tree, node, lane, entry);
    finish_edit(tree, node, WEAR_OF_INSERT_OR_REMOVE);
}

bool box_tree_reserve(BoxTree *tree, size_t more) {
    size_t most_nodes = tree->nodes.count > tree->count ? tree->nodes.count : tree->count;
    return ARRAY_RESERVE(&tree->nodes, most_nodes + more + 1) &&
           ARRAY_RESERVE(&tree->waiting, tree->count + more);
}

void box_tree_insert(BoxTree *tree, BoxEntry *entry) {
    tree->count++;
    tree->is_worn |= tree->nodes.count == 0;
    if (tree->is_worn)
        tree->waiting.items[tree->waiting.count++] = entry;
    else
        hang_in_place(tree, entry);
}

void box_tree_remove(BoxTree *tree, BoxEntry *entry) {
    if (tree->waiting.count > 0) box_tree_refresh(tree);
    set_entry(tree, entry->node, (int)entry->lane, NULL);
    tree->count--;
    finish_edit(tree, entry->node, WEAR_OF_INSERT_OR_REMOVE);
}

void box_tree_move(BoxTree *tree, BoxEntry *entry, Box box) {
    if (tree->waiting.count > 0) box_tree_refresh(tree);
    entry->box = box;
    set_entry(tree, entry->node, (int)entry->lane, entry);
    finish_edit(tree, entry->node, WEAR_OF_MOVE);
}

/* While some entries wait, the rebuild that is due takes it up. */
void box_tree_set_grouped(BoxTree *tree, BoxEntry *entry, Layers grouped) {
    entry->grouped = grouped;
    if (tree->waiting.count > 0) return;
    set_entry(tree, entry->node, (int)entry->lane, entry);
    refit_upwards(tree, entry->node);
}

void box_tree_free(BoxTree *tree) {
    ARRAY_FREE(&tree->nodes);
    ARRAY_FREE(&tree->waiting);
}
