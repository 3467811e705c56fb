/* A world's bullets as a whole, and the context in which one of them is flown: which tick it is,
 * how the colliders look, and where the work is booked. */
#pragma once

#include "bullets/bullet.h"
#include "world/mover_map.h"
#include "world/query.h"

typedef struct {
    Collider *collider; /* NULL for none. */
    ArcContact at;      /* In the world's coordinates. On an actor, `triangle` is the part. */
} Contact;

typedef enum {
    EVENT_CONTACT,
    EVENT_FUSE,
    EVENT_LIFETIME,
    EVENT_DISTANCE,
    EVENT_DECAY,
    EVENT_REST,
    EVENT_EXIT,   /* It leaves what it has pierced. */
    EVENT_VOLUME, /* It enters or leaves one. */
    EVENT_REVIEW, /* Nothing that a host sees: the path is worked out afresh. */
    EVENT_END,    /* It ended on another thread, and has yet to explode. */
} EventKind;

/* The next thing that happens to a bullet. */
typedef struct {
    EventKind kind;
    FlightState state; /* As the bullet arrives. For the end of its lifetime, only the time. */
    Contact contact;   /* For a contact or a fuse. */
} BulletEvent;

typedef struct {
    BulletEvent event;
    CaromBulletId bullet;
    CaromId collider; /* Of its contact. A callback may remove that while the event waits. */
    uint64_t number;
    uint32_t plan;
    int earlier_events; /* In this tick, of this bullet and of those whose callbacks fired it. */
} QueuedEvent;

typedef struct {
    uint64_t rank, number;
    uint32_t place, slot; /* Of the event in the queue, and of its bullet in the pool. */
} QueueKey;

/* The events of this tick, which come off in order of time and then of the bullets' numbers. */
typedef struct {
    ARRAY(QueueKey) heap;
    ARRAY(QueuedEvent) places;
} EventQueue;

typedef enum { WRITE_POSITION, WRITE_VELOCITY, WRITE_PENETRATION, WRITE_TARGET } WriteKind;

typedef struct {
    CaromBulletId bullet;
    WriteKind kind;
    Vec3 vector;
    double penetration;
    bool has_target;
    CaromId target;
} Write;

/* An event that waits for the host to read it. It owns its impact. */
typedef struct {
    CaromEvent event;
    size_t order;
} EventRecord;

typedef ARRAY(EventRecord) EventRecords;

typedef struct BlastTarget BlastTarget;

/* One who looks on and changes nothing: the trails, or a prediction. It hears of every event, but
 * of no tick or countdown. All but `event` may be NULL. */
typedef struct Observer Observer;
struct Observer {
    void (*event)(Observer *self, const Bullet *bullet, const CaromEvent *event);
    void (*launch)(Observer *self, const Bullet *bullet, const Forces *forces);
    void (*blast)(Observer *self, const Bullet *bullet, const BlastTarget *targets, size_t count);
    void (*restored)(Observer *self, double time_before);
    void (*destroy)(Observer *self);
};

typedef struct {
    Vec3 wind;
    double density, sound_speed;
} Air;

typedef struct {
    World *world;
    BulletPool pool;
    uint64_t next_number;
    uint64_t history; /* A hash of how and where the ended bullets ended. */
    Projectiles projectiles;
    Materials *materials; /* Retained. May be NULL. */
    bool rules_changed;
    Air air;        /* As the bullets in flight feel it. */
    Vec3 next_wind; /* What they will feel from the next tick on. */

    Box arena; /* Holds all that moves or is newly there, with room to spare. */

    int threads;
    CaromResponse (*on_event)(void *context, const CaromEvent *event); /* May be NULL. */
    int callback_depth;
    bool may_call_back; /* Some rules or some collider has asked for events. */
    EventRecords records;
    Observer *observer; /* Owned. May be NULL. */

    /* These are empty between ticks. */
    EventQueue queue;
    int earlier_events; /* Of the event being handled. */
    ARRAY(Write) postponed;
    ARRAY(Bullet) unreported; /* They have ended, within the report of another's end. */
    bool is_reporting_end;
    MoverMap *mover_map; /* Only its memory is kept. May be NULL. */
} Bullets;

typedef ARRAY(QueuedEvent) QueuedEvents;

typedef struct {
    World *world;
    Bullets *bullets;
    Air air;
    int64_t tick; /* Its number: one more than the ticks done. */
    double begin, end, now;

    /* A rehearsal sees every collider standing still where it is now, and tells no host. */
    bool is_rehearsal;
    /* Bullets affect each other only through callbacks. Where there can be none, each is flown
     * through its whole tick at once, and otherwise its events wait their turn in the queue. */
    bool keeps_order;
    Observer *observer;
    const MoverMap *movers; /* NULL if every bullet is taken to be near whatever moves. */

    /* These point into the world, unless this is a rehearsal or one of several threads. */
    Tally *tally;
    uint64_t *hits;
    bool *out_of_memory;
    EventRecords *records;
    QueuedEvents *found; /* A thread's events for the queue. NULL puts them straight there. */
} StepContext;

/* For the tick under way, or between ticks the next. */
StepContext step_context(Bullets *bullets);

/* What a rehearsal or a thread counts for itself. */
typedef struct {
    Tally tally;
    uint64_t hits;
    bool out_of_memory;
} Ledger;

void step_book_to(StepContext *step, Ledger *ledger);
StepContext rehearsal_context(Bullets *bullets, Ledger *ledger);
void step_go_to_tick(StepContext *step, int64_t tick);

static inline bool step_sees_moving(const StepContext *step, const Collider *collider) {
    return collider->moving && !step->is_rehearsal;
}

/* The collider at that moment, with its pose then. The answer may be put in `room`. */
const Stance *step_sight_changing(const StepContext *step, const Collider *collider, double time,
                                  Stance *room);

static inline const Stance *step_sight(const StepContext *step, const Collider *collider,
                                       double time, Stance *room) {
    if (!collider->moving && !collider->edited) return &collider->stance;
    return step_sight_changing(step, collider, time, room);
}

/* Books one search of the map for the bullet, and the work of one on an index. */
static inline void step_count_query(const StepContext *step, Bullet *bullet) {
    bullet->queries++;
    step->tally->queries++;
}

/* An index keeps totals of its own, which only the world's own thread may write. */
static inline void step_count_work(const StepContext *step, Index *index, Tally work) {
    book_work(step->tally, step->tally == &step->world->tally ? index : NULL, work);
}

/* Makes them on first use. NULL, and noted, when memory runs out. */
Extras *bullet_extras(const StepContext *step, Bullet *bullet);

void bullet_forces(const StepContext *step, const Bullet *bullet, Forces *forces);

/* The bullet's path from the stride that it is on as the tick begins. */
void bullet_path(const StepContext *step, Bullet *bullet, Path *path);

/* Where it is at that time, which is in the tick. */
FlightState bullet_state(const StepContext *step, Bullet *bullet, double time);

CaromBulletInfo bullet_info(const Bullet *bullet, const FlightState *state);

void bullets_free(Bullets *bullets);
