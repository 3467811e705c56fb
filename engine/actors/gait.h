/* What a walking actor remembers from one tick to the next. */
#pragma once

#include "geometry/hit.h"

/* A hit that names its collider by serial, so that it keeps nothing alive. Zeroed means none. */
typedef struct {
    Hit hit;
    uint64_t serial;
} Touch;

/* The plane from which the height of a step is measured. Its normal points up. */
typedef struct {
    Vec3 point, normal;
} Floor;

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

typedef struct {
    Vec3 velocity; /* As it turned out. */
    Vec3 knock;    /* Horizontal: what is left of its pushes. */
    Vec3 drift;  /* Horizontal: the velocity of what it last stood on, which it keeps in the air. */
    double rise; /* Its upward speed in the air. */
    bool just_placed, grounded;
    int64_t next_search; /* The tick from which it may look for a way out of geometry again. */

    /* While grounded. On the edge of a step, what holds it up is not what lies under its feet. */
    uint64_t support; /* A serial. */
    Touch ground;
    Floor floor;
    Vec3 slope; /* The normal of the plane along which its next stride sets out. */

    Touch crusher; /* The mover that it could not keep ahead of, for as long as they overlap. */
    Touch blocked_by;
    Refusal refusal;
} Gait;

static inline Vec3 horizontal(Vec3 v) {
    return vec3(v.x, 0, v.z);
}
