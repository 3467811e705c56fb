#include "bullets/events.h"

#include "base/text_block.h"

/* It takes no branch, which on the way down a heap would be a coin's toss. */
static bool comes_first(QueueKey a, QueueKey b) {
    return (a.rank < b.rank) | ((a.rank == b.rank) & (a.number < b.number));
}

/* Keys past the end of the heap name the places that are free, so a tick of a million bounces
 * needs no more room than it has bullets. */
bool queue_push(EventQueue *queue, const QueuedEvent *queued) {
    size_t hole = queue->heap.count;
    if (hole == queue->places.count) {
        if (!ARRAY_RESERVE(&queue->heap, hole + 1) || !ARRAY_RESERVE(&queue->places, hole + 1))
            return false;
        queue->heap.items[hole].place = (uint32_t)queue->places.count++;
    }
    QueueKey *keys = queue->heap.items;
    QueueKey key = {hit_rank(queued->event.state.time), queued->number, keys[hole].place,
                    id_slot(queued->bullet)};
    queue->places.items[key.place] = *queued;
    for (; hole > 0 && comes_first(key, keys[(hole - 1) / 2]); hole = (hole - 1) / 2)
        keys[hole] = keys[(hole - 1) / 2];
    keys[hole] = key;
    queue->heap.count++;
    return true;
}

bool queue_pop(EventQueue *queue, const BulletPool *pool, QueuedEvent *queued) {
    if (queue->heap.count == 0) return false;
    QueueKey *keys = queue->heap.items;
    size_t count = --queue->heap.count, hole = 0;
    QueueKey first = keys[0], last = keys[count];
    for (size_t child; (child = 2 * hole + 1) < count; hole = child) {
        child += child + 1 < count && comes_first(keys[child + 1], keys[child]);
        if (!comes_first(keys[child], last)) break;
        keys[hole] = keys[child];
    }
    keys[hole] = last;
    keys[count] = first;
    *queued = queue->places.items[first.place];
    prefetch(&queue->places.items[keys[0].place], sizeof *queued + CACHE_LINE);
    prefetch(pool_at(pool, keys[0].slot), sizeof(Bullet));
    return true;
}

CaromEvent event_of(const StepContext *step, Bullet *bullet, CaromEventKind kind) {
    FlightState state = bullet_state(step, bullet, step->now);
    return (CaromEvent){.kind = kind, .time = step->now, .bullet = bullet_info(bullet, &state)};
}

static bool add_record(EventRecords *records, const CaromEvent *event) {
    if (!ARRAY_RESERVE(records, records->count + 1)) return false;
    EventRecord record = {.event = *event};
    if (event->impact) record.event.impact = impact_copy(event->impact);
    if (event->impact && !record.event.impact) return false;
    records->items[records->count++] = record;
    return true;
}

CaromResponse tell_host(const StepContext *step, const CaromEvent *event) {
    Bullets *bullets = step->bullets;
    if (step->is_rehearsal) return CAROM_UNDECIDED;
    if (!bullets->on_event) {
        *step->out_of_memory |= !add_record(step->records, event);
        return CAROM_UNDECIDED;
    }
    ASSERT(step->keeps_order && !step->found);
    bullets->callback_depth++;
    CaromResponse answer = bullets->on_event(step->world->context, event);
    bullets->callback_depth--;
    return (unsigned)answer <= CAROM_IGNORE ? answer : CAROM_UNDECIDED;
}

bool tell(const StepContext *step, Bullet *bullet, CaromEventKind kind, const CaromImpact *impact) {
    bool is_wanted =
        rules_report(bullet->rules, kind) || (kind == CAROM_EVENT_SPAWN && bullet->user);
    bool is_observed = step->observer && kind != CAROM_EVENT_TICK && kind != CAROM_EVENT_COUNTDOWN;
    if (!is_wanted && !is_observed) return true;
    CaromEvent event = event_of(step, bullet, kind);
    event.impact = impact;
    if (kind == CAROM_EVENT_COUNTDOWN && bullet->due > step->world->tick)
        event.ticks = bullet->due - step->world->tick - 1;
    if (is_observed) tell_observer(step, bullet, &event);
    if (is_wanted) tell_host(step, &event);
    return bullet->id == event.bullet.id;
}

