/* Blasts: whom one reaches, and what it does to them. */
#pragma once

#include "bullets/context.h"
#include "world/query.h"

/* An actor whose surface is within a blast's radius. */
struct BlastTarget {
    CaromImpact impact; /* With no damage. */
    Vec3 center;
    uint64_t serial;
    bool is_covered;
    Vec3 line_end;   /* Of the free line. If there is none, the nearest point, */
    Vec3 blocked_at; /* and where the line to that meets a body. */
};

typedef ARRAY(BlastTarget) BlastTargets;

/* Fills an empty list, nearest first, with everything as it stands at the context's present time.
 * The filter chooses both the actors and the bodies that cover them. */
void blast_targets(const StepContext *step, Vec3 position, double radius, const Filter *filter,
                   BlastTargets *targets);

static inline bool bullet_explodes(const Bullet *bullet) {
    return bullet->rules->values.blast_radius > 0 && bullet->end_reason != CAROM_END_DESTROYED;
}

/* For a bullet that has ended: pushes each actor that its blast reaches, and tells of each hit. */
void bullet_explode(const StepContext *step, Bullet *bullet);
