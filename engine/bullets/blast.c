#include "bullets/blast.h"

#include "actors/actor.h"
#include "bullets/events.h"

typedef struct {
    BoxProbe probe;
    const StepContext *step;
    const Filter *filter;
    Vec3 position;
    double radius;
    BlastTargets *targets;
    Hit cover; /* On the line being tried, if `is_blocked`. */
    bool is_blocked;
} Blast;

/* NULL for a collider that the blast does not see. */
static const Stance *sight_of(const Blast *blast, const Collider *collider, Stance *room) {
    if (filter_ignores(blast->filter, collider)) return NULL;
    if (!collider->stance.present && !blast->step->is_rehearsal) return NULL;
    return step_sight(blast->step, collider, blast->step->now, room);
}

static void walk(Blast *blast, ColliderKind kind, Vec3 to, double reach,
                 void (*visit)(BoxProbe *probe, BoxEntry *entry)) {
    Layers layers = blast->filter->layers;
    blast->probe = (BoxProbe){blast->position, to, vec3_splat(reach), {layers, layers}, 1, visit};
    box_tree_walk(&blast->step->world->colliders.trees[kind], &blast->probe);
}

static void try_cover(BoxProbe *probe, BoxEntry *entry) {
    Blast *blast = (Blast *)probe;
    Stance room;
    const Stance *body = sight_of(blast, collider_of(entry), &room);
    if (!body) return;
    Tally work = {0};
    Hit hit;
    Segment line = {.from = probe->from, .to = probe->to};
    if (shape_raycast((PosedShape){body->shape, &body->pose}, &line, &work, &hit) &&
        (!blast->is_blocked || hit.fraction < blast->cover.fraction)) {
        blast->cover = hit;
        blast->is_blocked = true;
        probe->limit = hit.fraction;
    }
    step_count_work(blast->step, body->shape->index, work);
}

static bool is_free(Blast *blast, Vec3 to) {
    blast->is_blocked = false;
    if (vec3_equal(blast->position, to)) return true;
    blast->step->tally->queries++;
    walk(blast, COLLIDER_BODY, to, 0, try_cover);
    return !blast->is_blocked;
}

/* `line_end` holds the actor's top, until the lines are tried. */
static void consider_actor(BoxProbe *probe, BoxEntry *entry) {
    Blast *blast = (Blast *)probe;
    const Collider *collider = collider_of(entry);
    Stance room;
    const Stance *stance = sight_of(blast, collider, &room);
    if (!stance) return;
    Vec3 nearest;
    uint32_t part =
        shape_nearest_point((PosedShape){stance->shape, &stance->pose}, blast->position, &nearest);
    double distance = vec3_distance(nearest, blast->position);
    if (distance > blast->radius) return;
    Capsule capsule = actor_capsule(as_actor(collider), stance->pose.position);
    Vec3 away = vec3_normalized(vec3_sub(blast->position, distance > 0 ? nearest : capsule.center));
    BlastTarget target = {
        .impact = {.hit = {.point = vec3_out(nearest),
                           .normal = vec3_out(vec3_is_zero(away) ? vec3(0, -1, 0) : away),
                           .distance = distance,
                           .triangle = part,
                           .front = true,
                           .center = vec3_out(blast->position)},
                   .time = blast->step->now,
                   .local_point = vec3_out(point_to_local(&stance->pose, nearest)),
                   .is_blast = true,
                   .share = blast->radius > 0 ? 1 - distance / blast->radius : 1},
        .center = capsule.center,
        .serial = collider->serial,
        .line_end = vec3_add(capsule.center, vec3(0, capsule_reach(&capsule).y, 0)),
    };
    describe_hit(collider, stance->shape, &target.impact.hit);
    *blast->step->out_of_memory |= !ARRAY_PUSH(blast->targets, target);
}

static void try_lines(Blast *blast, BlastTarget *target) {
    Vec3 ends[] = {vec3_in(target->impact.hit.point), target->center, target->line_end};
    for (size_t i = 0; i < COUNT_OF(ends); i++) {
        target->line_end = ends[i];
        if (is_free(blast, ends[i])) return;
        if (i == 0) target->blocked_at = blast->cover.point;
    }
    target->line_end = ends[0];
    target->is_covered = true;
}

static int compare_targets(const void *left, const void *right) {
    const BlastTarget *a = left, *b = right;
    double first = a->impact.hit.distance, second = b->impact.hit.distance;
    if (first != second) return first < second ? -1 : 1;
    return (a->serial > b->serial) - (a->serial < b->serial);
}

void blast_targets(const StepContext *step, Vec3 position, double radius, const Filter *filter,
                   BlastTargets *targets) {
    Blast blast = {
        .step = step, .filter = filter, .position = position, .radius = radius, .targets = targets};
    walk(&blast, COLLIDER_ACTOR, position, radius, consider_actor);
    for (size_t i = 0; i < targets->count; i++) try_lines(&blast, &targets->items[i]);
    if (targets->count > 1)
        qsort(targets->items, targets->count, sizeof *targets->items, compare_targets);
}

/* An earlier actor's callback may have removed this one. */
static void strike(const StepContext *step, Bullet *bullet, BlastTarget *target) {
    Collider *collider = collider_by_id(step->world, target->impact.hit.id);
    if (!collider || target->is_covered) return;
    Vec3 away = vec3_normalized(vec3_sub(target->center, bullet->flight.arc.origin));
    double push = target->impact.share * bullet->rules->values.blast_push;
    if (push > 0)
        actor_push(as_actor(collider), vec3_scale(vec3_is_zero(away) ? vec3(0, 1, 0) : away, push));
    if (!collider->reports || collider->id == bullet->struck) return;
    CaromEvent event = event_of(step, bullet, CAROM_EVENT_ACTOR_HIT);
    event.impact = &target->impact;
    target->impact.velocity = event.bullet.velocity;
    retain(collider);
    tell_host(step, &event);
    release(collider);
}

void bullet_explode(const StepContext *step, Bullet *bullet) {
    const CaromRules *rules = &bullet->rules->values;
    const IdList *ignored = bullet->extras ? &bullet->extras->ignored : &(IdList){0};
    Filter filter = {
        .layers = rules->layers, .ignored = ignored->items, .ignored_count = ignored->count};
    BlastTargets targets = {0};
    blast_targets(step, bullet->flight.arc.origin, rules->blast_radius, &filter, &targets);
    for (size_t i = 0; i < targets.count; i++) {
        BlastTarget *target = &targets.items[i];
        if (!target->is_covered && target->impact.hit.id != bullet->struck)
            target->impact.damage = target->impact.share * rules->blast_damage;
    }
    if (step->observer && step->observer->blast)
        step->observer->blast(step->observer, bullet, targets.items, targets.count);
    for (size_t i = 0; i < targets.count; i++) strike(step, bullet, &targets.items[i]);
    ARRAY_FREE(&targets);
}
