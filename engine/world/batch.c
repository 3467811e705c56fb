/* An index answers many slots at once several times faster than it answers them one by one. So a
 * batch goes to each group in turn, and to each other collider too while those are few. */
#include "world/batch.h"

#include <string.h>

#include "math/float4.h"
#include "world/world.h"

enum { FEW_COLLIDERS = 8, SLOTS_PER_SLICE = 4096 };

/* A group, or else a collider. */
typedef struct {
    PosedShape posed;
    Box box;
    const BodyGroup *group;
    Collider *collider;
    bool takes_parts; /* Its index can answer a BatchPart. */
} BatchTarget;

typedef struct {
    BoxProbe probe; /* For listing the targets. */
    World *world;
    const Filter *filter;
    Batch *batch;
    BatchQuery query;
    bool uses_groups;
    BatchTarget targets[GROUP_LIMIT + FEW_COLLIDERS];
    size_t target_count, collider_count;
} WorldBatch;

/* The answers so far. */
typedef struct {
    const World *world;
    BatchPart part;
    CaromId *owners;
    bool has_fractions; /* Some plumb line's hit may have one, which is yet to be cleared. */
} PartAnswers;

static void move_ends(const Pose *pose, const Ends ends[], size_t count, Ends local[]) {
    const Vec3 position = pose->position;
    for (size_t i = 0; i < count; i++)
        local[i] = (Ends){vec3_sub(ends[i].from, position), vec3_sub(ends[i].to, position)};
    for (size_t i = 0; i < count && pose->turned; i++)
        local[i] =
            (Ends){direction_to_local(pose, local[i].from), direction_to_local(pose, local[i].to)};
    local[count] = (Ends){0};
}

/* The first group is asked about every slot, and writes its answers in place. */
static void ask_first(const BodyGroup *group, PartAnswers *answers, Tally *work) {
    const Pose pose = group->stance.pose;
    BatchPart part = answers->part;
    Ends local[BATCH_PART_LIMIT + 1];
    if (!is_at_origin(&pose)) {
        move_ends(&pose, part.ends, part.count, local);
        part.ends = local;
        part.slack = group->key.slack;
    }
    index_answer(group->stance.shape->index, &part, work);

    uint32_t found[BATCH_PART_LIMIT] = {0};
    size_t count = 0;
    for (uint32_t slot = 0; slot < part.count; slot++) { /* A branch here would be a coin's toss. */
        found[count] = slot;
        count += part.found[slot];
    }
    for (size_t i = 0; i < count; i++)
        answers->owners[found[i]] = group_member(group, &part.hits[found[i]].triangle)->id;
    for (size_t i = 0; i < count && part.ends == local; i++)
        hit_to_world(&pose, &part.hits[found[i]]);
}

/* X and Z. */
typedef double PlanPoint __attribute__((vector_size(16)));

static PlanPoint from_above(const Vec3 *point) {
    return (PlanPoint){point->x, point->z};
}

/* Lists the slots whose bounds touch the box as seen from above. Most of a batch ends here. */
static size_t list_over_box(const BatchPart *part, Box box, uint32_t slots[BATCH_PART_LIMIT]) {
    enum { UPPER_HALVES = 0xa }; /* Where the signs of the two doubles are. */
    PlanPoint min = from_above(&box.min), max = from_above(&box.max);
    const Ends *ends = part->ends;
    const bool ground = part->ground;
    size_t count = 0;
    for (size_t slot = 0, total = part->count; slot < total; slot++) {
        PlanPoint from = from_above(&ends[slot].from),
                  to = ground ? from : from_above(&ends[slot].to);
        Int4 signs =
            ((Int4)(from - min) & (Int4)(to - min)) | ((Int4)(max - from) & (Int4)(max - to));
        slots[count] = (uint32_t)slot;
        count += !(int4_bits(signs) & UPPER_HALVES);
    }
    return count;
}

