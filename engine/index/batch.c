#include "index/batch.h"

#include "base/parallel.h"
#include "index/kernels/kernels.h"
#include "index/nearest.h"

/* A thread takes so many slots at a time, and is worth starting for so many. */
enum { GRAIN = 2048, SLOTS_PER_THREAD = 4096 };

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

static void answer_one_by_one(const Index *index, const Selection *selection, Tally *tally) {
    Batch *batch = selection->batch;
    for (size_t i = 0; i < selection->count; i++) {
        uint32_t slot = selection->slots[i];
        Segment segment = {batch->ends[slot].from, batch->ends[slot].to,
                           selection->query->front_only, 0};
        Plumb plumb = {segment.from, segment.front_only, 0};
        Nearest nearest;
        if (selection->query->ground)
            nearest_begin_plumb(&nearest, index, &plumb, tally, &batch->hits[slot]);
        else
            nearest_begin_ray(&nearest, index, &segment, tally, &batch->hits[slot]);
        index->strategy->walk(index, &nearest.search);
        batch->found[slot] = nearest.found;
    }
}

static void answer_slots(void *context, size_t begin, size_t end, Tally *tally) {
    const IndexBatch *job = context;
    const Index *index = job->index;
    tally->queries += end - begin;
    memset(job->batch->found + begin, 0, (end - begin) * sizeof *job->batch->found);
    if (!index->mesh->faces.count) return;

    uint32_t slots[GRAIN];
    Selection selection = {job->batch, &job->query, slots, end - begin};
    if (index->tiling && job->query.ground)
        selection.count = index->kernels->drop_on_tiles(index, &selection, (uint32_t)begin,
                                                        (uint32_t)end, slots, tally);
    else if (index->occupancy && !job->query.ground)
        selection.count = index->kernels->sift(index->occupancy, job->batch->ends, (uint32_t)begin,
                                               (uint32_t)end, slots);
    else
        for (size_t i = 0; i < selection.count; i++) slots[i] = (uint32_t)(begin + i);
    (index->strategy->answer ? index->strategy->answer : answer_one_by_one)(index, &selection,
                                                                            tally);
}

/* An index that is meant to be fast makes its tiling once batches have shown that they need one. It
 * does without if memory runs out. */
static void expect_plumb_lines(Index *index, size_t count) {
    enum { TRIANGLES_PER_PLUMB_LINE = 16 };
    index->plumb_lines += count;
    if (index->tiling || !index->occupancy ||
        index->plumb_lines < index->mesh->faces.count / TRIANGLES_PER_PLUMB_LINE)
        return;
    index->tiling = tiling_new(index->mesh);
    index->plumb_lines = 0;
    if (index->tiling) index->bytes += index->tiling->bytes;
}

size_t index_batch(Index *index, Batch *batch, const BatchQuery *query, Tally *tally) {
    if (query->ground) expect_plumb_lines(index, query->count);
    IndexBatch job = {index, batch, *query};
    if (!index_allows_threads(index)) job.query.threads = 1;
    return batch_run(batch, &job.query, answer_slots, &job, tally);
}
