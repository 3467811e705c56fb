#include "index/bvh_split.h"

#include <stdatomic.h>

#include "base/pages.h"

enum { TASK_LIMIT = 256, TRIANGLES_PER_TASK = 512, REFILL = 128 };

/* A group's cut is chosen among so many bins, by about so many of its triangles at most. */
enum { BINS = 16, FEW_BINS = 8, SMALL_GROUP = 64, SAMPLES = 256 };

typedef struct {
    const Mesh *mesh;
    const Frame *frame;
    FloatBox *boxes; /* In step with `triangles`. */
    uint32_t *triangles;
    Group *groups;
    uint32_t tasks[TASK_LIMIT];
    atomic_uint group_count;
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
    int bins;
    uint32_t stride;   /* The distance between the triangles that stand for the group. */
    float sample_area; /* Half that of their bounds. */
} Ruler;

static inline Ruler ruler_for_sample(const Splitter *splitter, Leaf stretch, uint32_t stride) {
    FloatBox span = float_box_empty(), bounds = span;
    const FloatBox *boxes = splitter->boxes + stretch.first;
    for (uint32_t i = 0; i < stretch.count; i += stride) {
        Float4 center = boxes[i].min + boxes[i].max;
        span = float_box_union(span, (FloatBox){center, center});
        if (stride > 1) bounds = float_box_union(bounds, boxes[i]);
    }
    int bins = stretch.count <= SMALL_GROUP ? FEW_BINS : BINS;
    Float4 scale = ((float)bins - 0.01F) / (span.max - span.min + 1e-20F);
    return (Ruler){span.min, scale, bins, stride, float_box_half_area(bounds)};
}

/* The stride is odd, so that it does not keep step with the pairs that most meshes are made of. A
 * sample that is much smaller than its group has missed the very triangles that need cutting off.
 */
static Ruler ruler_for(const Splitter *splitter, const Group *group) {
    uint32_t stride = group->triangles.count / SAMPLES | 1;
    if (stride > 1) {
        Ruler ruler = ruler_for_sample(splitter, group->triangles, stride);
        if (ruler.sample_area > 0.8F * float_box_half_area(group->box)) return ruler;
    }
    return ruler_for_sample(splitter, group->triangles, 1);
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
} Cut;

/* A packet costs the same however full it is. */
static float cost_of(FloatBox box, uint32_t count) {
    return float_box_half_area(box) * (float)(uint32_t)packets_for(count);
}

static void improve_cut(Cut *best, const Bins *bins, int bin_count, int axis) {
    float later_costs[BINS];
    FloatBox box = float_box_empty();
    uint32_t count = 0;
    for (int bin = bin_count - 1; bin > 0; bin--) {
        box = float_box_union(box, bins->boxes[bin]);
        later_costs[bin] = cost_of(box, count += bins->counts[bin]);
    }
    box = float_box_empty();
    count = 0;
    for (int bin = 1; bin < bin_count; bin++) {
        box = float_box_union(box, bins->boxes[bin - 1]);

        /* An empty half costs NaN, which is never less. */
        float cost = cost_of(box, count += bins->counts[bin - 1]) + later_costs[bin];
        if (cost < best->cost) *best = (Cut){cost, axis, bin};
    }
}

static Cut cheapest_cut(const Splitter *splitter, Leaf stretch, Ruler ruler) {
    Bins bins[3];
    for (int axis = 0; axis < 3; axis++)
        for (int bin = 0; bin < ruler.bins; bin++) {
            bins[axis].boxes[bin] = float_box_empty();
            bins[axis].counts[bin] = 0;
        }
    for (uint32_t i = 0; i < stretch.count; i += ruler.stride) {
        FloatBox box = splitter->boxes[stretch.first + i];
        Int4 place = bins_of(ruler, box);
#pragma GCC unroll 3
        for (int axis = 0; axis < 3; axis++) {
            bins[axis].boxes[place[axis]] = float_box_union(bins[axis].boxes[place[axis]], box);
            bins[axis].counts[place[axis]] += ruler.stride;
        }
    }
    Cut best = {.cost = INFINITY};
    for (int axis = 0; axis < 3; axis++) improve_cut(&best, &bins[axis], ruler.bins, axis);
    return best;
}

/* Returns how many come first. It swaps every box, since a branch here would be a coin's toss. */
static uint32_t partition(Splitter *splitter, Leaf stretch, Ruler ruler, Cut cut) {
    FloatBox *boxes = splitter->boxes + stretch.first;
    uint32_t *triangles = splitter->triangles + stretch.first, placed = 0;
    Float4 limit = float4_splat((float)cut.bin);
    for (uint32_t i = 0; i < stretch.count; i++) {
        FloatBox box = boxes[i];
        uint32_t triangle = triangles[i];
        boxes[i] = boxes[placed];
        triangles[i] = triangles[placed];
        boxes[placed] = box;
        triangles[placed] = triangle;
        placed +=
            int4_bits((box.min + box.max - ruler.origin) * ruler.scale < limit) >> cut.axis & 1;
    }
    return placed;
}

