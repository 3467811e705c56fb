/* One bullet, and the pool that holds a world's bullets. A plain bullet is 192 bytes. Whatever few
 * bullets need lives in their Extras. */
#pragma once

#include "ballistics/flight.h"
#include "base/prefetch.h"
#include "bullets/rules.h"
#include "world/volume.h"

/* A surface that a bullet slides or rests on. */
typedef struct {
    CaromId collider;
    Vec3 normal, velocity;
    double friction, rest_speed;
} Support;

enum { MAX_SUPPORTS = 3 };

typedef enum { EXIT_NONE, EXIT_AHEAD, EXIT_REACHED } ExitState;

/* Where a bullet will leave what it has pierced, in that thing's coordinates. */
typedef struct {
    ExitState state;
    Vec3 point, normal;
    uint32_t piece;
    double time; /* From an actor. The way out of a body is found as the bullet goes. */
    double thickness, cost, speed_share;
} Exit;

/* A collider that a bullet is going through, or has gone through. */
typedef struct {
    CaromId collider;
    bool pierced; /* Otherwise it was ignored. */
    Exit exit;

    /* Bodies only. */
    Vec3 anchor;    /* Up to where crossings are counted, in the body's coordinates. */
    int depth;      /* How many of the body's solids the centre is inside. */
    bool crossed;   /* The centre has gone through a surface. */
    double skimmed; /* How far it has come touching the body but not inside. */
} Passage;

/* A length of the flight, by distance flown, for which penetration has been paid. */
typedef struct {
    double begin, end, hardness;
} Stretch;

typedef struct {
    bool has_target;
    bool is_drawn_in;  /* It began at rest, and gathers speed towards the target. */
    bool is_extending; /* It flies on, until the target is outside its turning circle. */
    bool is_governed;  /* It is at its max_speed, and `thrust` is what keeps it there. */
    CaromId target;    /* 0 for a fixed point. */
    Vec3 point, steering;
    double review, thrust; /* The steering holds until `review`, which is 0 without any. */
} Homing;

/* A tube around an arc that is known to hold nothing that stands still, until `end`. */
typedef struct {
    Arc arc;
    double start, end;
    double next_try;
} Corridor;

typedef ARRAY(CaromId) IdList;

/* Colliders are named by id here, so that this is plain data which any thread may change. What
 * every launch reads comes before `supports`. */
typedef struct {
    double rest_time, review_time; /* When it comes to rest, and when its path needs a new look. */
    CaromId before_muzzle; /* What lay between the eye and the muzzle, until it is handled. */
    ARRAY(Passage) passages;
    IdList ignored;
    IdList volumes; /* That it is in, oldest first. */
    Medium medium;
    int support_count;
    bool slides_steadily; /* Its arc holds until the review, and not just for this tick. */
    bool is_stopped;      /* By stop_speed, whatever the slope. */
    Homing homing;
    Corridor corridor;

    Support supports[MAX_SUPPORTS];
    Vec3 anchor;     /* Where it is stuck, in the coordinates of its one support. */
    CaromId hops_on; /* A surface that tilts, and so cannot be slid on. */
    ARRAY(Stretch) paid;
    double penetration_spent, damage_share;
    ArcContact muzzle_contact;
} Extras;

typedef enum { MOTION_FLYING, MOTION_SLIDING, MOTION_RESTING, MOTION_STUCK } Motion;

typedef struct {
    Flight flight;
    Rules *rules;     /* Retained. */
    Extras *extras;   /* May be NULL. */
    int64_t due;      /* The first tick in which it may end or meet something that stands still. */
    CaromBulletId id; /* 0 marks a free place in the pool. */

    uint64_t number;
    Collider *owner; /* Retained. May be NULL. */
    double birth;
    void *user;

    union {
        CaromId foreseen;  /* What its countdown found ahead, if it `has_foresight`. */
        double free_until; /* If it `knows_free_time`: it touches nothing still before this. */
        CaromId struck;    /* What it ends on, once it has an `end_reason`. May be 0. */
    };
    uint32_t foreseen_triangle;
    uint32_t edits_at_launch; /* The world's count of edits when its flight began. */
    uint32_t bounces, queries;
    uint32_t plan; /* Counts its plans: whatever was queued under an older one is void. */
    unsigned motion : 2;
    unsigned end_reason : 3;
    unsigned decayed : 1; /* Gravity and drag have begun. */
    unsigned has_foresight : 1;
    unsigned knows_free_time : 1;
    unsigned needs_look : 1;     /* Its countdown has yet to be worked out. */
    unsigned was_written : 1;    /* By its host, who is likely to write again before a look pays. */
    unsigned held : 1;           /* A callback has it, and its plan is made afterwards. */
    unsigned unannounced : 1;    /* Its host has yet to hear of its countdown. */
    unsigned misplaced : 1;      /* It is not in just the volumes that it takes itself to be in. */
    unsigned launch_digest : 19; /* Of its last launch, which decides where it would expire. */
} Bullet;

static inline bool bullet_is_at_rest(const Bullet *bullet) {
    return bullet->motion == MOTION_RESTING || bullet->motion == MOTION_STUCK;
}

static inline void bullet_void_countdown(Bullet *bullet) {
    bullet->due = 0;
    bullet->needs_look = true;
    bullet->has_foresight = bullet->knows_free_time = bullet->unannounced = false;
}

static inline double bullet_radius(const Bullet *bullet) {
    return bullet->rules->values.radius;
}

