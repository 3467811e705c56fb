#include "index/bvh_split.h"

#include <stdatomic.h>

#include "base/parallel.h"

enum { BINS = 16, TASK_LIMIT = 256, TRIANGLES_PER_TASK = 2048 };

typedef struct {
    const Mesh *mesh;
    const Frame *frame;
    FloatBox *boxes; /* In step with `triangles`. */
    uint32_t *triangles;
    Group *groups;
    atomic_uint group_count;
    uint32_t tasks[TASK_LIMIT];
} Splitter;

static FloatBox bounds_of(const Splitter *splitter, Leaf stretch) {
    FloatBox box = float_box_empty();
    for (uint32_t i = 0; i < stretch.count; i++)
        box = float_box_union(box, splitter->boxes[stretch.first + i]);
    return box;
}

/* Sorts a box into a bin on each axis by twice its centre. */
typedef struct {
    Float4 origin, scale;
} Ruler;

/* A large group is measured by its box, which saves a pass. In a small one that would leave the
 * outer bins empty. */
static Ruler ruler_for(const Splitter *splitter, const Group *group, bool by_centers) {
    FloatBox span =
        by_centers ? float_box_empty() : (FloatBox){2 * group->box.min, 2 * group->box.max};
    const FloatBox *boxes = splitter->boxes + group->triangles.first;
    for (uint32_t i = 0; by_centers && i < group->triangles.count; i++) {
        Float4 center = boxes[i].min + boxes[i].max;
        span = float_box_union(span, (FloatBox){center, center});
    }
    return (Ruler){span.min, (BINS - 0.01F) / (span.max - span.min + 1e-20F)};
}

static inline Int4 bins_of(Ruler ruler, FloatBox box) {
    return float4_truncated((box.min + box.max - ruler.origin) * ruler.scale);
}

typedef struct {
    FloatBox boxes[BINS];
    uint32_t counts[BINS];
} Bins;

typedef struct {
    float cost;
    int axis, bin; /* The second half begins with this bin. */
    uint32_t first_count;
    FloatBox boxes[2];
} Cut;

/* A packet costs the same however full it is. */
static float cost_of(FloatBox box, uint32_t count) {
    return float_box_half_area(box) * (float)(uint32_t)packets_for(count);
}

static void improve_cut(Cut *best, const Bins *bins, int axis, uint32_t total) {
    FloatBox later[BINS], earlier = float_box_empty();
    later[BINS - 1] = bins->boxes[BINS - 1];
    for (int bin = BINS - 2; bin > 0; bin--)
        later[bin] = float_box_union(later[bin + 1], bins->boxes[bin]);
    uint32_t count = 0;
    for (int bin = 1; bin < BINS; bin++) {
        earlier = float_box_union(earlier, bins->boxes[bin - 1]);
        count += bins->counts[bin - 1];

        /* An empty half costs NaN, which is never less. */
        float cost = cost_of(earlier, count) + cost_of(later[bin], total - count);
        if (cost < best->cost) *best = (Cut){cost, axis, bin, count, {earlier, later[bin]}};
    }
}

static Cut cheapest_cut(const Splitter *splitter, Leaf stretch, Ruler ruler) {
    Bins bins[3];
    for (int axis = 0; axis < 3; axis++)
        for (int bin = 0; bin < BINS; bin++) {
            bins[axis].boxes[bin] = float_box_empty();
            bins[axis].counts[bin] = 0;
        }
    for (uint32_t i = 0; i < stretch.count; i++) {
        FloatBox box = splitter->boxes[stretch.first + i];
        Int4 place = bins_of(ruler, box);
#pragma GCC unroll 3
        for (int axis = 0; axis < 3; axis++) {
            bins[axis].boxes[place[axis]] = float_box_union(bins[axis].boxes[place[axis]], box);
            bins[axis].counts[place[axis]]++;
        }
    }
    Cut best = {.cost = INFINITY};
    for (int axis = 0; axis < 3; axis++) improve_cut(&best, &bins[axis], axis, stretch.count);
    return best;
}

/* Swaps every box, since a branch here would be a coin's toss. */
static void partition(Splitter *splitter, Leaf stretch, Ruler ruler, const Cut *cut) {
    FloatBox *boxes = splitter->boxes + stretch.first;
    uint32_t *triangles = splitter->triangles + stretch.first;
    float origin = ruler.origin[cut->axis], scale = ruler.scale[cut->axis], bin = (float)cut->bin;
    for (uint32_t i = 0, placed = 0, axis = (uint32_t)cut->axis; i < stretch.count; i++) {
        bool goes_first = (boxes[i].min[axis] + boxes[i].max[axis] - origin) * scale < bin;
        FloatBox box = boxes[i];
        uint32_t triangle = triangles[i];
        boxes[i] = boxes[placed];
        triangles[i] = triangles[placed];
        boxes[placed] = box;
        triangles[placed] = triangle;
        placed += goes_first;
    }
}

