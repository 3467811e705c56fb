/* Random rays find holes but miss cracks. A crack has a rim, though, so lines are laid across every
 * rim of the map, a hair's breadth from it. */
#pragma once

#include "analysis/survey.h"

/* A line that passes a rim and leaves the map's bounds. Most come from outside to begin with. */
typedef struct {
    Vec3 point, direction;
    double room;       /* How far it is clear behind the point. */
    bool is_stopped;   /* By a surface there, and not by the bounds. */
    Vec3 stop, normal; /* Of that surface. */
    double spacing;    /* How far apart the lines through one crack may be. */
    bool is_grazing;   /* It runs almost along the rim's face, so the gap is at the point. */
} RimLine;

typedef void OnEscape(void *context, const RimLine *line);

typedef struct Searched Searched;

void probe_cracks(const Searched *searched, OnEscape *on_escape, void *context);
