/* Many queries at once. */
#pragma once

#include "index/index.h"

enum { BATCH_LIMIT = 10000000 };

typedef struct {
    Vec3 from, to;
} Ends;

/* Four lists of one length, and a spare item that may be read. A slot's hit and owner count only
 * where `found` is set. */
typedef struct {
    size_t size;
    Ends *ends;
    bool *found;
    Hit *hits;
    uint64_t *owners; /* What was hit, for a caller that asks several indexes. */
} Batch;

typedef struct {
    bool ground; /* Drop a plumb line from each `from`, instead of casting to its `to`. */
    bool front_only;
    size_t count; /* The first so many slots. */
    int threads;  /* At most so many; 0 for the cores. */
} BatchQuery;

enum { BATCH_PART_LIMIT = 512 };

/* Up to BATCH_PART_LIMIT neighbouring slots, which one thread answers. As in a Batch, the item
 * after the last of `ends` may be read. */
typedef struct {
    const Ends *ends;
    bool *found;
    Hit *hits;
    size_t count;
    bool ground, front_only;
    double slack; /* As a Segment's. */
} BatchPart;

/* Some slots of a part, of which none is found yet. */
typedef struct {
    const BatchPart *part;
    const uint32_t *slots;
    size_t count;
} Selection;

/* Fills a zeroed batch with zero-length segments. After a failure too, batch_free is due. */
bool batch_init(Batch *batch, size_t size, Error *error);
void batch_free(Batch *batch);

static inline BatchPart batch_part(const Batch *batch, const BatchQuery *query, size_t begin,
                                   size_t end) {
    return (BatchPart){.ends = batch->ends + begin,
                       .found = batch->found + begin,
                       .hits = batch->hits + begin,
                       .count = end - begin,
                       .ground = query->ground,
                       .front_only = query->front_only};
}

/* Answers the slots from `begin` up to `end`, which are at most BATCH_PART_LIMIT. */
typedef void BatchBody(void *context, size_t begin, size_t end, Tally *tally);

/* How many threads pay. */
int batch_threads(const BatchQuery *query);

/* Shares the slots among so many threads, and returns how many were found. */
size_t batch_run(Batch *batch, const BatchQuery *query, BatchBody *body, void *context,
                 Tally *tally);

/* Tells an index of a batch before its parts are handed to threads, since it may build an aid. */
void index_expect_batch(Index *index, const BatchQuery *query);

/* Sets the part's `found` and `hits`. */
void index_answer(const Index *index, const BatchPart *part, Tally *tally);

/* Sets `found` and `hits`, and returns how many were found. */
size_t index_batch(Index *index, Batch *batch, const BatchQuery *query, Tally *tally);