static inline double bullet_penetration(const Bullet *bullet) {
    double spent = bullet->extras ? bullet->extras->penetration_spent : 0;
    return greater(bullet->rules->values.penetration - spent, 0);
}

/* Whether the collider was edited after the bullet's flight began. The counts wrap round. */
static inline bool is_news_to(const Collider *collider, const Bullet *bullet) {
    return (int32_t)(collider->edit_number - bullet->edits_at_launch) > 0;
}

/* NULL when memory runs out. */
Extras *extras_new(void);
void extras_free(Extras *extras);

/* A copy takes these two steps. Only the first can fail, and it changes nothing that matters. */
bool extras_make_room(Extras *to, const Extras *from);
void extras_assign(Extras *to, const Extras *from);

/* A copy that is only ever read, placed with all its lists at `*room`, which moves on by its size.
 * Many of them take a single allocation. */
size_t extras_frozen_size(const Extras *extras);
Extras *extras_freeze(const Extras *extras, char **room);

/* Lets go of everything that the bullet holds. */
void bullet_release_parts(Bullet *bullet);

enum { BULLET_LIMIT = 10000000, BULLETS_PER_PAGE = 256, PAGE_WORDS = BULLETS_PER_PAGE / 64 };

/* Sets of a page's bullets. Threads work on separate pages, so they can mark these freely. */
typedef enum {
    MARK_LIVING,
    MARK_WATCHED, /* It may come into the arena before it is next looked at. */
    MARK_ENDING,  /* It has ended in this tick, and has yet to be taken out. */
    MARK_CLOSING, /* Its host wants to hear of it as the tick ends. */
    MARK_KINDS
} Mark;

typedef struct {
    Bullet *bullets;
    uint64_t marks[MARK_KINDS][PAGE_WORDS];
    /* When each is next looked at, as alarm_for gives it, or 0. One byte each lets a tick find its
     * own bullets without touching the others. */
    unsigned char alarms[BULLETS_PER_PAGE];
} BulletPage;

/* A bullet never moves, and its memory lasts as long as the pool. Zeroed, a pool is empty. */
typedef struct {
    ARRAY(BulletPage) pages;
    size_t living;
    size_t first_with_room; /* No earlier page has any. */
} BulletPool;

/* A bullet that is wanted further ahead than a byte can say comes up early, and is put back. */
static inline unsigned char alarm_for(int64_t tick) {
    return (unsigned char)(1 + (uint64_t)tick % 255);
}

static inline BulletPage *page_of(const BulletPool *pool, const Bullet *bullet) {
    return &pool->pages.items[id_slot(bullet->id) / BULLETS_PER_PAGE];
}

static inline unsigned char *alarm_of(const BulletPool *pool, const Bullet *bullet) {
    return &page_of(pool, bullet)->alarms[id_slot(bullet->id) % BULLETS_PER_PAGE];
}

static inline void pool_mark(BulletPool *pool, const Bullet *bullet, Mark mark, bool is_set) {
    uint32_t place = id_slot(bullet->id) % BULLETS_PER_PAGE;
    uint64_t *word = &page_of(pool, bullet)->marks[mark][place / 64];
    *word = (*word & ~((uint64_t)1 << place % 64)) | (uint64_t)is_set << place % 64;
}

static inline Bullet *pool_at(const BulletPool *pool, size_t slot) {
    return &pool->pages.items[slot / BULLETS_PER_PAGE].bullets[slot % BULLETS_PER_PAGE];
}

/* NULL unless that bullet is alive. */
static inline Bullet *pool_find(const BulletPool *pool, CaromBulletId id) {
    if (!id || id_slot(id) / BULLETS_PER_PAGE >= pool->pages.count) return NULL;
    Bullet *bullet = pool_at(pool, id_slot(id));
    return bullet->id == id ? bullet : NULL;
}

/* The first bullet with that mark from `*slot` on, and before the slot `end`, or NULL. Leaves
 * `*slot` just after it. Both start at whole pages. */
static inline Bullet *pool_next_before(const BulletPool *pool, Mark mark, size_t *slot,
                                       size_t end) {
    while (*slot < end) {
        const BulletPage *page = &pool->pages.items[*slot / BULLETS_PER_PAGE];
        uint64_t rest = page->marks[mark][*slot / 64 % PAGE_WORDS] >> *slot % 64;
        if (rest) {
            *slot += (size_t)__builtin_ctzll(rest) + 1;
            Bullet *bullet = &page->bullets[(*slot - 1) % BULLETS_PER_PAGE];
            if (mark <= MARK_WATCHED)
                prefetch(address_after(bullet, 16 * sizeof *bullet), sizeof *bullet);
            return bullet;
        }
        *slot = (*slot | 63) + 1;
    }
    return NULL;
}

static inline Bullet *pool_next(const BulletPool *pool, Mark mark, size_t *slot) {
    return pool_next_before(pool, mark, slot, pool->pages.count * BULLETS_PER_PAGE);
}

/* Takes the lowest free place, so that where a bullet lives never depends on threads. Everything
 * but its id is the caller's to fill. */
Bullet *pool_take(BulletPool *pool, Ids *ids, Error *error);
void pool_return(BulletPool *pool, Bullet *bullet);

/* Releases what the living bullets hold, and empties the pool. It keeps its pages. */
void pool_clear(BulletPool *pool);
void pool_free(BulletPool *pool);
