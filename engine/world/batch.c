/* An index answers many slots at once several times faster than it answers them one by one. So a
 * batch goes to each group in turn, and to each other collider too while those are few. */
#include "world/batch.h"

#include <string.h>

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

/* The answers so far. An owner counts only where its slot is found. */
typedef struct {
    BatchPart part;
    Collider *owners[BATCH_PART_LIMIT];
} PartAnswers;

static Collider *owner_of(const BatchTarget *target, Hit *hit) {
    return target->group ? group_owner(target->group, &hit->triangle) : target->collider;
}

/* Lists the slots that are found, without a branch that would be a coin's toss. */
static size_t list_found(const BatchPart *part, uint32_t slots[BATCH_PART_LIMIT + 1]) {
    size_t count = 0;
    for (uint32_t slot = 0; slot < part->count; slot++) {
        slots[count] = slot;
        count += part->found[slot];
    }
    return count;
}

static Ends local_ends(const Pose *pose, const Ends *ends) {
    return (Ends){point_to_local(pose, ends->from), point_to_local(pose, ends->to)};
}

/* The first target is asked about every slot, and writes its answers in place. */
static void ask_first(const BatchTarget *target, PartAnswers *answers, Tally *work) {
    const Pose pose = *target->posed.pose;
    BatchPart part = answers->part;
    Ends local[BATCH_PART_LIMIT + 1];
    if (!is_at_origin(&pose)) {
        for (size_t slot = 0; slot < part.count; slot++)
            local[slot] = local_ends(&pose, &part.ends[slot]);
        local[part.count] = (Ends){0};
        part.ends = local;
        part.slack = shape_slack(target->posed);
    }
    index_answer(target->posed.shape->index, &part, work);
    uint32_t slots[BATCH_PART_LIMIT + 1];
    size_t count = list_found(&part, slots);
    for (size_t i = 0; i < count; i++)
        answers->owners[slots[i]] = owner_of(target, &part.hits[slots[i]]);
    for (size_t i = 0; i < count && part.ends == local; i++)
        hit_to_world(&pose, &part.hits[slots[i]]);
}

/* Lists the slots whose way, as far as their hit, comes near the box as seen from above. */
static size_t list_near(const BatchPart *part, Box box, uint32_t slots[BATCH_PART_LIMIT + 1]) {
    box = box_padded(box, vec3_splat(1e-6 + 0x1p-32 * box_magnitude(box)));
    size_t count = 0;
    for (uint32_t slot = 0; slot < part->count; slot++) {
        const Vec3 *from = &part->ends[slot].from, *to = part->ground ? from : &part->ends[slot].to;
        double gap_x =
            greater(lesser(from->x, to->x) - box.max.x, box.min.x - greater(from->x, to->x));
        double gap_z =
            greater(lesser(from->z, to->z) - box.max.z, box.min.z - greater(from->z, to->z));
        slots[count] = slot;
        count += greater(gap_x, gap_z) <= 0;
    }
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        Ends ends = part->ends[slots[i]];
        if (part->ground) ends.to = vec3(ends.from.x, lesser(box.min.y, ends.from.y), ends.from.z);
        slots[kept] = slots[i];
        kept += nearly_touches(
            box_between(ends.from, part->found[slots[i]] ? part->hits[slots[i]].point : ends.to),
            box);
    }
    return kept;
}

static void offer_hit(PartAnswers *answers, uint32_t slot, const Hit *hit, Collider *owner) {
    const BatchPart *part = &answers->part;
    if (part->found[slot] &&
        !comes_before(hit, owner, &part->hits[slot], answers->owners[slot], part->ground))
        return;
    part->found[slot] = true;
    part->hits[slot] = *hit;
    answers->owners[slot] = owner;
}

static Segment segment_of(const World *world, const BatchPart *part, uint32_t slot) {
    const Ends *ends = &part->ends[slot];
    return part->ground ? world_plumb_line(world, ends->from, part->front_only)
                        : (Segment){ends->from, ends->to, part->front_only, 0};
}

static void ask_one_by_one(const World *world, const BatchTarget *target, PartAnswers *answers,
                           const uint32_t slots[], size_t count, Tally *work) {
    for (size_t i = 0; i < count; i++) {
        Segment segment = segment_of(world, &answers->part, slots[i]);
        Hit hit;
        if (!(answers->part.ground ? shape_ground : shape_raycast)(target->posed, &segment, work,
                                                                   &hit))
            continue;
        Collider *owner = owner_of(target, &hit);
        offer_hit(answers, slots[i], &hit, owner);
    }
}

static void ask_together(const BatchTarget *target, PartAnswers *answers, const uint32_t slots[],
                         size_t count, Tally *work) {
    Ends ends[BATCH_PART_LIMIT + 1];
    bool found[BATCH_PART_LIMIT];
    Hit hits[BATCH_PART_LIMIT];
    for (size_t i = 0; i < count; i++)
        ends[i] = local_ends(target->posed.pose, &answers->part.ends[slots[i]]);
    ends[count] = (Ends){0};
    BatchPart part = {ends,
                      found,
                      hits,
                      count,
                      answers->part.ground,
                      answers->part.front_only,
                      shape_slack(target->posed)};
    index_answer(target->posed.shape->index, &part, work);
    for (size_t i = 0; i < count; i++) {
        if (!found[i]) continue;
        hit_to_world(target->posed.pose, &hits[i]);
        Collider *owner = owner_of(target, &hits[i]);
        offer_hit(answers, slots[i], &hits[i], owner);
    }
}

static void ask_later(const World *world, const BatchTarget *target, PartAnswers *answers,
                      Tally *work) {
    enum { WORTH_A_PART = 16 };
    uint32_t slots[BATCH_PART_LIMIT + 1];
    size_t count = list_near(&answers->part, target->box, slots);
    if (target->takes_parts && count >= WORTH_A_PART)
        ask_together(target, answers, slots, count, work);
    else
        ask_one_by_one(world, target, answers, slots, count, work);
}

static void ask_trees(const WorldBatch *job, PartAnswers *answers, Tally *tally) {
    const BatchPart *part = &answers->part;
    Filter filter = *job->filter;
    filter.own_tally = tally;
    for (uint32_t slot = 0; slot < part->count; slot++) {
        Segment segment = segment_of(job->world, part, slot);
        WorldHit first;
        first.collider = part->found[slot] ? answers->owners[slot] : NULL;
        if (first.collider) first.hit = part->hits[slot];
        world_ask_trees(job->world, &filter, &segment, part->ground, job->uses_groups, &first);
        if (first.collider) offer_hit(answers, slot, &first.hit, first.collider);
    }
}

static void answer_slots(void *context, size_t begin, size_t end, Tally *tally) {
    const WorldBatch *job = context;
    PartAnswers answers;
    answers.part = batch_part(job->batch, &job->query, begin, end);
    const BatchTarget *target = job->targets, *last = target + job->target_count;
    Tally work = {0};
    if (target < last && target->takes_parts && target->group)
        ask_first(target++, &answers, &work);
    else
        memset(answers.part.found, 0, answers.part.count * sizeof *answers.part.found);
    for (; target < last; target++) ask_later(job->world, target, &answers, &work);
    if (job->collider_count > FEW_COLLIDERS) ask_trees(job, &answers, &work);

    uint32_t slots[BATCH_PART_LIMIT + 1];
    for (size_t i = 0, count = list_found(&answers.part, slots); i < count; i++) {
        job->batch->owners[begin + slots[i]] = answers.owners[slots[i]]->id;
        if (job->query.ground) answers.part.hits[slots[i]].fraction = 0;
    }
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
