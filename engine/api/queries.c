/* Queries, one at a time and by batch. What carom.h calls a batch is the index's own. */
#include "api/api.h"
#include "bullets/blast.h"
#include "bullets/events.h"
#include "world/batch.h"

CaromFilter carom_default_filter(void) {
    return (CaromFilter){.layers = LAYER_SHOT, .actors = true, .backfaces = true};
}

/* A query's filter, as the world takes it. */
typedef struct {
    Filter filter;
    bool front_only;
} Terms;

static inline bool read_terms(const CaromWorld *world, const CaromFilter *given, Layers usual,
                              Terms *terms, Error *error) {
    *terms = (Terms){.filter.layers = usual};
    if (given)
        *terms = (Terms){
            {given->layers, !given->actors, given->ignore, given->ignore_count, NULL, false},
            !given->backfaces};
    return valid_world(error, world) &&
           (!terms->filter.ignored_count ||
            valid_ignore_list(error, terms->filter.ignored, terms->filter.ignored_count));
}

static inline bool read_segment(CaromVec3 from, CaromVec3 to, const Terms *terms, Segment *segment,
                                Error *error) {
    *segment = (Segment){vec3_in(from), vec3_in(to), terms->front_only, 0};
    return valid_point(error, "from", from) && valid_point(error, "to", to);
}

static void copy_hit(const Hit *hit, CaromHit *out) {
    *out = (CaromHit){.point = vec3_out(hit->point),
                      .normal = vec3_out(hit->normal),
                      .distance = hit->distance,
                      .fraction = hit->fraction,
                      .triangle = hit->triangle,
                      .front = hit->front,
                      .start_solid = hit->start_solid,
                      .depth = hit->depth,
                      .center = vec3_out(hit->center)};
}

void hit_to_caller(const Hit *hit, const Collider *collider, CaromHit *out) {
    copy_hit(hit, out);
    describe_hit(collider, collider->shape, out);
}

/* A caller who only wants to know whether something was hit may pass no hit. */
static bool answer(const WorldHit *found, CaromHit *hit) {
    if (hit) hit_to_caller(&found->hit, found->collider, hit);
    return true;
}

bool carom_raycast(CaromWorld *world, CaromVec3 from, CaromVec3 to, const CaromFilter *filter,
                   CaromHit *hit, CaromError *error) {
    Terms terms;
    Segment segment;
    WorldHit found;
    return read_terms(world, filter, LAYER_SHOT, &terms, error) &&
           read_segment(from, to, &terms, &segment, error) &&
           world_raycast(&world->world, &terms.filter, &segment, &found) && answer(&found, hit);
}

bool carom_blocked(CaromWorld *world, CaromVec3 from, CaromVec3 to, const CaromFilter *filter,
                   CaromError *error) {
    Terms terms;
    Segment segment;
    return read_terms(world, filter, LAYER_SHOT, &terms, error) &&
           read_segment(from, to, &terms, &segment, error) &&
           world_blocked(&world->world, &terms.filter, &segment);
}

bool carom_ground(CaromWorld *world, CaromVec3 point, const CaromFilter *filter, CaromHit *hit,
                  CaromError *error) {
    Terms terms;
    WorldHit found;
    return read_terms(world, filter, LAYER_GROUND, &terms, error) &&
           valid_point(error, "point", point) &&
           world_ground(&world->world, &terms.filter, vec3_in(point), terms.front_only, &found) &&
           answer(&found, hit);
}

bool carom_sweep(CaromWorld *world, CaromVec3 from, CaromVec3 to, double radius, double height,
                 const CaromFilter *filter, CaromHit *hit, CaromError *error) {
    Terms terms;
    Segment path;
    if (!read_terms(world, filter, LAYER_SHOT, &terms, error) ||
        !read_segment(from, to, &terms, &path, error) ||
        !valid_range(error, "radius", radius, 0, COORDINATE_LIMIT) ||
        (height != 0 && !valid_range(error, "height", height, 2 * radius, 2 * COORDINATE_LIMIT)))
        return false;
    Sweep sweep = {{path.from, vec3(0, greater(height / 2 - radius, 0), 0), radius},
                   path.to,
                   terms.front_only};
    WorldHit found;
    return world_sweep(&world->world, &terms.filter, &sweep, &found) && answer(&found, hit);
}

/* Makes the world's list of hits so long, and points the caller's at it. */
static bool begin_list(CaromWorld *world, bool is_whole, size_t count, CaromHits *hits,
                       Error *error) {
    if (!is_whole || !ARRAY_RESERVE(&world->hits, count)) return fail_memory(error);
    *hits = (CaromHits){world->hits.items, count};
    return true;
}

bool carom_raycast_all(CaromWorld *world, CaromVec3 from, CaromVec3 to, const CaromFilter *filter,
                       CaromHits *hits, CaromError *error) {
    Terms terms;
    Segment segment;
    if (!read_terms(world, filter, LAYER_SHOT, &terms, error) ||
        !read_segment(from, to, &terms, &segment, error) || !valid_pointer(error, "hits", hits))
        return false;
    WorldHitList found = {0};
    bool is_whole = world_raycast_all(&world->world, &terms.filter, &segment, &found);
    bool listed = begin_list(world, is_whole, found.count, hits, error);
    for (size_t i = 0; listed && i < found.count; i++)
        answer(&found.items[i], &world->hits.items[i]);
    ARRAY_FREE(&found);
    return listed;
}

