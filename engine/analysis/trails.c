#include "analysis/trails.h"

#include "bullets/events.h"

enum { BYTE_LIMIT = 64 << 20, POINTS_PER_TRAIL = 256 };

#define SECONDS_PER_POINT 0.04

/* A ring of the trails whose numbers run from `oldest` up to `next`. One with no legs is lost. */
struct Trails {
    Observer observer;
    Bullets *bullets;
    uint64_t oldest, next;
    size_t bytes;
    Trail *ring;
    size_t capacity; /* A power of two. */
    bool is_paused;
    double paused_at; /* The world's time. */
};

static Trail *slot_of(const Trails *trails, uint64_t number) {
    return &trails->ring[number & (trails->capacity - 1)];
}

static size_t bytes_of(const Trail *trail) {
    return trail->legs.capacity * sizeof(Leg) +
           (trail->contacts.count + trail->blast.count) * (sizeof(TrailHit) + sizeof(CaromImpact));
}

static void drop_hits_after(TrailHits *hits, double time) {
    while (hits->count > 0 && hits->items[hits->count - 1].impact->time > time) {
        const TrailHit *last = &hits->items[--hits->count];
        release(last->collider);
        free(last->impact);
    }
}

static void cut_back(Trail *trail, double time) {
    drop_hits_after(&trail->contacts, time);
    drop_hits_after(&trail->blast, time);
    while (trail->legs.count > 0 && trail->legs.items[trail->legs.count - 1].flight.start > time)
        release(trail->legs.items[--trail->legs.count].rules);
}

static void drop(Trails *trails, uint64_t number) {
    Trail *trail = slot_of(trails, number);
    trails->bytes -= bytes_of(trail);
    cut_back(trail, -INFINITY);
    release(trail->owner);
    ARRAY_FREE(&trail->legs);
    ARRAY_FREE(&trail->contacts);
    ARRAY_FREE(&trail->blast);
    *trail = (Trail){0};
}

static bool resize_ring(Trails *trails, size_t capacity) {
    Trail *ring = calloc(capacity, sizeof *ring);
    if (!ring) return false;
    for (uint64_t number = trails->oldest; number < trails->next; number++)
        ring[number & (capacity - 1)] = *slot_of(trails, number);
    free(trails->ring);
    trails->ring = ring;
    trails->capacity = capacity;
    return true;
}

static void make_room(Trails *trails) {
    while (trails->next - trails->oldest >= TRAILS_KEPT &&
           !pool_find(&trails->bullets->pool, slot_of(trails, trails->oldest)->bullet))
        drop(trails, trails->oldest++);
    if (trails->next - trails->oldest < trails->capacity) return;
    if (trails->capacity == TRAIL_LIMIT || !resize_ring(trails, 2 * trails->capacity))
        drop(trails, trails->oldest++);
}

static void begin_trail(Trails *trails, const Bullet *bullet) {
    for (; trails->next <= bullet->number; trails->next++) make_room(trails);
    Leg *first_leg = malloc(sizeof *first_leg); /* Most trails never need room for a second. */
    trails->bytes += first_leg ? sizeof *first_leg : 0;
    *slot_of(trails, bullet->number) = (Trail){
        .bullet = bullet->id,
        .number = bullet->number,
        .owner = retain(bullet->owner),
        .legs = {first_leg, 0, first_leg != NULL},
        .known_until = INFINITY,
    };
}

/* The bullet's trail, to be changed and then closed. NULL if it has none. */
static Trail *open_trail(Trails *trails, const Bullet *bullet) {
    if (trails->is_paused) return NULL;
    if (bullet->number >= trails->next) begin_trail(trails, bullet);
    Trail *trail = bullet->number >= trails->oldest ? slot_of(trails, bullet->number) : NULL;
    if (!trail || trail->bullet != bullet->id) return NULL;
    trails->bytes -= bytes_of(trail);
    trail->changed_tick = trails->bullets->world->tick;
    return trail;
}

