/* Searches for the one nearest hit, which single queries and batches share. */
#pragma once

#include "index/strategy.h"

/* The tests place a hit within this share of the largest coordinate from where it truly is. */
#define ROUNDING_REACH 0x1p-38

typedef struct {
    Search search;
    union {
        Segment segment;
        Plumb plumb;
    };
    Hit *hit;
    bool found;
} Nearest;

/* Sets up a search along the line. `reach` is that of the shape alone. */
static inline void search_begin(Search *search, const Index *index, Vec3 from, Vec3 to, Vec3 reach,
                                Tally *tally) {
    Vec3 largest = vec3_add(vec3_max(vec3_abs(from), vec3_abs(to)), reach);
    double rounding = ROUNDING_REACH * greater(vec3_magnitude(largest), index->magnitude);
    search->from = from;
    search->to = to;
    search->reach = vec3_add(reach, vec3_splat(rounding));
    search->limit = 1;
    search->curve = NULL;
    search->is_overlap = false;
    search->tally = tally;
    search->trace = NULL;
}

static inline void search_run(Search *search, const Index *index) {
    search->tally->queries++;
    if (index->occupancy && !occupancy_touches(index->occupancy, search_bounds(search))) return;
    if (index->mesh->faces.count) index->strategy->walk(index, search);
}

void nearest_begin_ray(Nearest *nearest, const Index *index, const Segment *segment, Tally *tally,
                       Hit *hit);
void nearest_begin_plumb(Nearest *nearest, const Index *index, const Plumb *plumb, Tally *tally,
                         Hit *hit);
