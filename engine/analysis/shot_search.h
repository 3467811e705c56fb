/* The search for shots from one zone at any number of targets, behind find_shot, find_shots and
 * threat.
 *
 * It goes in rounds of turns. A turn is a few shots at one target, in one way of aiming. It reads
 * only what was known as its round began, so threads may take a round's turns in any order and in
 * any slices of time without changing the answer. */
#pragma once

#include <stdatomic.h>

#include "analysis/shot_range.h"
#include "analysis/zone.h"

enum { START_COUNT = 256, TARGET_LIMIT = 4000000 };

typedef enum {
    GOAL_ENTER, /* The shot passes through the target, or hits whoever stands there. */
    GOAL_END,   /* It comes to rest or ends there. */
    GOAL_HURT,  /* It does all the damage that it can to someone there, and then as soon. */
} ShotGoal;

typedef struct {
    Bullets *bullets;
    Rules *rules;
    Filter ignoring; /* Only its list of ignored colliders counts. */
    ShotGoal goal;
    Zone from;
    const Zone *targets; /* For GOAL_HURT, all are people. Any other goal has one. */
    size_t target_count;
    Stature stature;      /* Of whoever is hurt where no actor stands. */
    size_t throws_wanted; /* If not 0, it spends all of its shots on different throws. */
    uint64_t seed;
    int64_t shot_limit; /* For GOAL_HURT, besides each target's first shots and its leads. */
} ShotRequest;

typedef struct {
    Vec3 position, direction;
    CaromId owner; /* The actor in whom it starts, by its id in the caller's world. May be 0. */

    /* Lower is better. A miss scores its distance, and a shot that arrives less than 0. Infinite
     * for one that was not tried. */
    double score;
    double miss; /* How far it is from the best that could be hoped for, in metres. */
    double time, damage;
} Trial;

#define NO_TRIAL ((Trial){.score = INFINITY})

static inline bool arrives(Trial trial) {
    return trial.score < 0;
}

typedef struct {
    Trial trial;
    double tolerance_deg;
    bool is_checked; /* Until then its tolerance is a guess, which errs on the high side. */
} Throw;

typedef struct {
    BoxEntry entry;
    Zone zone;
    const Collider *occupant; /* The actor who stands there already, or NULL. */
    double most_damage;       /* That any shot could do to it, short of hitting twice. */
    Trial best;
    bool is_beaten;  /* The best is as good as any, so it needs no turn. */
    bool is_settled; /* Nor could any other come much sooner. */
    uint32_t turns;

    /* The most promising shot that was meant for another target. See shot_leads.h. */
    Trial lead;
    uint64_t lead_turn;
    _Atomic double lead_score;
    atomic_bool is_locked;
} Target;

typedef enum {
    WAY_PLAIN,   /* From the middle at the middle, and from the top at the top. */
    WAY_GLANCE,  /* The same and a few more, but only where rays find the way open. */
    WAY_SCATTER, /* Anywhere, at no target, for the leads that it gives. */
    WAY_NUDGE,   /* From the shot that the turn is given. */
    WAY_ASIDE,   /* A throw that is known, from a little way off. */
    WAY_DIRECT,
    WAY_EDGE,
    WAY_IMAGE,
    WAY_ANYWHERE,
} Way;

typedef struct {
    Target *target; /* NULL for WAY_SCATTER. */
    Way way;
    int shots; /* How many it may try, and afterwards how many it did. */
    Trial trial;
    double tolerance_deg; /* Negative unless it found a new throw. */
} Turn;

typedef struct Marksman Marksman;

/* It points into itself, so it stays where it was begun. */
typedef struct {
    ShotRequest request; /* With a range, its bullets and rules are the range's. */
    ShotRange range;     /* Only for GOAL_HURT. */
    Box bounds;
    Vec3 starts[START_COUNT]; /* All are outside solids. The middle is first, and then the top. */
    size_t start_count;
    ARRAY(Target) targets;
    BoxTree target_tree; /* Empty if there is but one. */
    double lead_share;   /* See share_of_turns_with_leads. */
    ARRAY(Throw) throws;

    ARRAY(Turn) turns; /* Of this round. */
    atomic_size_t next_turn;
    uint64_t turns_before;
    int rounds;
    int64_t tried;
    Marksman *marksmen;
    int threads;
    bool is_done;
} ShotSearch;

/* Takes a zeroed search, which must be freed after a failure too. Fails if `from` has no room
 * outside solids. With GOAL_HURT it keeps nothing of the request. With another goal the world and
 * the rules must stay as they are until it is done. */
bool shot_search_begin(ShotSearch *search, const ShotRequest *request, Error *error);

/* Works for about so long, and at least takes one turn. Fails when memory runs out. */
bool shot_search_advance(ShotSearch *search, double seconds, Error *error);

/* For GOAL_HURT. It never falls, and is 1 only once the search is done. */
double shot_search_share(const ShotSearch *search);

void shot_search_free(ShotSearch *search);

/* With so many targets, each gets few shots and must rely on its neighbours'. */
enum { CROWD = 200 };

static inline bool is_crowded(const ShotSearch *search) {
    return search->targets.count > CROWD;
}