void describe_hit(const Collider *collider, const Shape *shape, CaromHit *hit) {
    hit->id = collider->id;
    hit->user = collider->user;
    hit->object = collider->name;
    hit->material = hit->part = NULL;
    if (shape->index) {
        const Surface *surface = mesh_surface(index_mesh(shape->index), hit->triangle);
        hit->material = shape->material ? shape->material : surface->material;
        if (surface->object) hit->object = surface->object;
    } else if (hit->triangle < shape->part_count) {
        hit->material = shape_material(shape, hit->triangle);
        hit->part = shape->parts[hit->triangle].name;
    }
}

static double damage_of(const Bullet *bullet, const Shape *shape, uint32_t piece) {
    const Rules *rules = bullet->rules;
    double damage = rules->values.damage;
    if (rules->falloff) damage *= curve_at(rules->falloff, bullet->flight.distance);
    if (bullet->extras) damage *= bullet->extras->damage_share;
    return shape->index ? damage : damage * shape->parts[piece].damage_scale;
}

CaromImpact impact_of(const StepContext *step, const Bullet *bullet, const Contact *contact,
                      const Stance *surface) {
    const Flight *flight = &bullet->flight;
    double ticks = flight->start * step->world->tick_rate;
    /* Like a ray's, the point lies on the side that the bullet came from. */
    Vec3 point = vec3_add_scaled(contact->at.point, contact->at.normal, ARC_SKIN / 100);
    CaromImpact impact = {
        .hit = {.point = vec3_out(point),
                .normal = vec3_out(contact->at.normal),
                .distance = flight->distance,
                .fraction = ticks > 0 ? ticks - (ceil(ticks) - 1) : 0,
                .triangle = contact->at.triangle,
                .front = contact->at.front,
                .center = vec3_out(flight->arc.origin)},
        .time = flight->start,
        .damage = damage_of(bullet, surface->shape, contact->at.triangle),
        .velocity = vec3_out(flight->arc.velocity),
        .local_point = vec3_out(point_to_local(&surface->pose, contact->at.point)),
        .penetration = bullet_penetration(bullet),
    };
    describe_hit(contact->collider, surface->shape, &impact.hit);
    return impact;
}

CaromImpact *impact_copy(const CaromImpact *impact) {
    const CaromHit *hit = &impact->hit;
    size_t size = sizeof *impact + impact->pierced_count * sizeof(CaromPierced);
    size_t text = text_size(hit->material) + text_size(hit->object) + text_size(hit->part);
    for (size_t i = 0; i < impact->pierced_count; i++)
        text += text_size(impact->pierced[i].material);
    CaromImpact *copy = malloc(size + text);
    if (!copy) return NULL;
    char *room = (char *)copy + size;
    CaromPierced *pierced = (CaromPierced *)(copy + 1);
    *copy = *impact;
    copy->hit.material = text_place(&room, hit->material);
    copy->hit.object = text_place(&room, hit->object);
    copy->hit.part = text_place(&room, hit->part);
    copy->pierced = pierced;
    for (size_t i = 0; i < impact->pierced_count; i++)
        pierced[i] = (CaromPierced){text_place(&room, impact->pierced[i].material),
                                    impact->pierced[i].thickness};
    return copy;
}

static int compare_records(const void *left, const void *right) {
    const EventRecord *a = left, *b = right;
    QueueKey first = {hit_rank(a->event.time), a->event.bullet.number, 0, 0};
    QueueKey second = {hit_rank(b->event.time), b->event.bullet.number, 0, 0};
    if (comes_first(first, second)) return -1;
    return comes_first(second, first) ? 1 : (a->order > b->order) - (a->order < b->order);
}

void records_sort(EventRecords *records, size_t first) {
    if (records->count - first < 2) return;
    for (size_t i = first; i < records->count; i++) records->items[i].order = i;
    qsort(&records->items[first], records->count - first, sizeof *records->items, compare_records);
}

void records_clear(EventRecords *records) {
    for (size_t i = 0; i < records->count; i++) free((void *)records->items[i].event.impact);
    records->count = 0;
}
