/* The inside of an index. A new strategy fills in a Strategy and keeps what it builds in `data`. */
#pragma once

#include "base/parallel.h"
#include "index/batch.h"
#include "index/occupancy.h"
#include "index/search.h"
#include "index/tiling.h"

struct Strategy {
    /* It shares its loops among the index's `team`, and adds what it keeps to `bytes`. After a
     * failure, `destroy` is called all the same. */
    bool (*build)(Index *index, const IndexOptions *options, Error *error);
    void (*destroy)(Index *index);

    void (*walk)(const Index *index, Search *search);

    /* May be NULL. Answers the slots faster than `walk` would one by one. */
    void (*answer)(const Index *index, const Selection *selection, Tally *tally);

    /* The cells that hold something, numbered from 0 as in a Trace. `cell` appends the cell's
     * triangles, and is false when memory runs out. */
    size_t (*cell_count)(const Index *index);
    bool (*cell)(const Index *index, size_t number, Box *box, TriangleList *triangles);

    bool calling_thread_only;
};

/* The occupancy and the tiling have room for a query's slack up to this share of the mesh's size.
 */
#define AID_SLACK 0x1p-26

struct Index {
    const Strategy *strategy;
    Mesh *mesh;
    double magnitude; /* Of the mesh's bounds. */
    const struct Kernels *kernels;
    void *data;

    /* Both are made of the strategy's `walk`, unless its `build` sets faster ones. */
    bool (*raycast)(const Index *index, const Segment *segment, Tally *tally, Hit *hit);
    bool (*ground)(const Index *index, const Plumb *plumb, Tally *tally, Hit *hit);

    /* A bit for each triangle. `hidden` is NULL while none is set, and otherwise `hidden_bits`. */
    uint64_t *hidden_bits, *hidden;
    size_t hidden_count;
    int32_t first_hidden, last_hidden; /* None outside these is hidden. */
    bool is_merged;

    Occupancy *occupancy; /* If set, it is asked before the strategy. */
    Tiling *tiling;       /* So is this, by batches of plumb lines. */
    size_t plumb_lines;   /* How many those have held. */

    Team *team; /* While it is being built. */
    size_t bytes;
    double build_seconds;
    Tally tally;
    size_t references;
};

/* For a strategy that builds in its own time. */
Index *index_new_unbuilt(const Strategy *strategy, Mesh *mesh, const IndexOptions *options,
                         Error *error);
bool index_add_empty_occupancy(Index *index);

/* For a strategy that is meant to be fast, and best called first: the team fills it in while the
 * build goes on. False when memory runs out. */
bool index_add_occupancy(Index *index);

/* A raycast that records what it looked at. Both lists come back without repeats, the triangles in
 * rising order and the cells as visited. */
bool index_trace(const Index *index, const Segment *segment, Tally *tally, Trace *trace, Hit *hit);