static void close_trail(Trails *trails, const Trail *trail) {
    trails->bytes += bytes_of(trail);
    while (trails->bytes > BYTE_LIMIT) drop(trails, trails->oldest++);
}

static void add_leg(Trail *trail, const Bullet *bullet, const Forces *forces) {
    if (trail->known_until != INFINITY) return;
    Leg leg = {bullet->flight, forces->vary ? *forces : (Forces){.pull = forces->pull},
               bullet->rules};
    if (trail->legs.count < TRAIL_LEG_LIMIT && ARRAY_PUSH(&trail->legs, leg))
        retain(leg.rules);
    else
        trail->known_until = leg.flight.start;
}

static void note_launch(Observer *self, const Bullet *bullet, const Forces *forces) {
    Trail *trail = open_trail((Trails *)self, bullet);
    if (!trail) return;
    add_leg(trail, bullet, forces);
    close_trail((Trails *)self, trail);
}

static TrailHit *add_hit(const Trails *trails, TrailHits *hits, const CaromImpact *impact) {
    TrailHit hit = {.impact = impact_copy(impact)};
    if (!hit.impact || !ARRAY_PUSH(hits, hit)) {
        free(hit.impact);
        return NULL;
    }
    TrailHit *added = &hits->items[hits->count - 1];
    added->collider = retain(ids_find(&trails->bullets->world->ids, impact->hit.id));
    return added;
}

/* Until its response is told, a contact stands as one whose on_hit destroyed the bullet. */
static void note_contact(const Trails *trails, Trail *trail, const CaromEvent *event) {
    if (trail->known_until != INFINITY) return;
    if (event->kind == CAROM_EVENT_CONTACT) {
        TrailHit *hit = add_hit(trails, &trail->contacts, event->impact);
        if (hit) hit->impact->response = CAROM_STOP;
        if (hit) hit->impact->decided_by = "on_hit";
        return;
    }
    TrailHit *last =
        trail->contacts.count ? &trail->contacts.items[trail->contacts.count - 1] : NULL;
    CaromImpact *decided =
        last && last->impact->time == event->time ? impact_copy(event->impact) : NULL;
    if (!decided) return;
    free(last->impact);
    last->impact = decided;
    if (decided->response != CAROM_STOP) last->departure = vec3_in(event->bullet.velocity);
}

static void note_event(Observer *self, const Bullet *bullet, const CaromEvent *event) {
    Trails *trails = (Trails *)self;
    Trail *trail = open_trail(trails, bullet);
    if (!trail) return;
    if (event->kind == CAROM_EVENT_CONTACT || event->kind == CAROM_EVENT_HIT)
        note_contact(trails, trail, event);
    if (event->kind == CAROM_EVENT_END) {
        trail->reason = event->reason;
        trail->last = event->bullet;
        trail->known_until = lesser(trail->known_until, event->time);
    }
    close_trail(trails, trail);
}

static void note_blast(Observer *self, const Bullet *bullet, const BlastTarget *targets,
                       size_t count) {
    Trails *trails = (Trails *)self;
    Trail *trail = open_trail(trails, bullet);
    if (!trail) return;
    trail->has_exploded = true;
    for (size_t i = 0; i < count; i++) {
        TrailHit *hit = add_hit(trails, &trail->blast, &targets[i].impact);
        if (!hit) break;
        hit->is_covered = targets[i].is_covered;
        hit->line_end = targets[i].line_end;
        hit->blocked_at = targets[i].blocked_at;
    }
    close_trail(trails, trail);
}

/* A trail is kept if it is known up to the restored moment: its bullet had ended by then, or is
 * alive and was followed that far. */
static void go_back(Trails *trails, Trail *trail, double time_before) {
    double now = trails->bullets->world->now;
    bool is_alive = pool_find(&trails->bullets->pool, trail->bullet);
    if (!is_alive && trail->reason != CAROM_END_NOT_YET && trail->known_until <= now) return;
    if (!is_alive || now > time_before) {
        drop(trails, trail->number);
        return;
    }
    if (trail->changed_tick < trails->bullets->world->tick) return;
    trails->bytes -= bytes_of(trail);
    cut_back(trail, now);
    if (trail->known_until >= now) trail->known_until = INFINITY;
    trail->reason = CAROM_END_NOT_YET;
    trail->has_exploded = false;
    trails->bytes += bytes_of(trail);
}

