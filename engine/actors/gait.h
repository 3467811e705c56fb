/* The size of a walker, and what it remembers from one tick to the next. All of it is plain data.
 */
#pragma once

#include "geometry/hit.h"
#include "geometry/sweep.h"

typedef struct {
    double radius, height, step_height, max_slope_deg;
    double slope_cosine; /* The least Y that the normal of a slope it walks on may have. */
} Physique;

/* A hit that names its collider by serial, so that it keeps nothing alive. Zeroed means none. */
typedef struct {
    Hit hit;
    uint64_t serial;
} GaitHit;

/* The plane from which the height of a step is measured. Its normal points up. */
typedef struct {
    Vec3 point, normal;
} FloorPlane;

typedef enum {
    REFUSED_WALL,
    REFUSED_ACTOR,
    REFUSED_CEILING,
    REFUSED_CRUSHED,
    REFUSED_LAYER,    /* It could have been walked on, had it been ground. */
    REFUSED_SLOPE,    /* `measure` is its angle in degrees. */
    REFUSED_STEP,     /* `measure` is its height. */
    REFUSED_HEADROOM, /* `measure` is the room above the step. */
} RefusalKind;

/* Why something cannot be walked over. */
typedef struct {
    RefusalKind kind;
    double measure;
} Refusal;

/* A collider that is passing into the walker, because the walker could not keep ahead of it. */
typedef struct {
    uint64_t serial;
    Vec3 point, normal; /* Of their first contact. */
    uint32_t triangle;
    bool front; /* The side of the collider's faces on which the walker belongs. */
} Crusher;

enum { CRUSHER_LIMIT = 3, REASON_SIZE = 128 };

typedef struct {
    Vec3 velocity; /* As it turned out. */
    Vec3 knock;    /* Horizontal: what is left of its pushes. */
    Vec3 drift;    /* The velocity of what it last stood on. It keeps the X and Z in the air. */
    double rise;   /* Its upward speed in the air. */
    bool just_placed, grounded;
    bool swimming;    /* Its middle is in a liquid. It may be grounded too. */
    bool surfaced;    /* It swims with its middle just under the surface. */
    bool launched;    /* Until it lands, its wanted velocity only steers its drift. */
    bool pushed;      /* Something carried or pushed it in the last tick. */
    bool stuck;       /* It overlaps geometry and has found no way out. */
    int search_pause; /* Ticks until it looks for one again. */

    /* While grounded. On the edge of a step, what holds it up is not what lies under its feet. */
    uint64_t support; /* A serial. */
    GaitHit ground;
    FloorPlane floor;
    Vec3 slope;                  /* The normal of the plane along which its next stride sets out. */
    Vec3 last_stride, last_move; /* What it last tried to walk in a tick, and what came of it. */

    int crusher_count;
    Crusher crushers[CRUSHER_LIMIT];
    GaitHit blocked_by;
    Refusal refusal;
} Gait;

Physique physique_of(double radius, double height, double step_height, double max_slope_deg);

/* From the ground, the speed is measured against what it stands on. */
void gait_jump(Gait *gait, double speed);

/* A push adds to the knock and the rise. A launch replaces its whole velocity. */
void gait_push(Gait *gait, Vec3 velocity);
void gait_launch(Gait *gait, Vec3 velocity);

/* Adds what decides its next moves. */
uint64_t hash_gait(uint64_t hash, const Gait *gait);

/* Why it was stopped, as a level designer would say it. The blocker's name may be NULL. */
void describe_refusal(Refusal refusal, const Physique *physique, const char *blocker_name,
                      char reason[REASON_SIZE]);

static inline Vec3 horizontal(Vec3 v) {
    return vec3(v.x, 0, v.z);
}

static inline bool is_supported(const Gait *gait) {
    return gait->grounded || gait->swimming;
}

static inline bool is_gentle(const Physique *physique, Vec3 normal) {
    return normal.y >= physique->slope_cosine;
}

static inline Capsule physique_capsule(const Physique *physique, Vec3 feet) {
    double half_height = physique->height / 2;
    return (Capsule){vec3_add(feet, vec3(0, half_height, 0)),
                     vec3(0, half_height - physique->radius, 0), physique->radius};
}

static inline Box physique_box(const Physique *physique, Vec3 feet) {
    double radius = physique->radius;
    return box_shifted((Box){vec3(-radius, 0, -radius), vec3(radius, physique->height, radius)},
                       feet);
}