/* Whether the segment, as far as its hit, may pass through the box. */
static bool passes_near(const BatchPart *part, uint32_t slot, Box box) {
    const Ends *ends = &part->ends[slot];
    Vec3 from = ends->from, to = part->found[slot] ? part->hits[slot].point
                                 : part->ground    ? vec3(from.x, lesser(box.min.y, from.y), from.z)
                                                   : ends->to;
    Vec3 move = vec3_sub(to, from), offset = vec3_sub(box_center(box), from), size = box_size(box);
    double doubt =
        1e-6 + 0x1p-32 * (vec3_magnitude(move) + vec3_magnitude(offset) + vec3_magnitude(from));
    double reach = (size.x / 2 + doubt) * fabs(move.z) + (size.z / 2 + doubt) * fabs(move.x);
    return (fabs(move.z * offset.x - move.x * offset.z) <= reach) &
           box_touches(box_padded(box_between(from, to), vec3_splat(doubt)), box);
}

static size_t keep_near(const BatchPart *part, Box box, uint32_t slots[], size_t count) {
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        slots[kept] = slots[i];
        kept += passes_near(part, slots[i], box);
    }
    return kept;
}

static Collider *owner_of_slot(const PartAnswers *answers, uint32_t slot) {
    return answers->part.found[slot] ? collider_by_id(answers->world, answers->owners[slot]) : NULL;
}

static void keep_hit(PartAnswers *answers, uint32_t slot, const Hit *hit, const Collider *owner) {
    answers->part.found[slot] = true;
    answers->part.hits[slot] = *hit;
    answers->owners[slot] = owner->id;
    answers->has_fractions |= answers->part.ground && hit->fraction != 0;
}

/* The hit's triangle is numbered as the target does. */
static void offer_hit(PartAnswers *answers, uint32_t slot, Hit *hit, const BatchTarget *target) {
    const Collider *owner =
        target->group ? group_owner(target->group, &hit->triangle) : target->collider;
    const Collider *rival = owner_of_slot(answers, slot);
    if (!rival || comes_before(hit, owner, &answers->part.hits[slot], rival, answers->part.ground))
        keep_hit(answers, slot, hit, owner);
}

static Segment segment_of(const PartAnswers *answers, uint32_t slot) {
    const BatchPart *part = &answers->part;
    const Ends *ends = &part->ends[slot];
    return part->ground ? world_plumb_line(answers->world, ends->from, part->front_only)
                        : (Segment){ends->from, ends->to, part->front_only, 0};
}

static void ask_one_by_one(const BatchTarget *target, PartAnswers *answers, const uint32_t slots[],
                           size_t count, Tally *work) {
    for (size_t i = 0; i < count; i++) {
        Segment segment = segment_of(answers, slots[i]);
        Hit hit;
        if ((answers->part.ground ? shape_ground : shape_raycast)(target->posed, &segment, work,
                                                                  &hit))
            offer_hit(answers, slots[i], &hit, target);
    }
}

static void ask_together(const BatchTarget *target, PartAnswers *answers, const uint32_t slots[],
                         size_t count, Tally *work) {
    Ends ends[BATCH_PART_LIMIT + 1];
    bool found[BATCH_PART_LIMIT];
    Hit hits[BATCH_PART_LIMIT];
    for (size_t i = 0; i < count; i++) ends[i] = answers->part.ends[slots[i]];
    ends[count] = (Ends){0};
    if (!is_at_origin(target->posed.pose)) move_ends(target->posed.pose, ends, count, ends);
    BatchPart part = {ends,
                      found,
                      hits,
                      count,
                      answers->part.ground,
                      answers->part.front_only,
                      shape_slack(target->posed)};
    index_answer(target->posed.shape->index, &part, work);
    for (size_t i = 0; i < count; i++)
        if (found[i] && hit_to_world(target->posed.pose, &hits[i]))
            offer_hit(answers, slots[i], &hits[i], target);
}

/* Under a wide target, its tiling turns plumb lines away sooner than a closer look at its box. */
static void ask_later(const BatchTarget *target, PartAnswers *answers, Tally *work) {
    enum { WORTH_A_PART = 16 };
    uint32_t slots[BATCH_PART_LIMIT] = {0};
    Box box = box_padded(target->box, vec3_splat(1e-6 + 0x1p-32 * box_magnitude(target->box)));
    size_t count = list_over_box(&answers->part, box, slots);
    if (!target->takes_parts || !answers->part.ground || count < answers->part.count / 4)
        count = keep_near(&answers->part, box, slots, count);
    if (target->takes_parts && count >= WORTH_A_PART)
        ask_together(target, answers, slots, count, work);
    else
        ask_one_by_one(target, answers, slots, count, work);
}

