/* The queries that answer with a list. */
#include "index/nearest_queries.h"

static int compare_numbers(const void *a, const void *b) {
    uint32_t left = *(const uint32_t *)a, right = *(const uint32_t *)b;
    return (left > right) - (left < right);
}

/* Works on the numbers from `first` on. */
static void sort_without_repeats(TriangleList *list, size_t first) {
    if (list->count == first) return;
    qsort(list->items + first, list->count - first, sizeof *list->items, compare_numbers);
    size_t kept = first + 1;
    for (size_t i = kept; i < list->count; i++)
        if (list->items[i] != list->items[kept - 1]) list->items[kept++] = list->items[i];
    list->count = kept;
}

bool index_trace(const Index *index, const Segment *segment, Tally *tally, Trace *trace, Hit *hit) {
    Nearest nearest;
    nearest_begin_ray(&nearest, index, segment, tally, hit);
    nearest.search.trace = trace;
    search_run(&nearest.search, index);
    sort_without_repeats(trace->triangles, 0);
    return nearest.found;
}

typedef struct {
    Search search;
    Box box;
    const Capsule *capsule; /* If NULL, the shape is the box. */
    TriangleList *found;
} OverlapSearch;

static void test_overlap(Search *search, uint32_t number, const Triangle *triangle) {
    OverlapSearch *overlap = (OverlapSearch *)search;
    bool touches = overlap->capsule ? capsule_touches_triangle(overlap->capsule, triangle)
                                    : triangle_touches_box(triangle, overlap->box);
    if (touches && !ARRAY_PUSH(overlap->found, number)) search->limit = -1;
}

static bool find_overlaps(const Index *index, OverlapSearch overlap, Tally *tally) {
    size_t first = overlap.found->count;
    Vec3 center = box_center(overlap.box), reach = vec3_scale(box_size(overlap.box), 0.5);
    search_begin(&overlap.search, index, center, center, reach, tally);
    overlap.search.test = test_overlap;
    overlap.search.is_overlap = true;
    search_run(&overlap.search, index);
    sort_without_repeats(overlap.found, first);
    return overlap.search.limit >= 0;
}

bool index_overlap_box(const Index *index, Box box, Tally *tally, TriangleList *found) {
    return find_overlaps(index, (OverlapSearch){.box = box, .found = found}, tally);
}

bool index_overlap_capsule(const Index *index, const Capsule *capsule, Tally *tally,
                           TriangleList *found) {
    Vec3 reach = vec3_add(capsule_reach(capsule), vec3_splat(ARC_SKIN));
    Box box = box_padded((Box){capsule->center, capsule->center}, reach);
    return find_overlaps(index, (OverlapSearch){.box = box, .capsule = capsule, .found = found},
                         tally);
}

typedef struct {
    Nearest ray;
    HitList *hits;
} CrossingSearch;

static void test_crossing(Search *search, uint32_t number, const Triangle *triangle) {
    CrossingSearch *crossings = (CrossingSearch *)search;
    Hit hit;
    if (!segment_hits_triangle(crossings->ray.segment, triangle, &hit)) return;
    hit.triangle = number;
    if (!ARRAY_PUSH(crossings->hits, hit)) search->limit = -1;
}

static int compare_hits(const void *a, const void *b) {
    const Hit *left = a, *right = b;
    uint64_t left_rank = hit_rank(left->fraction), right_rank = hit_rank(right->fraction);
    if (left_rank != right_rank) return left_rank < right_rank ? -1 : 1;
    return compare_numbers(&left->triangle, &right->triangle);
}

/* Drops a triangle that was handed over twice, and all but the first of those that share the edge
 * or vertex that is crossed. An exit and an entry at one place both stay. */
static void drop_repeats(HitList *hits, size_t first, double same_place) {
    double last_edge[2] = {-INFINITY, -INFINITY}; /* By `front`. */
    size_t kept = first;
    for (size_t i = first; i < hits->count; i++) {
        Hit hit = hits->items[i];
        if (kept > first && hit.triangle == hits->items[kept - 1].triangle) continue;
        if (hit.on_edge && hit.distance - last_edge[hit.front] <= same_place) continue;
        if (hit.on_edge) last_edge[hit.front] = hit.distance;
        hits->items[kept++] = hit;
    }
    hits->count = kept;
}

bool index_raycast_all(const Index *index, const Segment *segment, Tally *tally, HitList *hits) {
    CrossingSearch crossings = {.hits = hits};
    Search *search = &crossings.ray.search;
    size_t first = hits->count;
    nearest_begin_ray(&crossings.ray, index, segment, tally, NULL);
    search->test = test_crossing;
    search_run(search, index);
    if (hits->count > first)
        qsort(hits->items + first, hits->count - first, sizeof *hits->items, compare_hits);
    drop_repeats(hits, first, 4 * search->reach.x);
    return search->limit >= 0;
}
