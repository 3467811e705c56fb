#include "index/batch.h"

#include "base/parallel.h"

/* A thread takes so many slots at a time, and is worth starting for so many. */
enum { GRAIN = 1024, SLOTS_PER_THREAD = 4096 };

bool batch_init(Batch *batch, size_t size, Error *error) {
    batch->ends = calloc(size + 1, sizeof *batch->ends);
    batch->found = calloc(size + 1, sizeof *batch->found);
    batch->hits = calloc(size + 1, sizeof *batch->hits);
    batch->owners = calloc(size + 1, sizeof *batch->owners);
    if (!batch->ends || !batch->found || !batch->hits || !batch->owners) return fail_memory(error);
    batch->size = size;
    return true;
}

void batch_free(Batch *batch) {
    free(batch->ends);
    free(batch->found);
    free(batch->hits);
    free(batch->owners);
    *batch = (Batch){0};
}

typedef struct {
    const Batch *batch;
    BatchBody *body;
    void *context;
    struct {
        Tally tally;
        size_t found;
    } workers[THREAD_LIMIT];
} Run;

static void run_slots(void *context, size_t begin, size_t end, int worker) {
    Run *run = context;
    Tally tally = {0};
    run->body(run->context, begin, end, &tally);
    size_t found = 0;
    for (size_t slot = begin; slot < end; slot++) found += run->batch->found[slot];
    run->workers[worker].found += found;
    tally_add(&run->workers[worker].tally, tally);
}

static int threads_that_pay(const BatchQuery *query) {
    size_t most = query->count / SLOTS_PER_THREAD;
    if (most < 2) return 1;
    int wanted = query->threads ? query->threads : parallel_cores();
    if (wanted > THREAD_LIMIT) wanted = THREAD_LIMIT;
    return most < (size_t)wanted ? (int)most : wanted;
}

size_t batch_run(Batch *batch, const BatchQuery *query, BatchBody *body, void *context,
                 Tally *tally) {
    Run run = {.batch = batch, .body = body, .context = context};
    int threads = threads_that_pay(query);
    parallel_for(query->count, GRAIN, threads, run_slots, &run);
    size_t found = 0;
    for (int worker = 0; worker < threads; worker++) {
        found += run.workers[worker].found;
        tally_add(tally, run.workers[worker].tally);
    }
    return found;
}

typedef struct {
    const Index *index;
    Batch *batch;
    BatchQuery query;
} IndexBatch;

static void answer_slots(void *context, size_t begin, size_t end, Tally *tally) {
    const IndexBatch *job = context;
    for (size_t slot = begin; slot < end; slot++) {
        Ends ends = job->batch->ends[slot];
        Hit *hit = &job->batch->hits[slot];
        Plumb plumb = {ends.from, job->query.front_only, 0};
        Segment segment = {ends.from, ends.to, job->query.front_only, 0};
        job->batch->found[slot] = job->query.ground
                                      ? index_ground(job->index, &plumb, tally, hit)
                                      : index_raycast(job->index, &segment, tally, hit);
    }
}

size_t index_batch(const Index *index, Batch *batch, const BatchQuery *query, Tally *tally) {
    IndexBatch job = {index, batch, *query};
    if (!index_allows_threads(index)) job.query.threads = 1;
    return batch_run(batch, &job.query, answer_slots, &job, tally);
}
