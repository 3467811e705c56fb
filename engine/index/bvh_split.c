#include "index/bvh_split.h"

#include "base/assert.h"
#include "base/pages.h"

enum { TRIANGLES_PER_TASK = 512, REFILL = 128 };

/* A group's cut is chosen among so many bins, by about so many of its triangles at most. */
enum { BINS = 16, SAMPLES = 256 };

/* A cut may be along X, Y or Z, or between the large triangles and the small ones. For that, the
 * spare lane of a triangle's box holds its size. */
enum { CUT_AXES = 4 };

/* The halves of a cut by size overlap, so a ray cannot skip one for having hit the other. The
 * heuristic does not see that cost. */
#define SIZE_CUT_PENALTY 2

/* How likely a query is to enter a box. The classic measure is its area, which suits endless rays
 * from outside. Those of a game start inside and end at a wall, so its volume counts too: as for
 * rays a tenth as long as the frame is wide. A macro, since it serves one box or four. */
#define CHANCE_OF_ENTRY(x, y, z) ((x) * (y) * (1 + 10 * (z)) + ((x) + (y)) * (z))

static float chance_of_entry(FloatBox box) {
    Float4 size = box.max - box.min;
    return CHANCE_OF_ENTRY(size[0], size[1], size[2]);
}

static FloatBox bounds_of(const Splitter *splitter, TriangleSpan stretch) {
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

static inline Ruler ruler_for_sample(const Splitter *splitter, TriangleSpan stretch,
                                     uint32_t stride) {
    FloatBox span = float_box_empty(), bounds = span;
    const FloatBox *boxes = splitter->boxes + stretch.first;
    for (uint32_t i = 0; i < stretch.count; i += stride) {
        Float4 center = boxes[i].min + boxes[i].max;
        span = float_box_union(span, (FloatBox){center, center});
        if (stride > 1) bounds = float_box_union(bounds, boxes[i]);
    }
    int bins = stretch.count <= 32 ? BINS / 4 : stretch.count <= 128 ? BINS / 2 : BINS;
    Float4 scale = ((float)bins - 0.01F) / (span.max - span.min + 1e-20F);
    return (Ruler){span.min, scale, bins, stride, float_box_half_area(bounds)};
}

/* The stride is odd, so that it does not keep step with the pairs that most meshes are made of. A
 * sample that is much smaller than its group has missed the very triangles that need cutting off.
 */
static Ruler ruler_for(const Splitter *splitter, const TriangleGroup *group) {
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

/* One bin of each axis. */
typedef struct {
    FloatBox boxes[CUT_AXES];
    Int4 counts;
} Bins;

typedef struct {
    float cost;
    int axis, bin; /* The second half begins with this bin. */
} Cut;

static inline void clear_bins(Bins *bins) {
#pragma GCC unroll 4
    for (int axis = 0; axis < CUT_AXES; axis++) bins->boxes[axis] = float_box_empty();
    bins->counts = (Int4){0};
}

/* Adds the bins to the total, and returns its cost on each axis, which is NaN if it is empty. A
 * packet costs the same however full it is, but a half that barely fits is likely to need more
 * packets than that. The cost is halfway between the two views. */
static inline Float4 add_bins(Bins *total, const Bins *bins) {
    Float4 sizes[CUT_AXES];
#pragma GCC unroll 4
    for (int axis = 0; axis < CUT_AXES; axis++) {
        total->boxes[axis] = float_box_union(total->boxes[axis], bins->boxes[axis]);
        sizes[axis] = total->boxes[axis].max - total->boxes[axis].min;
    }
    Float4 x, y, z;
    float4_transpose(sizes, &x, &y, &z);
    Int4 counts = total->counts += bins->counts;
    Int4 lanes = ((counts + PACKET_SIZE - 1) & -PACKET_SIZE) + counts + PACKET_SIZE / 2;
    return (Float4)((Int4)(CHANCE_OF_ENTRY(x, y, z) * __builtin_convertvector(lanes, Float4)) |
                    (counts == 0));
}

static Cut cheapest_of(const Bins bins[], int count) {
    Float4 later_costs[BINS], least = float4_splat(INFINITY);
    Bins total;
    clear_bins(&total);
    for (int bin = count - 1; bin > 0; bin--) later_costs[bin] = add_bins(&total, &bins[bin]);
    clear_bins(&total);
    Int4 places = {0};
    for (int bin = 1; bin < count; bin++) {
        Float4 costs = add_bins(&total, &bins[bin - 1]) + later_costs[bin];
        places += (bin - places) & (costs < least);
        least = float4_min(costs, least);
    }
    least[3] *= SIZE_CUT_PENALTY;
    int best = 0;
    for (int axis = 1; axis < CUT_AXES; axis++) best = least[axis] < least[best] ? axis : best;
    return (Cut){least[best], best, places[best]};
}

static Cut cheapest_cut(const Splitter *splitter, TriangleSpan stretch, Ruler ruler) {
    Bins bins[BINS];
    for (int bin = 0; bin < ruler.bins; bin++) clear_bins(&bins[bin]);
    for (uint32_t i = 0; i < stretch.count; i += ruler.stride) {
        FloatBox box = splitter->boxes[stretch.first + i];
        Int4 place = bins_of(ruler, box);
#pragma GCC unroll 4
        for (int axis = 0; axis < CUT_AXES; axis++) {
            Bins *bin = &bins[place[axis]];
            bin->boxes[axis] = float_box_union(bin->boxes[axis], box);
            bin->counts[axis] += (int32_t)ruler.stride;
        }
    }
    return cheapest_of(bins, ruler.bins);
}

/* Returns how many come first. It swaps every box, since a branch here would be a coin's toss. */
static uint32_t partition(Splitter *splitter, TriangleSpan stretch, Ruler ruler, Cut cut) {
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

/* Rearranges the group's triangles, and returns how many make up its first half. That is 0 for a
 * group that fits a packet and has no good cut. */
static uint32_t cut_group(Splitter *splitter, const TriangleGroup *group) {
    TriangleSpan stretch = group->triangles;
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

/* A group that fits a packet may still be worth halving if it is large, as a room's walls are. The
 * least count bounds the memory. */
static bool may_gain_by_halving(const Splitter *splitter, const TriangleGroup *group) {
    enum { LEAST_COUNT = 6, TIMES_THE_MEAN = 10 };
    float mean = chance_of_entry(splitter->groups[0].box) / (float)splitter->mesh->faces.count;
    return group->triangles.count >= LEAST_COUNT &&
           chance_of_entry(group->box) > TIMES_THE_MEAN * mean;
}

static void split_once(Splitter *splitter, TriangleGroup *group, Stock *stock) {
    TriangleSpan all = group->triangles;
    bool fits = all.count <= PACKET_SIZE;
    uint32_t count = fits && !may_gain_by_halving(splitter, group) ? 0 : cut_group(splitter, group);
    ASSERT(count < all.count && (fits || (count > 0 && group->depth < SPLIT_DEPTH_LIMIT)));
    if (count == 0) return;
    TriangleSpan first = {all.first, count}, second = {all.first + count, all.count - count};
    TriangleGroup halves[2] = {{bounds_of(splitter, first), first, 0, group->depth + 1},
                               {bounds_of(splitter, second), second, 0, group->depth + 1}};
    if (fits && chance_of_entry(halves[0].box) + chance_of_entry(halves[1].box) >
                    0.9F * chance_of_entry(group->box))
        return;
    group->halves = take_two(splitter, stock);
    memcpy(&splitter->groups[group->halves], halves, sizeof halves);
}

static void split_fully(Splitter *splitter, TriangleGroup *group, Stock *stock) {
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
void split_all(Splitter *splitter, Team *team) {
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
        FloatBox box = frame_triangle_bounds(splitter->frame, splitter->mesh, i);
        box.min[3] = box.max[3] = float4_sum(box.max - box.min);
        splitter->boxes[i] = box;
        splitter->triangles[i] = (uint32_t)i;
    }
}

/* The groups are their own queue, since each split adds its halves at the end. */
bool split_some(Splitter *splitter, size_t triangles) {
    for (size_t done = 0; done < triangles && splitter->next_group < splitter->group_count;) {
        TriangleGroup *group = &splitter->groups[splitter->next_group++];
        split_once(splitter, group, &(Stock){.refill = 2});
        done += group->triangles.count;
    }
    return splitter->next_group == splitter->group_count;
}

bool splitter_init(Splitter *splitter, const Mesh *mesh, const IndexFrame *frame, Team *team) {
    size_t count = mesh->faces.count;
    size_t most_groups =
        2 * count + (team->size > 1 ? TASK_LIMIT : 1) * REFILL; /* Few are touched. */
    *splitter = (Splitter){.mesh = mesh,
                           .frame = frame,
                           .boxes = allocate_table(count * sizeof *splitter->boxes),
                           .triangles = allocate_table(count * sizeof *splitter->triangles),
                           .groups = allocate_table(most_groups * sizeof *splitter->groups),
                           .group_count = 1};
    if (!splitter->boxes || !splitter->triangles || !splitter->groups) return false;
    team_for(team, count, 1024, box_triangles, splitter);
    splitter->groups[0] =
        (TriangleGroup){frame_box(frame, mesh->bounds), {0, (uint32_t)count}, 0, 0};
    return true;
}

void splitter_drop_boxes(Splitter *splitter) {
    free(splitter->boxes);
    splitter->boxes = NULL;
}

void splitter_free(Splitter *splitter) {
    free(splitter->boxes);
    free(splitter->triangles);
    free(splitter->groups);
}
