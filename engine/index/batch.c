#include "index/batch.h"

#include "base/parallel.h"
#include "index/nearest.h"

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

/* Lists the slots that the occupancy cannot rule out, without a branch that would be a guess. */
static size_t sift_slots(const IndexBatch *job, size_t begin, size_t end, uint32_t kept[]) {
    const Occupancy *occupancy = job->query.ground ? NULL : job->index->occupancy;
    const Ends *ends = job->batch->ends;
    size_t count = 0;
    for (size_t slot = begin; slot < end; slot++) {
        kept[count] = (uint32_t)slot;
        __builtin_prefetch((const char *)&ends[slot] + 1536, 0, 0);
        count += !occupancy ||
                 occupancy_touches(occupancy,
                                   occupancy_line(occupancy, &ends[slot].from, &ends[slot].to));
    }
    return count;
}

typedef struct {
    Nearest nearest;
    union {
        Segment segment;
        Plumb plumb;
    };
} Member;

static void begin_slot(const IndexBatch *job, uint32_t slot, Tally *tally, Member *member) {
    const Ends *ends = &job->batch->ends[slot];
    Hit *hit = &job->batch->hits[slot];
    __builtin_prefetch(hit, 1, 0);
    __builtin_prefetch((char *)hit + 64, 1, 0);
    __builtin_prefetch((char *)hit + 103, 1, 0);
    if (job->query.ground) {
        member->plumb = (Plumb){ends->from, job->query.front_only, 0};
        nearest_begin_plumb(&member->nearest, job->index, &member->plumb, tally, hit);
    } else {
        member->segment = (Segment){ends->from, ends->to, job->query.front_only, 0};
        nearest_begin_ray(&member->nearest, job->index, &member->segment, tally, hit);
    }
}

static void answer_group(const IndexBatch *job, const uint32_t slots[], int count, Tally *tally) {
    const Strategy *strategy = job->index->strategy;
    Member group[WALK_GROUP];
    Search *searches[WALK_GROUP];
    for (int i = 0; i < count; i++) {
        begin_slot(job, slots[i], tally, &group[i]);
        searches[i] = &group[i].nearest.search;
    }
    if (strategy->walk_many)
        strategy->walk_many(job->index, searches, count);
    else
        for (int i = 0; i < count; i++) strategy->walk(job->index, searches[i]);
    for (int i = 0; i < count; i++) job->batch->found[slots[i]] = group[i].nearest.found;
}

static void answer_slots(void *context, size_t begin, size_t end, Tally *tally) {
    const IndexBatch *job = context;
    tally->queries += end - begin;
    memset(job->batch->found + begin, 0, (end - begin) * sizeof *job->batch->found);
    uint32_t slots[GRAIN];
    size_t count = job->index->mesh->faces.count ? sift_slots(job, begin, end, slots) : 0;
    for (size_t done = 0; done < count; done += WALK_GROUP)
        answer_group(job, slots + done,
                     count - done < WALK_GROUP ? (int)(count - done) : WALK_GROUP, tally);
}

size_t index_batch(const Index *index, Batch *batch, const BatchQuery *query, Tally *tally) {
    IndexBatch job = {index, batch, *query};
    if (!index_allows_threads(index)) job.query.threads = 1;
    return batch_run(batch, &job.query, answer_slots, &job, tally);
}
