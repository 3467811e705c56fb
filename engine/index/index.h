/* Queries on one mesh, in the mesh's coordinates. A strategy only proposes triangles and the tests
 * in geometry/ decide, so every strategy gives the same bits. Hits of equal hit_rank go to the
 * lower triangle number. */
#pragma once

#include "geometry/arc_contact.h"
#include "geometry/mesh.h"
#include "geometry/plumb.h"
#include "geometry/segment.h"
#include "geometry/sweep.h"

typedef struct Index Index;

/* The work that queries did. Each query adds to the tally that it is handed, so threads that
 * share an index share nothing that is written. */
typedef struct {
    uint64_t queries, cells_visited, triangle_tests;
} Tally;

static inline void tally_add(Tally *total, Tally more) {
    total->queries += more.queries;
    total->cells_visited += more.cells_visited;
    total->triangle_tests += more.triangle_tests;
}

typedef ARRAY(Hit) HitList;
typedef ARRAY(uint32_t) TriangleList;

typedef struct Strategy Strategy;

extern const Strategy BRUTE_STRATEGY, QUADRANTS_STRATEGY, GRID_STRATEGY, OCTREE_STRATEGY,
    BVH_STRATEGY;

enum { GRID_SIDE_LIMIT = 4096, GRID_CELL_LIMIT = 1 << 24, OCTREE_DEPTH_LIMIT = 12 };

/* Zeroed means the defaults. */
typedef struct {
    uint32_t cells[3]; /* The grid's, or zeros to fit the mesh. */
    bool has_depth;    /* Without one, the octree adapts to the mesh. */
    int depth;
    int threads; /* 0 for the cores. */
    bool plain;  /* Use plain C even where the processor has AVX2 or NEON. */

    /* The mesh is several joined in order, and a face's `surface` tells which it came from. Such an
     * index can hide triangles. */
    bool is_merged;
} IndexOptions;

/* An index with one reference. It takes one of its own to the mesh. */
Index *index_new(const Strategy *strategy, Mesh *mesh, const IndexOptions *options, Error *error);
Index *index_retain(Index *index);
void index_release(Index *index);

const Strategy *index_strategy(const Index *index);
Mesh *index_mesh(const Index *index);
size_t index_references(const Index *index);
size_t index_bytes(const Index *index);
double index_build_seconds(const Index *index);

/* The running totals that a script reads. */
Tally *index_tally(Index *index);

/* False for a script's strategy, which runs on the calling thread alone. */
bool index_allows_threads(const Index *index);

/* Makes queries pass through so many triangles from `first` on, or meet them again. Each must be in
 * the other state. The index `is_merged`, and is not being asked meanwhile. */
void index_hide(Index *index, uint32_t first, uint32_t count, bool hidden);

bool index_raycast(const Index *index, const Segment *segment, Tally *tally, Hit *hit);

/* The hit is any one that it meets. */
bool index_blocked(const Index *index, const Segment *segment, Tally *tally, Hit *hit);

/* Of several overlaps at the start, the deepest wins. */
bool index_sweep(const Index *index, const Sweep *sweep, Tally *tally, Hit *hit);

/* The earliest contact by arc_meets_triangle; equal times go to the lower triangle number. Between
 * the meshes of a merged index, times of equal hit_rank count as equal, as they do between bodies.
 */
bool index_arc(const Index *index, const ArcQuery *query, Tally *tally, ArcContact *contact);

/* The highest surface at or below the point. */
bool index_ground(const Index *index, const Plumb *plumb, Tally *tally, Hit *hit);

/* The rest append to a list, and are false when memory runs out. */

/* Nearest first. A crossing on a shared edge counts once. */
bool index_raycast_all(const Index *index, const Segment *segment, Tally *tally, HitList *hits);

/* In rising order of triangle number. */
bool index_overlap_box(const Index *index, Box box, Tally *tally, TriangleList *found);
bool index_overlap_capsule(const Index *index, const Capsule *capsule, Tally *tally,
                           TriangleList *found);