/* Rearranges the group's triangles, and returns how many make up its first half. */
static uint32_t cut_group(Splitter *splitter, const Group *group) {
    Leaf stretch = group->triangles;
    if (group->depth < FREE_SPLIT_DEPTH) {
        Ruler ruler = ruler_for(splitter, group);
        Cut cut = cheapest_cut(splitter, stretch, ruler);
        if (cut.cost < INFINITY) return partition(splitter, stretch, ruler, cut);
    }
    return (uint32_t)(packets_for(stretch.count) / 2 * PACKET_SIZE);
}

/* Numbers for new groups. A thread takes many at a time, so that threads do not write side by side.
 */
typedef struct {
    uint32_t next, end, refill;
} Stock;

static uint32_t take_two(Splitter *splitter, Stock *stock) {
    if (stock->next == stock->end) {
        stock->next = atomic_fetch_add(&splitter->group_count, stock->refill);
        stock->end = stock->next + stock->refill;
    }
    stock->next += 2;
    return stock->next - 2;
}

static void split_once(Splitter *splitter, Group *group, Stock *stock) {
    Leaf all = group->triangles;
    if (all.count <= PACKET_SIZE) return;
    uint32_t count = cut_group(splitter, group);
    Leaf halves[2] = {{all.first, count}, {all.first + count, all.count - count}};
    group->halves = take_two(splitter, stock);
    for (uint32_t half = 0; half < 2; half++)
        splitter->groups[group->halves + half] =
            (Group){bounds_of(splitter, halves[half]), halves[half], 0, group->depth + 1};
}

static void split_fully(Splitter *splitter, Group *group, Stock *stock) {
    split_once(splitter, group, stock);
    for (uint32_t half = 0; group->halves && half < 2; half++)
        split_fully(splitter, &splitter->groups[group->halves + half], stock);
}

static void split_tasks_once(void *context, size_t begin, size_t end, int worker) {
    (void)worker;
    Splitter *splitter = context;
    for (size_t i = begin; i < end; i++)
        split_once(splitter, &splitter->groups[splitter->tasks[i]], &(Stock){.refill = 2});
}

static void split_tasks_fully(void *context, size_t begin, size_t end, int worker) {
    (void)worker;
    Splitter *splitter = context;
    for (size_t i = begin; i < end; i++)
        split_fully(splitter, &splitter->groups[splitter->tasks[i]], &(Stock){.refill = REFILL});
}

/* Splits a level at a time until there are groups enough to keep the threads evenly busy. */
static void split_in_parallel(Splitter *splitter, Team *team) {
    size_t wanted = splitter->mesh->faces.count / TRIANGLES_PER_TASK, count = 1;
    if (wanted > 32 * (size_t)(team->size - 1)) wanted = 32 * (size_t)(team->size - 1);
    while (count > 0 && count < wanted && 2 * count <= TASK_LIMIT) {
        uint32_t first_new = splitter->group_count;
        team_for(team, count, 1, split_tasks_once, splitter);
        count = splitter->group_count - first_new;
        for (uint32_t i = 0; i < count; i++) splitter->tasks[i] = first_new + i;
    }
    team_for(team, count, 1, split_tasks_fully, splitter);
}

static void box_triangles(void *context, size_t begin, size_t end, int worker) {
    (void)worker;
    Splitter *splitter = context;
    for (size_t i = begin; i < end; i++) {
        splitter->boxes[i] = frame_triangle_bounds(splitter->frame, splitter->mesh, i);
        splitter->triangles[i] = (uint32_t)i;
    }
}

bool split_mesh(Splits *splits, const Mesh *mesh, const Frame *frame, Team *team) {
    size_t count = mesh->faces.count;
    FloatBox *boxes = allocate_table(count * sizeof *boxes);
    splits->triangles = allocate_table(count * sizeof *splits->triangles);
    size_t most_groups =
        2 * count + (team->size > 1 ? TASK_LIMIT : 1) * REFILL; /* Few are touched. */
    splits->groups = allocate_table(most_groups * sizeof *splits->groups);
    bool allocated = boxes && splits->triangles && splits->groups;
    if (allocated) {
        Splitter splitter = {mesh, frame, boxes, splits->triangles, splits->groups, {0}, 1};
        team_for(team, count, 1024, box_triangles, &splitter);
        splits->groups[0] = (Group){frame_box(frame, mesh->bounds), {0, (uint32_t)count}, 0, 0};
        split_in_parallel(&splitter, team);
    }
    free(boxes);
    return allocated;
}
