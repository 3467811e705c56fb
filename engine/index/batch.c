#include "index/batch.h"

#include "base/assert.h"
#include "base/parallel.h"
#include "index/kernels/kernels.h"
#include "index/nearest_queries.h"

/* A thread is worth starting for so many slots. */
enum { SLOTS_PER_THREAD = 4096 };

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
} BatchRun;

/* The product adds up eight flags in its highest byte. */
static size_t count_found(const bool found[], size_t count) {
    size_t total = 0, slot = 0;
    for (uint64_t flags; slot + sizeof flags <= count; slot += sizeof flags) {
        memcpy(&flags, found + slot, sizeof flags);
        total += flags * 0x0101010101010101 >> 56;
    }
    while (slot < count) total += found[slot++];
    return total;
}

static void run_slots(void *context, size_t begin, size_t end, int worker) {
    BatchRun *run = context;
    Tally tally = {0};
    run->body(run->context, begin, end, &tally);
    run->workers[worker].found += count_found(run->batch->found + begin, end - begin);
    tally_add(&run->workers[worker].tally, tally);
}

int batch_threads(const BatchQuery *query) {
    size_t most = query->count / SLOTS_PER_THREAD;
    if (most < 2) return 1;
    int wanted = query->threads ? query->threads : parallel_cores();
    if (wanted > THREAD_LIMIT) wanted = THREAD_LIMIT;
    return most < (size_t)wanted ? (int)most : wanted;
}

size_t batch_run(Batch *batch, const BatchQuery *query, BatchBody *body, void *context,
                 Tally *tally) {
    BatchRun run = {.batch = batch, .body = body, .context = context};
    int threads = batch_threads(query);
    parallel_for(query->count, BATCH_PART_LIMIT, threads, run_slots, &run);
    size_t found = 0;
    for (int worker = 0; worker < threads; worker++) {
        found += run.workers[worker].found;
        tally_add(tally, run.workers[worker].tally);
    }
    return found;
}

static void answer_one_by_one(const Index *index, const Selection *selection, Tally *tally) {
    const BatchPart *part = selection->part;
    for (size_t i = 0; i < selection->count; i++) {
        uint32_t slot = selection->slots[i];
        Segment segment = {part->ends[slot].from, part->ends[slot].to, part->front_only,
                           part->slack};
        Plumb plumb = {segment.from, segment.front_only, segment.slack};
        Nearest nearest;
        if (part->ground)
            nearest_begin_plumb(&nearest, index, &plumb, tally, &part->hits[slot]);
        else
            nearest_begin_ray(&nearest, index, &segment, tally, &part->hits[slot]);
        index->strategy->walk(index, &nearest.search);
        part->found[slot] = nearest.found;
    }
}

void index_answer(const Index *index, const BatchPart *part, Tally *tally) {
    ASSERT(part->count <= BATCH_PART_LIMIT);
    tally->queries += part->count;
    memset(part->found, 0, part->count * sizeof *part->found);
    if (!index->mesh->faces.count) return;

    uint32_t slots[BATCH_PART_LIMIT];
    Selection left = {part, slots, part->count};
    bool aids_apply = part->slack <= AID_SLACK * vec3_magnitude(box_size(index->mesh->bounds));
    if (index->tiling && part->ground && aids_apply)
        left.count = index->kernels->drop_on_tiles(index, part, slots, tally);
    else if (index->occupancy && !part->ground && aids_apply)
        left.count = index->kernels->sift(index->occupancy, part, slots);
    else
        for (uint32_t slot = 0; slot < part->count; slot++) slots[slot] = slot;
    if (left.count)
        (index->strategy->answer ? index->strategy->answer : answer_one_by_one)(index, &left,
                                                                                tally);
}

/* An index that is meant to be fast makes its tiling once batches have shown that they need one. It
 * does without if memory runs out. */
void index_expect_batch(Index *index, const BatchQuery *query) {
    enum { TRIANGLES_PER_PLUMB_LINE = 16 };
    if (!query->ground || index->tiling || !index->occupancy) return;
    index->plumb_lines += query->count;
    if (index->plumb_lines < index->mesh->faces.count / TRIANGLES_PER_PLUMB_LINE) return;
    index->tiling = tiling_new(index->mesh);
    index->plumb_lines = 0;
    if (index->tiling) index->bytes += index->tiling->bytes;
}

typedef struct {
    const Index *index;
    const Batch *batch;
    BatchQuery query;
} IndexBatch;

static void answer_slots(void *context, size_t begin, size_t end, Tally *tally) {
    const IndexBatch *job = context;
    BatchPart part = batch_part(job->batch, &job->query, begin, end);
    index_answer(job->index, &part, tally);
}

size_t index_batch(Index *index, Batch *batch, const BatchQuery *query, Tally *tally) {
    index_expect_batch(index, query);
    IndexBatch job = {index, batch, *query};
    if (!index_allows_threads(index)) job.query.threads = 1;
    return batch_run(batch, &job.query, answer_slots, &job, tally);
}