static Cut cut_in_middle(const Splitter *splitter, Leaf stretch) {
    uint32_t count = (uint32_t)(packets_for(stretch.count) / 2 * PACKET_SIZE);
    Leaf first = {stretch.first, count}, second = {stretch.first + count, stretch.count - count};
    return (Cut){.first_count = count,
                 .boxes = {bounds_of(splitter, first), bounds_of(splitter, second)}};
}

static Cut cut_group(Splitter *splitter, const Group *group) {
    Leaf stretch = group->triangles;
    for (int by_centers = stretch.count < 256; by_centers < 2 && group->depth < FREE_SPLIT_DEPTH;
         by_centers++) {
        Ruler ruler = ruler_for(splitter, group, by_centers);
        Cut cut = cheapest_cut(splitter, stretch, ruler);
        if (cut.cost == INFINITY) continue;
        partition(splitter, stretch, ruler, &cut);
        return cut;
    }
    return cut_in_middle(splitter, stretch);
}

static void split_once(Splitter *splitter, Group *group) {
    Leaf all = group->triangles;
    if (all.count <= PACKET_SIZE) return;
    Cut cut = cut_group(splitter, group);
    Leaf first = {all.first, cut.first_count};
    Leaf second = {all.first + first.count, all.count - first.count};
    group->halves = atomic_fetch_add(&splitter->group_count, 2);
    splitter->groups[group->halves] = (Group){cut.boxes[0], first, 0, group->depth + 1};
    splitter->groups[group->halves + 1] = (Group){cut.boxes[1], second, 0, group->depth + 1};
}

static void split_fully(Splitter *splitter, Group *group) {
    split_once(splitter, group);
    for (uint32_t half = 0; group->halves && half < 2; half++)
        split_fully(splitter, &splitter->groups[group->halves + half]);
}

static void split_tasks_once(void *context, size_t begin, size_t end, int worker) {
    (void)worker;
    Splitter *splitter = context;
    for (size_t i = begin; i < end; i++)
        split_once(splitter, &splitter->groups[splitter->tasks[i]]);
}

static void split_tasks_fully(void *context, size_t begin, size_t end, int worker) {
    (void)worker;
    Splitter *splitter = context;
    for (size_t i = begin; i < end; i++)
        split_fully(splitter, &splitter->groups[splitter->tasks[i]]);
}

/* Splits a level at a time until there are groups enough to keep the threads evenly busy. */
static void split_in_parallel(Splitter *splitter, int threads) {
    size_t wanted = splitter->mesh->faces.count / TRIANGLES_PER_TASK, count = 1;
    if (wanted > 16 * (size_t)(threads - 1)) wanted = 16 * (size_t)(threads - 1);
    while (count > 0 && count < wanted && 2 * count <= TASK_LIMIT) {
        uint32_t first_new = splitter->group_count;
        parallel_for(count, 1, threads, split_tasks_once, splitter);
        count = splitter->group_count - first_new;
        for (uint32_t i = 0; i < count; i++) splitter->tasks[i] = first_new + i;
    }
    parallel_for(count, 1, threads, split_tasks_fully, splitter);
}

static void box_triangles(void *context, size_t begin, size_t end, int worker) {
    (void)worker;
    Splitter *splitter = context;
    for (size_t i = begin; i < end; i++) {
        splitter->boxes[i] = frame_triangle_bounds(splitter->frame, splitter->mesh, i);
        splitter->triangles[i] = (uint32_t)i;
    }
}

bool split_mesh(Splits *splits, const Mesh *mesh, const Frame *frame, int threads) {
    size_t count = mesh->faces.count;
    FloatBox *boxes = malloc(count * sizeof *boxes);
    splits->triangles = malloc(count * sizeof *splits->triangles);
    splits->groups = malloc(2 * count * sizeof *splits->groups); /* Most is never touched. */
    bool allocated = boxes && splits->triangles && splits->groups;
    if (allocated) {
        Splitter splitter = {mesh, frame, boxes, splits->triangles, splits->groups, 1, {0}};
        parallel_for(count, 8192, threads, box_triangles, &splitter);
        splits->groups[0] = (Group){frame_box(frame, mesh->bounds), {0, (uint32_t)count}, 0, 0};
        split_in_parallel(&splitter, threads);
    }
    free(boxes);
    return allocated;
}
