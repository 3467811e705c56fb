/* Many rays leave through one gap. This sorts them by gap, so that each is reported once. */
#pragma once

#include "analysis/survey.h"

typedef struct {
    Finding leak;
    double radius;       /* Another escape this close went through the same gap. */
    size_t gap;          /* The number of the first escape through the same gap. */
    bool is_astray;      /* It passed that gap well before its own position. */
    bool is_in_the_open; /* It starts under a wide stretch of sky, and stands for all of that. */
} Escape;

typedef ARRAY(Escape) Escapes;

/* Whether it is worth working out where this ray leaves: it does not pass close to an escape that
 * is known, it goes through no opening, and it has more room than a file's rounding would give. */
bool escape_is_new(Survey *survey, const Escapes *escapes, Segment escape);

void escapes_add(Survey *survey, Escapes *escapes, Finding leak, double radius);

/* Takes the gaps of two escapes for one. */
void escapes_join(Escapes *escapes, size_t first, size_t second);

/* Of the escapes through a gap, the nearest to their middle. */
Finding escapes_central(const Escapes *escapes, size_t gap);
