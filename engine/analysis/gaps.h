/* From rays that escape to the gaps that let them: where each is, and which rays share one. */
#pragma once

#include "analysis/reach.h"

typedef struct {
    Finding leak;
    double radius; /* Another escape this close went through the same gap. */
    size_t parent; /* An earlier one through the same gap, or itself. */
} Escape;

typedef struct {
    ARRAY(Escape) escapes;
    Finding unframed; /* The first escape from under a roof that had no rim around it, if any. */
    bool has_unframed;
} Gaps;

/* Takes a ray that starts within reach and hits nothing, and keeps it if it is a leak. `spacing`
 * is how far apart the rays through one gap may be. `place` is where the gap is, for a ray that
 * grazes a wall too closely for its frame to tell; otherwise NULL. */
void gaps_consider(Survey *survey, Gaps *gaps, const Reach *reach, Vec3 from, Vec3 direction,
                   double spacing, const Vec3 *place);

/* Adds a finding for each gap, and frees them. */
void gaps_report(Survey *survey, Gaps *gaps);