static void ask_trees(const WorldBatch *job, PartAnswers *answers, Tally *tally) {
    const BatchPart *part = &answers->part;
    Filter filter = *job->filter;
    filter.own_tally = tally;
    for (uint32_t slot = 0; slot < part->count; slot++) {
        Segment segment = segment_of(answers, slot);
        WorldHit first;
        const Collider *before = first.collider = owner_of_slot(answers, slot);
        if (before) first.hit = part->hits[slot];
        world_ask_trees(job->world, &filter, &segment, part->ground, job->uses_groups, &first);
        if (first.collider != before) keep_hit(answers, slot, &first.hit, first.collider);
    }
}

static void answer_slots(void *context, size_t begin, size_t end, Tally *tally) {
    const WorldBatch *job = context;
    PartAnswers answers = {job->world, batch_part(job->batch, &job->query, begin, end),
                           job->batch->owners + begin, false};
    const BatchTarget *target = job->targets, *last = target + job->target_count;
    Tally work = {0};
    if (target < last && target->takes_parts && target->group)
        ask_first(target++->group, &answers, &work);
    else
        memset(answers.part.found, 0, answers.part.count * sizeof *answers.part.found);
    for (; target < last; target++) ask_later(target, &answers, &work);
    if (job->collider_count > FEW_COLLIDERS) ask_trees(job, &answers, &work);
    for (size_t slot = 0; slot < answers.part.count && answers.has_fractions; slot++)
        answers.part.hits[slot].fraction = 0;
    work.queries = end - begin;
    tally_add(tally, work);
}

static void add_target(WorldBatch *job, BatchTarget target) {
    target.takes_parts =
        target.posed.shape->index && (!job->query.ground || is_upright(target.posed.pose));
    job->targets[job->target_count++] = target;
}

static void list_collider(BoxProbe *probe, BoxEntry *entry) {
    WorldBatch *job = (WorldBatch *)probe;
    Collider *collider = collider_of(entry);
    if (filter_ignores(job->filter, collider)) return;
    if (++job->collider_count > FEW_COLLIDERS)
        probe->limit = -1;
    else
        add_target(job, (BatchTarget){collider_shape(collider), collider_box(collider),
                                      .collider = collider});
}

static void list_targets(WorldBatch *job) {
    const BodyGroups *all = &job->world->colliders.groups;
    job->uses_groups = !filter_ignores_grouped(job->world, job->filter);
    for (size_t i = 0; i < all->count && job->uses_groups; i++)
        if (group_is_on(all->groups[i], job->filter->layers))
            add_target(job, (BatchTarget){group_shape(all->groups[i]), all->groups[i]->box,
                                          .group = all->groups[i]});
    size_t groups = job->target_count;
    job->probe =
        (BoxProbe){.reach = vec3_splat(16 * COORDINATE_LIMIT), .limit = 1, .visit = list_collider};
    walk_solids(job->world, job->filter, &job->probe, job->uses_groups);
    if (job->collider_count > FEW_COLLIDERS) job->target_count = groups;
}

static bool allows_threads(const World *world) {
    const ColliderList *bodies = &world->colliders.living[COLLIDER_BODY];
    for (size_t i = 0; i < bodies->count; i++)
        if (!index_allows_threads(bodies->items[i]->shape->index)) return false;
    return true;
}

size_t world_batch(World *world, const Filter *filter, Batch *batch, const BatchQuery *query) {
    groups_advance(world, query->count / SLOTS_PER_SLICE);
    colliders_refresh(world);
    WorldBatch job = {.world = world, .filter = filter, .batch = batch, .query = *query};
    list_targets(&job);
    for (size_t i = 0; i < job.target_count; i++)
        if (job.targets[i].takes_parts)
            index_expect_batch(job.targets[i].posed.shape->index, query);
    if (batch_threads(query) > 1 && !allows_threads(world)) job.query.threads = 1;
    return batch_run(batch, &job.query, answer_slots, &job, &world->tally);
}