static void note_restoring(Observer *self, double time_before) {
    Trails *trails = (Trails *)self;
    if (trails->is_paused) return;
    uint64_t next = trails->bullets->next_number;
    while (trails->next > next && trails->next > trails->oldest) drop(trails, --trails->next);
    for (uint64_t number = trails->oldest; number < trails->next; number++)
        if (slot_of(trails, number)->bullet) go_back(trails, slot_of(trails, number), time_before);
    while (trails->oldest < trails->next && next - trails->oldest > TRAIL_LIMIT)
        drop(trails, trails->oldest++);
    if (trails->oldest == trails->next) trails->oldest = trails->next = next;
    for (; trails->next < next; trails->next++) make_room(trails);
}

static void destroy(Observer *self) {
    Trails *trails = (Trails *)self;
    while (trails->oldest < trails->next) drop(trails, trails->oldest++);
    free(trails->ring);
    free(trails);
}

Trails *trails_of(const Bullets *bullets) {
    return (Trails *)bullets->observer;
}

Trails *trails_record(Bullets *bullets) {
    if (bullets->observer) return trails_of(bullets);
    Trails *trails = calloc(1, sizeof *trails);
    if (!trails || !resize_ring(trails, 64)) {
        free(trails);
        return NULL;
    }
    trails->observer = (Observer){note_event, note_launch, note_blast, note_restoring, destroy};
    trails->bullets = bullets;
    trails->oldest = trails->next = bullets->next_number;
    bullets->observer = &trails->observer;
    return trails;
}

void trails_pause(Trails *trails) {
    if (!trails->is_paused) trails->paused_at = trails->bullets->world->now;
    trails->is_paused = true;
}

/* A shot that is fired again has its old number but a new id, so each trail is told the new one. */
void trails_resume(Trails *trails) {
    if (!trails->is_paused) return;
    trails->is_paused = false;
    size_t slot = 0;
    for (const Bullet *bullet; (bullet = pool_next(&trails->bullets->pool, MARK_LIVING, &slot));)
        if (trails_find(trails, bullet->number))
            slot_of(trails, bullet->number)->bullet = bullet->id;
    note_restoring(&trails->observer, trails->paused_at);
}

const Trail *trails_find(const Trails *trails, uint64_t number) {
    if (!trails || number < trails->oldest || number >= trails->next) return NULL;
    const Trail *trail = slot_of(trails, number);
    return trail->legs.count ? trail : NULL;
}

const Trail *trails_recent(const Trails *trails, size_t rank) {
    return trails && rank < trails->next ? trails_find(trails, trails->next - 1 - rank) : NULL;
}

static bool add_points(PointList *points, const Leg *leg, double end, double pace) {
    double start = leg->flight.start;
    bool is_straight = vec3_is_zero(leg->forces.pull) && vec3_is_zero(leg->forces.wind);
    int count = is_straight ? 1 : (int)clamp(ceil((end - start) / pace), 1, POINTS_PER_TRAIL);
    Path path;
    path_begin(&path, &leg->flight, &leg->forces);
    for (int i = 0; i <= count; i++)
        if (!ARRAY_PUSH(points, path_state_at(&path, start + (end - start) * i / count).position))
            return false;
    return true;
}

bool trail_path(const Trail *trail, double until, PointList *points) {
    const Leg *legs = trail->legs.items;
    until = lesser(until, trail->known_until);
    double pace = greater((until - legs[0].flight.start) / POINTS_PER_TRAIL, SECONDS_PER_POINT);
    points->count = 0;
    for (size_t i = 0; i < trail->legs.count; i++) {
        double end = i + 1 < trail->legs.count ? legs[i + 1].flight.start : until;
        if (!add_points(points, &legs[i], greater(end, legs[i].flight.start), pace)) return false;
    }
    return true;
}
