#include "world/batch.h"

#include "world/body.h"
#include "world/world.h"

typedef struct {
    World *world;
    const Filter *filter;
    Batch *batch;
    const BatchQuery *query;
} Job;

static void answer_slots(void *context, size_t begin, size_t end, Tally *tally) {
    const Job *job = context;
    Batch *batch = job->batch;
    Filter filter = *job->filter;
    filter.own_tally = tally;
    for (size_t i = begin; i < end; i++) {
        Segment segment = {batch->ends[i].from, batch->ends[i].to, job->query->front_only, 0};
        WorldHit first;
        batch->found[i] = job->query->ground ? world_ground(job->world, &filter, segment.from,
                                                            segment.front_only, &first)
                                             : world_raycast(job->world, &filter, &segment, &first);
        if (!batch->found[i]) continue;
        batch->hits[i] = first.hit;
        batch->owners[i] = first.collider->id;
    }
}

/* Who takes part in a batch. */
typedef struct {
    size_t count;
    const Collider *last;
    bool allow_threads;
} Cast;

static Cast cast_of(const World *world, const Filter *filter) {
    Cast cast = {.allow_threads = true};
    for (int kind = 0; kind < (filter->skips_actors ? COLLIDER_ACTOR : SOLID_KINDS); kind++) {
        const ColliderList *living = &world->colliders.living[kind];
        for (size_t i = 0; i < living->count; i++) {
            const Collider *collider = living->items[i];
            if (!(collider->entry.layers & filter->layers) || filter_ignores(filter, collider))
                continue;
            cast.count++;
            cast.last = collider;
            if (as_body(collider))
                cast.allow_threads &= index_allows_threads(collider->shape->index);
        }
    }
    return cast;
}

/* An index answers a whole batch several times faster than it answers the same one by one. */
static size_t ask_index(World *world, const Collider *body, Batch *batch, const BatchQuery *query) {
    Tally work = {0};
    size_t found = index_batch(body->shape->index, batch, query, &work);
    for (size_t i = 0; i < query->count; i++) batch->owners[i] = body->id;
    book_work(&world->tally, body->shape->index, work);
    world->tally.queries += query->count;
    return found;
}

size_t world_batch(World *world, const Filter *filter, Batch *batch, const BatchQuery *query) {
    Cast cast = cast_of(world, filter);
    if (cast.count == 1 && as_body(cast.last) && is_at_origin(&cast.last->pose))
        return ask_index(world, cast.last, batch, query);
    for (int kind = 0; kind < SOLID_KINDS; kind++) box_tree_refresh(&world->colliders.trees[kind]);
    BatchQuery allowed = *query;
    if (!cast.allow_threads) allowed.threads = 1;
    Job job = {world, filter, batch, query};
    return batch_run(batch, &allowed, answer_slots, &job, &world->tally);
}
