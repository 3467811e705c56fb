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

/* Some slots of a batch, of which none is found yet. */
typedef struct {
    Batch *batch;
    const BatchQuery *query;
    const uint32_t *slots;
    size_t count;
} Selection;

/* Fills a zeroed batch with zero-length segments. After a failure too, batch_free is due. */
bool batch_init(Batch *batch, size_t size, Error *error);
void batch_free(Batch *batch);

/* Answers the slots from `begin` up to `end`. */
typedef void BatchBody(void *context, size_t begin, size_t end, Tally *tally);

/* Shares the slots among as many threads as pay, and returns how many were found. */
size_t batch_run(Batch *batch, const BatchQuery *query, BatchBody *body, void *context,
                 Tally *tally);

/* Sets `found` and `hits`, and returns how many were found. */
size_t index_batch(Index *index, Batch *batch, const BatchQuery *query, Tally *tally);
