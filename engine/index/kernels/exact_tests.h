/* The exact tests of a batch, several at a time, and the keeping of each slot's best hit. In all of
 * these functions `ground` is a constant once they are inlined. */
#pragma once

#include "base/assert.h"
#include "base/prefetch.h"
#include "geometry/crossing.h"
#include "index/nearest_queries.h"
#include "math/wide.h"

enum { TEST_LIST_LIMIT = 512, HITS_AHEAD = 16 };

/* Slots, and a triangle to test each against. A whole vector may be written past the last. */
typedef struct {
    size_t count;
    size_t done; /* How many were run before these. */
    uint32_t slots[TEST_LIST_LIMIT + LANES], triangles[TEST_LIST_LIMIT + LANES];
} TestList;

/* Lists the triangles of the given lanes. The caller keeps the count, which is returned. */
WIDE_INLINE size_t list_tests(TestList *list, size_t count, uint32_t slot, Wide triangles,
                              unsigned lanes) {
    ASSERT(count + LANES <= TEST_LIST_LIMIT);
    wide_store(&list->slots[count], (Wide)((WideInt){0} + (int32_t)slot));
    wide_store(&list->triangles[count], wide_pick(triangles, wide_keeping(lanes)));
    return count + (size_t)__builtin_popcount(lanes);
}

/* Those of the lanes whose triangles are not hidden. The highest bit of a number is ignored. */
WIDE_INLINE unsigned visible_lanes(const Index *index, const uint32_t triangles[LANES],
                                   unsigned lanes) {
    if (__builtin_expect(!index->hidden, true)) return lanes;
    WideInt numbers = (WideInt)wide_abs(wide_load(triangles));
    unsigned outside = wide_bits((numbers - index->first_hidden) | (index->last_hidden - numbers));
    for (unsigned left = lanes & ~outside; left; left &= left - 1)
        lanes ^= (unsigned)is_hidden(index->hidden, triangles[__builtin_ctz(left)] & INT32_MAX)
                 << __builtin_ctz(left);
    return lanes;
}

typedef struct {
    const Vec3 *corners[3];
} Corners;

/* Tests the first REAL_LANES of the slots. */
WIDE_INLINE void test_plainly(const BatchPart *part, const uint32_t slots[],
                              const Corners triangles[], bool ground, Outcome *outcome) {
    const Vec3 *corners[3][REAL_LANES], *from[REAL_LANES], *to[REAL_LANES];
#pragma GCC unroll 4
    for (int lane = 0; lane < REAL_LANES; lane++) {
#pragma GCC unroll 3
        for (int corner = 0; corner < 3; corner++)
            corners[corner][lane] = triangles[lane].corners[corner];
        from[lane] = &part->ends[slots[lane]].from;
        to[lane] = &part->ends[slots[lane]].to;
    }
    Facet facet =
        facet_of(real3_gather(corners[0]), real3_gather(corners[1]), real3_gather(corners[2]));
    Line line = {.from = real3_gather(from), .slack = part->slack, .front_only = part->front_only};
    line.move = real3_sub(real3_gather(to), line.from);
    if (ground)
        drop_plainly(&line, &facet, outcome);
    else
        cross_plainly(&line, &facet, outcome);
}

/* Whether a hit at that place is the slot's best. If so, the caller writes the rest of it. */
WIDE_INLINE bool claim_slot(const BatchPart *part, uint32_t slot, uint32_t triangle, double place,
                            bool ground) {
    Hit *best = &part->hits[slot];
    if (part->found[slot] && !comes_first(place, triangle, place_of(best, ground), best->triangle))
        return false;
    part->found[slot] = true;
    best->triangle = triangle;
    return true;
}

static __attribute__((noinline)) void test_carefully(const Mesh *mesh, const BatchPart *part,
                                                     uint32_t slot, uint32_t number) {
    Triangle triangle = mesh_triangle(mesh, number);
    Segment segment = {part->ends[slot].from, part->ends[slot].to, part->front_only, part->slack};
    Plumb plumb = {segment.from, segment.front_only, segment.slack};
    Hit hit = {.triangle = number};
    if ((part->ground ? plumb_hits_triangle(&plumb, &triangle, &hit)
                      : segment_hits_triangle(&segment, &triangle, &hit)) &&
        claim_slot(part, slot, number, place_of(&hit, part->ground), part->ground))
        part->hits[slot] = hit;
}

/* Asks for all the memory that the tests will read, so that they wait for it together. */
WIDE_INLINE void find_corners(const Mesh *mesh, const TestList *list, size_t count,
                              Corners corners[]) {
    const Face *faces = mesh->faces.items;
    const Vec3 *vertices = mesh->vertices.items;
    for (size_t i = 0; i < count; i++) prefetch(&faces[list->triangles[i]], 1);
    for (size_t i = 0; i < count; i++)
#pragma GCC unroll 3
        for (int corner = 0; corner < 3; corner++) {
            corners[i].corners[corner] = &vertices[faces[list->triangles[i]].corners[corner]];
            prefetch(&corners[i].corners[corner]->y, 1);
        }
}

WIDE_INLINE void prefetch_hits(const Hit hits[], const uint32_t slots[REAL_LANES]) {
#pragma GCC unroll 4
    for (int lane = 0; lane < REAL_LANES; lane++)
        prefetch(&hits[slots[lane]], sizeof(Hit) + CACHE_LINE - 1);
}

/* Runs the tests, and empties the list. */
WIDE_INLINE void run_tests(const Mesh *mesh, const BatchPart *shared, TestList *list, bool ground) {
    const BatchPart part = *shared;
    size_t count = list->count;
    for (; count % REAL_LANES; count++) { /* A test that is repeated changes nothing. */
        list->slots[count] = list->slots[0];
        list->triangles[count] = list->triangles[0];
    }
    Corners corners[TEST_LIST_LIMIT];
    find_corners(mesh, list, count, corners);
    Outcome outcome = {.fraction = real_splat(0)};
    for (size_t first = 0; first < count; first += REAL_LANES) {
        if (first + HITS_AHEAD + REAL_LANES <= count)
            prefetch_hits(part.hits, &list->slots[first + HITS_AHEAD]);
        test_plainly(&part, &list->slots[first], &corners[first], ground, &outcome);
        unsigned hits = truth_bits(outcome.hits), misses = truth_bits(outcome.misses);
#pragma GCC unroll 4
        for (int lane = 0; lane < REAL_LANES; lane++) {
            uint32_t slot = list->slots[first + lane], triangle = list->triangles[first + lane];
            if (hits >> lane & 1) {
                double place = real_lane(ground ? &outcome.distance : &outcome.fraction, lane);
                if (claim_slot(&part, slot, triangle, place, ground))
                    outcome_to_hit(&outcome, lane, &part.hits[slot]);
            } else if (!(misses >> lane & 1)) {
                test_carefully(mesh, shared, slot, triangle);
            }
        }
    }
    list->done += list->count;
    list->count = 0;
}

static void run_segment_tests(const Mesh *mesh, const BatchPart *part, TestList *list) {
    run_tests(mesh, part, list, false);
}

static void run_plumb_tests(const Mesh *mesh, const BatchPart *part, TestList *list) {
    run_tests(mesh, part, list, true);
}
