#include "world/trails.h"

enum { BYTE_LIMIT = 64 << 20, POINTS_PER_TRAIL = 256 };

#define SECONDS_PER_POINT 0.04

/* A ring of the trails whose ids run from `oldest` up to `next`. One with no legs is lost. */
struct Trails {
    const World *world;
    uint64_t oldest, next;
    size_t bytes;
    Trail *ring;
    size_t capacity; /* A power of two. */
};

static Trail *slot_of(const Trails *trails, uint64_t id) {
    return &trails->ring[id & (trails->capacity - 1)];
}

static size_t bytes_of(const Trail *trail) {
    return trail->legs.capacity * sizeof(Leg) + trail->touches.capacity * sizeof(Touch);
}

static void drop_oldest(Trails *trails) {
    Trail *trail = slot_of(trails, trails->oldest++);
    trails->bytes -= bytes_of(trail);
    for (size_t i = 0; i < trail->touches.count; i++)
        collider_release(trail->touches.items[i].contact.collider);
    collider_release(trail->owner);
    rules_release(trail->rules);
    ARRAY_FREE(&trail->legs);
    ARRAY_FREE(&trail->touches);
    *trail = (Trail){0};
}

static bool resize_ring(Trails *trails, size_t capacity) {
    Trail *ring = calloc(capacity, sizeof *ring);
    if (!ring) return false;
    for (uint64_t id = trails->oldest; id < trails->next; id++)
        ring[id & (capacity - 1)] = *slot_of(trails, id);
    free(trails->ring);
    trails->ring = ring;
    trails->capacity = capacity;
    return true;
}

static void make_room(Trails *trails) {
    while (trails->next - trails->oldest >= TRAILS_KEPT &&
           !ref_is_alive(slot_of(trails, trails->oldest)->ref))
        drop_oldest(trails);
    if (trails->next - trails->oldest < trails->capacity) return;
    if (trails->capacity == TRAIL_LIMIT || !resize_ring(trails, 2 * trails->capacity))
        drop_oldest(trails);
}

static void begin_trail(Trails *trails, const Bullet *bullet) {
    for (; trails->next <= bullet->id; trails->next++) make_room(trails);
    Leg *first_leg = malloc(sizeof *first_leg); /* Most trails never need room for a second. */
    trails->bytes += first_leg ? sizeof *first_leg : 0;
    *slot_of(trails, bullet->id) = (Trail){
        .ref = bullet_ref((Bullet *)bullet),
        .owner = collider_retain(bullet->owner),
        .legs = {first_leg, 0, first_leg != NULL},
        .known_until = INFINITY,
        .reason = END_NOT_YET,
    };
}

static void note_launch(Trail *trail, const World *world, const Bullet *bullet) {
    Leg leg = {bullet->flight, bullet_forces(world, bullet)};
    if (trail->legs.count == TRAIL_LEG_LIMIT || !ARRAY_PUSH(&trail->legs, leg))
        trail->known_until = leg.flight.start;
}

/* Until an outcome is told, the contact stands as one whose on_hit destroyed the bullet. */
static void note_arrival(Trail *trail, const News *news) {
    Touch touch = {*news->contact, news->arrival, vec3_splat(0), {RESPONSE_STOP, "on_hit"}};
    if (ARRAY_PUSH(&trail->touches, touch)) collider_retain(news->contact->collider);
}

static void note_outcome(Trail *trail, const News *news) {
    if (trail->touches.count == 0) return;
    Touch *touch = &trail->touches.items[trail->touches.count - 1];
    if (touch->arrival.time != news->arrival.time) return;
    touch->outcome = news->outcome;
    if (news->outcome.response != RESPONSE_STOP)
        touch->departure = news->bullet->flight.arc.velocity;
}

static void note_end(Trail *trail, const News *news) {
    const Bullet *bullet = news->bullet;
    trail->reason = news->reason;
    trail->last_position = bullet->flight.arc.origin;
    trail->end_time = bullet->flight.start;
    trail->known_until = lesser(trail->known_until, trail->end_time);
    trail->bounces = bullet->bounces;
    trail->queries = bullet->queries;
}

static void notify(void *context, const News *news) {
    Trails *trails = context;
    const Bullet *bullet = news->bullet;
    if (bullet->id >= trails->next) begin_trail(trails, bullet);
    if (bullet->id < trails->oldest) return;
    Trail *trail = slot_of(trails, bullet->id);
    if (!trail->ref.bullet) return;

    rules_retain(bullet->rules);
    rules_release(trail->rules);
    trail->rules = bullet->rules;

    trails->bytes -= bytes_of(trail);
    bool growing = trail->known_until == INFINITY;
    if (news->kind == NEWS_LAUNCH && growing) note_launch(trail, trails->world, bullet);
    if (news->kind == NEWS_ARRIVAL && growing) note_arrival(trail, news);
    if (news->kind == NEWS_CONTACT) note_outcome(trail, news);
    if (news->kind == NEWS_END) note_end(trail, news);
    trails->bytes += bytes_of(trail);
    while (trails->bytes > BYTE_LIMIT) drop_oldest(trails);
}

static void release(void *context) {
    Trails *trails = context;
    while (trails->oldest < trails->next) drop_oldest(trails);
    free(trails->ring);
    free(trails);
}

Trails *trails_of(const World *world) {
    const Observer *observer = &world->bullets.observer;
    return observer->notify == notify ? observer->context : NULL;
}

Trails *trails_record(World *world) {
    if (trails_of(world)) return trails_of(world);
    Trails *trails = calloc(1, sizeof *trails);
    if (!trails || !resize_ring(trails, 64)) {
        free(trails);
        return NULL;
    }
    trails->world = world;
    trails->oldest = trails->next = world->bullets.next_id;
    world->bullets.observer = (Observer){.notify = notify, .release = release, .context = trails};
    return trails;
}

const Trail *trails_find(const Trails *trails, uint64_t id) {
    if (!trails || id < trails->oldest || id >= trails->next) return NULL;
    const Trail *trail = slot_of(trails, id);
    return trail->legs.count ? trail : NULL;
}

const Trail *trails_recent(const Trails *trails, size_t rank) {
    return trails && rank < trails->next ? trails_find(trails, trails->next - 1 - rank) : NULL;
}

static bool add_leg(PointList *points, Leg leg, double end, double pace) {
    double start = leg.flight.start;
    bool straight = vec3_is_zero(leg.forces.pull) && vec3_is_zero(leg.flight.arc.acceleration);
    int count = straight ? 1 : (int)clamp(ceil((end - start) / pace), 1, POINTS_PER_TRAIL);
    for (int i = 0; i <= count; i++) {
        double time = start + (end - start) * i / count;
        flight_catch_up(&leg.flight, &leg.forces, time);
        if (!ARRAY_PUSH(points, arc_position(&leg.flight.arc, time - leg.flight.start)))
            return false;
    }
    return true;
}

bool trail_path(const Trail *trail, double until, PointList *points) {
    const Leg *legs = trail->legs.items;
    until = lesser(until, trail->known_until);
    double pace = greater((until - legs[0].flight.start) / POINTS_PER_TRAIL, SECONDS_PER_POINT);
    points->count = 0;
    for (size_t i = 0; i < trail->legs.count; i++) {
        double end = i + 1 < trail->legs.count ? legs[i + 1].flight.start : until;
        if (!add_leg(points, legs[i], greater(end, legs[i].flight.start), pace)) return false;
    }
    return true;
}
