/* The bounding cube, halved again and again. Leaves list the triangles that touch them, and empty
 * cubes are dropped. The quadrants are its first cut, made along X and Z alone. */
#include "index/tree.h"

/* An octree that adapts stops at cubes with so few triangles, or at this depth. */
enum { SMALL_LEAF = 2 * PACKET_SIZE, ADAPTIVE_DEPTH = 24, SAMPLES = 256 };

typedef struct {
    Index *index;
    int depth;
    bool adapts, cuts_y;

    /* The lists of the cubes on the way down, one after another, and those of the leaves. */
    TriangleList pending, listed;
    NodePlanList plans;
    LeafList leaves;
    size_t bytes;
} OctreeBuilder;

typedef struct {
    Box box;
    TriangleSpan triangles; /* In `pending`. */
    int depth;
    double budget; /* The bytes that an octree that adapts may spend within this cube. */
} Cube;

static Box bounding_cube(Box bounds) {
    Vec3 center = box_center(bounds), half = vec3_splat(vec3_magnitude(box_size(bounds)) / 2);
    return box_union(bounds, box_padded((Box){center, center}, half));
}

static Box part_of(Box box, int octant, bool cuts_y) {
    Vec3 center = box_center(box);
    for (int axis = 0; axis < 3; axis++) {
        if (axis == 1 && !cuts_y) continue;
        Vec3 *moved = octant >> axis & 1 ? &box.min : &box.max;
        moved->axis[axis] = center.axis[axis];
    }
    return box;
}

static bool gather(OctreeBuilder *builder, TriangleSpan among, Cube *part) {
    part->triangles.first = (uint32_t)builder->pending.count;
    for (uint32_t i = 0; i < among.count; i++) {
        uint32_t triangle = builder->pending.items[among.first + i];
        if (cell_touches(builder->index, part->box, triangle) &&
            !ARRAY_PUSH(&builder->pending, triangle))
            return false;
    }
    part->triangles.count = (uint32_t)builder->pending.count - part->triangles.first;
    return true;
}

/* Whether most of a crowded cube's triangles, by a sample, reach further than it does. Cuts would
 * hardly separate those, and trying is slow. */
static bool is_hopeless(const OctreeBuilder *builder, const Cube *cube) {
    uint32_t stride = cube->triangles.count / SAMPLES, larger = 0;
    for (uint32_t i = 0; i < SAMPLES && stride > 0; i++) {
        uint32_t number = builder->pending.items[cube->triangles.first + i * stride];
        Triangle triangle = mesh_triangle(builder->index->mesh, number);
        larger += vec3_magnitude(box_size(triangle_bounds(&triangle))) >= box_size(cube->box).x;
    }
    return larger > SAMPLES * 3 / 4;
}

/* Finds the parts that are not empty and shares the budget among them. There are none if the
 * budget cannot pay for them. */
static bool cut_cube(OctreeBuilder *builder, const Cube *cube, Cube parts[], int *count) {
    double bytes = 0;
    for (int octant = 0; octant < NODE_WIDTH; octant++) {
        if (octant & 2 && !builder->cuts_y) continue;
        Cube part = {.box = part_of(cube->box, octant, builder->cuts_y), .depth = cube->depth + 1};
        if (!gather(builder, cube->triangles, &part)) return false;
        if (part.triangles.count) parts[(*count)++] = part;
        bytes += (double)cell_bytes(part.triangles.count);
    }
    double plenty = (cube->budget - sizeof(TreeNode)) / bytes;
    for (int i = 0; i < *count; i++)
        parts[i].budget = plenty * (double)cell_bytes(parts[i].triangles.count);
    if (builder->adapts && plenty < 1) *count = 0;
    return true;
}

/* An octree that adapts is walked by the part of each cube that its triangles take up. */
static Box box_to_walk(const OctreeBuilder *builder, const Cube *cube) {
    if (!builder->adapts) return cube->box;
    Box used = box_empty();
    for (uint32_t i = 0; i < cube->triangles.count; i++) {
        uint32_t number = builder->pending.items[cube->triangles.first + i];
        Triangle triangle = mesh_triangle(builder->index->mesh, number);
        used = box_union(used, triangle_bounds(&triangle));
    }
    return box_between(vec3_max(used.min, cube->box.min), vec3_min(used.max, cube->box.max));
}