/* The shape is the ball if there is one, and otherwise the box. */
static bool overlap(CaromWorld *world, Box box, const Capsule *ball, const CaromFilter *filter,
                    CaromHits *hits, Error *error) {
    Terms terms;
    if (!read_terms(world, filter, LAYER_SHOT, &terms, error) ||
        !valid_pointer(error, "hits", hits))
        return false;
    OverlapList found = {0};
    bool is_whole = ball ? world_overlap_capsule(&world->world, &terms.filter, ball, &found)
                         : world_overlap_box(&world->world, &terms.filter, box, &found);
    bool listed = begin_list(world, is_whole, found.count, hits, error);
    for (size_t i = 0; listed && i < found.count; i++)
        hit_to_caller(&(Hit){.triangle = found.items[i].triangle}, found.items[i].collider,
                      &world->hits.items[i]);
    ARRAY_FREE(&found);
    return listed;
}

bool carom_overlap_box(CaromWorld *world, CaromVec3 min, CaromVec3 max, const CaromFilter *filter,
                       CaromHits *hits, CaromError *error) {
    return valid_box(error, min, max) &&
           overlap(world, (Box){vec3_in(min), vec3_in(max)}, NULL, filter, hits, error);
}

bool carom_overlap_sphere(CaromWorld *world, CaromVec3 center, double radius,
                          const CaromFilter *filter, CaromHits *hits, CaromError *error) {
    Capsule ball = {.center = vec3_in(center), .radius = radius};
    return valid_point(error, "center", center) &&
           valid_range(error, "radius", radius, 0, COORDINATE_LIMIT) &&
           overlap(world, box_empty(), &ball, filter, hits, error);
}

bool carom_blast(CaromWorld *world, CaromVec3 position, double radius, const CaromFilter *filter,
                 CaromImpacts *impacts, CaromError *error) {
    Terms terms;
    if (!read_terms(world, filter, LAYER_SHOT, &terms, error) ||
        !valid_point(error, "position", position) ||
        !valid_range(error, "radius", radius, 0, COORDINATE_LIMIT) ||
        !valid_pointer(error, "impacts", impacts))
        return false;
    Ledger ledger = {0};
    StepContext step = rehearsal_context(&world->bullets, &ledger);
    step.tally = &world->world.tally;
    BlastTargets targets = {0};
    blast_targets(&step, vec3_in(position), radius, &terms.filter, &targets);
    world->impacts.count = 0;
    for (size_t i = 0; i < targets.count; i++)
        if (!targets.items[i].is_covered)
            ledger.out_of_memory |= !ARRAY_PUSH(&world->impacts, targets.items[i].impact);
    ARRAY_FREE(&targets);
    *impacts = (CaromImpacts){world->impacts.items, world->impacts.count};
    return !ledger.out_of_memory || fail_memory(error);
}

CaromBatch *carom_batch_create(size_t size, CaromError *error) {
    if (!valid_range(error, "size", (double)size, 0, BATCH_LIMIT)) return NULL;
    Batch *batch = calloc(1, sizeof *batch);
    if (batch && batch_init(batch, size, error)) return (CaromBatch *)batch;
    carom_batch_destroy((CaromBatch *)batch);
    fail_memory(error);
    return NULL;
}

void carom_batch_destroy(CaromBatch *batch) {
    if (batch) batch_free((Batch *)batch);
    free(batch);
}

bool valid_batch(Error *error, const CaromBatch *batch, size_t first, size_t count) {
    if (!valid_pointer(error, "batch", batch)) return false;
    size_t size = ((const Batch *)batch)->size;
    return (first <= size && count <= size - first) ||
           fail(error, "the batch holds only %zu segments", size);
}

bool carom_batch_set(CaromBatch *batch, size_t first, const CaromSegment *segments, size_t count,
                     CaromError *error) {
    if (!valid_batch(error, batch, first, count) ||
        (count > 0 && !valid_pointer(error, "segments", segments)))
        return false;
    for (size_t i = 0; i < count; i++)
        if (!valid_point(error, "from", segments[i].from) ||
            !valid_point(error, "to", segments[i].to))
            return false;
    for (size_t i = 0; i < count; i++)
        ((Batch *)batch)->ends[first + i] =
            (Ends){vec3_in(segments[i].from), vec3_in(segments[i].to)};
    return true;
}

bool carom_batch_ask(CaromWorld *world, CaromBatch *batch, const CaromBatchQuery *query,
                     const CaromFilter *filter, size_t *found, CaromError *error) {
    Terms terms;
    if (!valid_pointer(error, "query", query) || !valid_batch(error, batch, 0, query->count) ||
        !valid_range(error, "threads", query->threads, 0, INT32_MAX) ||
        !read_terms(world, filter, query->ground ? LAYER_GROUND : LAYER_SHOT, &terms, error))
        return false;
    BatchQuery request = {.ground = query->ground,
                          .front_only = terms.front_only,
                          .count = query->count,
                          .threads = query->threads};
    size_t count = world_batch(&world->world, &terms.filter, (Batch *)batch, &request);
    if (found) *found = count;
    return true;
}

bool carom_batch_hit(const CaromWorld *world, const CaromBatch *batch, size_t place, CaromHit *hit,
                     CaromError *error) {
    const Batch *own = (const Batch *)batch;
    if (!valid_world(error, world) || !valid_batch(error, batch, place, 1) || !own->found[place])
        return false;
    if (!hit) return true;
    const Collider *collider = ids_find(&world->world.ids, own->owners[place]);
    copy_hit(&own->hits[place], hit);
    hit->id = own->owners[place];
    if (collider) describe_hit(collider, collider->shape, hit);
    return true;
}
