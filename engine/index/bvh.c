/* A bounding volume hierarchy. Each triangle is in one leaf, and boxes fit what they hold. */
#include "base/assert.h"
#include "index/bvh_split.h"
#include "index/gradual.h"
#include "index/tree.h"

typedef struct {
    IndexCells *cells;
    Splitter splits;
    NodePlanList plans;
    LeafList leaves;
} BvhBuilder;

/* Below this level a node takes the shallowest groups instead of the largest, and so descends
 * three splits at a time. */
enum { FREE_NODE_DEPTH = TREE_DEPTH_LIMIT - SPLIT_DEPTH_LIMIT / 3 - 1 };

/* Which of the children to replace with its halves, or -1. */
static int child_to_open(const TriangleGroup children[], int count, int depth) {
    int best = -1;
    float best_claim = -INFINITY;
    for (int slot = 0; slot < count; slot++) {
        const TriangleGroup *child = &children[slot];
        float claim =
            depth < FREE_NODE_DEPTH ? float_box_half_area(child->box) : -(float)child->depth;
        if (!child->halves || claim <= best_claim) continue;
        best = slot;
        best_claim = claim;
    }
    return best;
}

static int choose_children(const BvhBuilder *builder, TriangleGroup children[], int depth) {
    int count = 1;
    for (int slot; count < NODE_WIDTH && (slot = child_to_open(children, count, depth)) >= 0;) {
        const TriangleGroup *halves = &builder->splits.groups[children[slot].halves];
        children[slot] = halves[0];
        children[count++] = halves[1];
    }
    return count;
}

static bool plan_node(BvhBuilder *builder, const TriangleGroup *group, int depth, uint32_t *number);

static bool plan_child(BvhBuilder *builder, const TriangleGroup *group, int depth,
                       uint32_t *child) {
    if (group->halves) return plan_node(builder, group, depth, child);
    bool added = cells_add(builder->cells, &builder->leaves, group->triangles, NULL, child);
    *child += TREE_LEAF;
    return added;
}

static bool plan_node(BvhBuilder *builder, const TriangleGroup *group, int depth,
                      uint32_t *number) {
    ASSERT(depth < TREE_DEPTH_LIMIT);
    TriangleGroup children[NODE_WIDTH] = {*group};
    NodePlan plan = {.count = choose_children(builder, children, depth)};
    *number = (uint32_t)builder->plans.count;
    if (!ARRAY_RESERVE(&builder->plans, builder->plans.count + 1)) return false;
    builder->plans.count++;
    for (int slot = 0; slot < plan.count; slot++) {
        plan_box(&plan, slot, children[slot].box);
        if (!plan_child(builder, &children[slot], depth + 1, &plan.children[slot])) return false;
    }
    builder->plans.items[*number] = plan;
    return true;
}

static bool make_nodes(BvhBuilder *builder, Index *index) {
    uint32_t root;
    splitter_drop_boxes(&builder->splits);
    return plan_node(builder, builder->splits.groups, 0, &root) &&
           tree_fill(index, &builder->plans);
}

static void builder_free(BvhBuilder *builder) {
    splitter_free(&builder->splits);
    ARRAY_FREE(&builder->plans);
    ARRAY_FREE(&builder->leaves);
}

static bool build(Index *index, const IndexOptions *options, Error *error) {
    (void)options;
    BvhBuilder builder = {.cells = cells_new(index, sizeof(Tree), error)};
    if (!builder.cells) return false;
    if (!index->mesh->faces.count) return true;
    bool built = index_add_occupancy(index) &&
                 splitter_init(&builder.splits, index->mesh, &builder.cells->frame, index->team);
    if (built) split_all(&builder.splits, index->team);
    built = built && make_nodes(&builder, index) &&
            cells_fill(index, &builder.leaves, builder.splits.triangles);
    builder_free(&builder);
    return built || fail_memory(error);
}

const Strategy BVH_STRATEGY = TREE_STRATEGY(build);

/* The triangles of one slice: each of these is a few hundred microseconds' work. */
enum { MARKING_SLICE = 2048, SPLITTING_SLICE = 8192 };

struct GradualBuild {
    Index *index;
    BvhBuilder builder;
    Team alone;
    enum { BOXING, MARKING, SPLITTING, MAKING_NODES, MAKING_PACKETS, BUILT, FAILED } stage;
    size_t marked;
};

GradualBuild *gradual_build_new(Mesh *mesh, const IndexOptions *options) {
    ASSERT(mesh->faces.count > 0);
    GradualBuild *job = calloc(1, sizeof *job);
    if (!job) return NULL;
    Error error;
    team_start(&job->alone, 1);
    job->index = index_new_unbuilt(&BVH_STRATEGY, mesh, options, &error);
    job->stage = FAILED;
    if (!job->index) return job;
    job->index->team = &job->alone;
    job->builder.cells = cells_new(job->index, sizeof(Tree), &error);
    if (job->builder.cells && index_add_empty_occupancy(job->index)) job->stage = BOXING;
    return job;
}

static bool mark_some(GradualBuild *job) {
    const Index *index = job->index;
    size_t begin = job->marked, count = index->mesh->faces.count;
    job->marked = count - begin > MARKING_SLICE ? begin + MARKING_SLICE : count;
    if (index->occupancy) occupancy_fill(index->occupancy, index->mesh, begin, job->marked);
    return job->marked == count;
}

bool gradual_build_advance(GradualBuild *job) {
    Index *index = job->index;
    BvhBuilder *builder = &job->builder;
    switch (job->stage) {
    case BOXING:
        job->stage =
            splitter_init(&builder->splits, index->mesh, &builder->cells->frame, index->team)
                ? MARKING
                : FAILED;
        break;
    case MARKING:
        if (mark_some(job)) job->stage = SPLITTING;
        break;
    case SPLITTING:
        if (split_some(&builder->splits, SPLITTING_SLICE)) job->stage = MAKING_NODES;
        break;
    case MAKING_NODES:
        job->stage = make_nodes(builder, index) ? MAKING_PACKETS : FAILED;
        break;
    case MAKING_PACKETS:
        job->stage =
            cells_fill(index, &builder->leaves, builder->splits.triangles) ? BUILT : FAILED;
        break;
    case BUILT:
    case FAILED:
        break;
    }
    return job->stage >= BUILT;
}

Index *gradual_build_end(GradualBuild *job) {
    if (!job) return NULL;
    Index *index = job->stage == BUILT ? index_retain(job->index) : NULL;
    if (index) index->team = NULL;
    index_release(job->index);
    team_dismiss(&job->alone);
    builder_free(&job->builder);
    free(job);
    return index;
}