static bool plan_leaf(OctreeBuilder *builder, const Cube *cube, uint32_t *child) {
    TriangleSpan leaf = {(uint32_t)builder->listed.count, cube->triangles.count};
    builder->bytes += cell_bytes(leaf.count);
    if (builder->bytes > cells_byte_limit(builder->index->mesh)) return false;
    for (uint32_t i = 0; i < leaf.count; i++)
        if (!ARRAY_PUSH(&builder->listed, builder->pending.items[cube->triangles.first + i]))
            return false;
    bool added = cells_add(builder->index->data, &builder->leaves, leaf, &cube->box, child);
    *child += TREE_LEAF;
    return added;
}

static bool plan_cube(OctreeBuilder *builder, const Cube *cube, uint32_t *child);

static bool plan_node(OctreeBuilder *builder, const Cube parts[], int count, uint32_t *number) {
    const IndexCells *cells = builder->index->data;
    NodePlan plan = {.count = count};
    *number = (uint32_t)builder->plans.count;
    builder->bytes += sizeof(TreeNode);
    if (!ARRAY_PUSH(&builder->plans, plan)) return false;
    for (int slot = 0; slot < count; slot++) {
        plan_box(&plan, slot, frame_box(&cells->frame, box_to_walk(builder, &parts[slot])));
        if (!plan_cube(builder, &parts[slot], &plan.children[slot])) return false;
    }
    builder->plans.items[*number] = plan;
    return true;
}

static bool plan_cube(OctreeBuilder *builder, const Cube *cube, uint32_t *child) {
    Cube parts[NODE_WIDTH];
    int count = 0;
    size_t pending_before = builder->pending.count;
    bool stays_whole =
        builder->adapts && (cube->triangles.count <= SMALL_LEAF || is_hopeless(builder, cube));
    if (cube->depth < builder->depth && !stays_whole && !cut_cube(builder, cube, parts, &count))
        return false;
    bool planned =
        count ? plan_node(builder, parts, count, child) : plan_leaf(builder, cube, child);
    builder->pending.count = pending_before;
    return planned;
}

/* The whole cube is the root's one child, since it may be a leaf. */
static bool plan_tree(OctreeBuilder *builder) {
    const Mesh *mesh = builder->index->mesh;
    for (uint32_t triangle = 0; triangle < mesh->faces.count; triangle++)
        if (!ARRAY_PUSH(&builder->pending, triangle)) return false;
    Cube whole = {.box = bounding_cube(mesh->bounds),
                  .triangles = {0, (uint32_t)mesh->faces.count},
                  .budget = (double)cells_fitted_budget(mesh)};
    uint32_t root;
    return plan_node(builder, &whole, 1, &root);
}

static bool fail_too_deep(int depth, Error *error) {
    return fail(error, "a 'depth' of %d would take too much memory for this mesh", depth);
}

static bool build(OctreeBuilder builder, Error *error) {
    Index *index = builder.index;
    if (!cells_new(index, sizeof(Tree), error)) return false;
    if (!index->mesh->faces.count) return true;
    Vec3 leaf_size =
        vec3_scale(box_size(bounding_cube(index->mesh->bounds)), ldexp(1, -builder.depth));
    if (!builder.adapts && cells_too_fine(index->mesh, leaf_size, ldexp(1, 3 * builder.depth)))
        return fail_too_deep(builder.depth, error);
    bool built = (!builder.adapts || index_add_occupancy(index)) && plan_tree(&builder) &&
                 tree_fill(index, &builder.plans) &&
                 cells_fill(index, &builder.leaves, builder.listed.items);
    ARRAY_FREE(&builder.pending);
    ARRAY_FREE(&builder.listed);
    ARRAY_FREE(&builder.plans);
    ARRAY_FREE(&builder.leaves);
    if (builder.bytes > cells_byte_limit(index->mesh)) return fail_too_deep(builder.depth, error);
    return built || fail_memory(error);
}

static bool build_octree(Index *index, const IndexOptions *options, Error *error) {
    int depth = options->has_depth ? options->depth : ADAPTIVE_DEPTH;
    OctreeBuilder builder = {
        .index = index, .depth = depth, .adapts = !options->has_depth, .cuts_y = true};
    return build(builder, error);
}

static bool build_quadrants(Index *index, const IndexOptions *options, Error *error) {
    (void)options;
    return build((OctreeBuilder){.index = index, .depth = 1}, error);
}

const Strategy OCTREE_STRATEGY = TREE_STRATEGY(build_octree);
const Strategy QUADRANTS_STRATEGY = TREE_STRATEGY(build_quadrants);
