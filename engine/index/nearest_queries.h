/* Searches for the one nearest hit, which single queries and batches share. */
#pragma once

#include "index/kernels/kernels.h"

/* The tests place a hit within this share of the largest coordinate from where it truly is. */
#define ROUNDING_REACH 0x1p-38

typedef struct {
    Search search;
    union {
        const Segment *segment;
        const Plumb *plumb;
        const Sweep *sweep;
    };
    Hit *hit;
    bool found;
} Nearest;

static inline bool comes_first(double place, uint32_t number, double best_place,
                               uint32_t best_number) {
    uint64_t rank = hit_rank(place), best_rank = hit_rank(best_place);
    return rank < best_rank || (rank == best_rank && number < best_number);
}

/* What the hits of a plumb line, or else of a segment, are ranked by. */
static inline double place_of(const Hit *hit, bool ground) {
    return ground ? hit->distance : hit->fraction;
}

static inline double rounding_reach(const Index *index, Vec3 from, Vec3 to, Vec3 reach) {
    Vec3 largest = vec3_add(vec3_max(vec3_abs(from), vec3_abs(to)), reach);
    return ROUNDING_REACH * greater(vec3_magnitude(largest), index->magnitude);
}

/* Sets up a search along the line. `reach` is that of the shape alone. */
static inline void search_begin(Search *search, const Index *index, Vec3 from, Vec3 to, Vec3 reach,
                                Tally *tally) {
    double rounding = rounding_reach(index, from, to, reach);
    search->from = from;
    search->to = to;
    search->reach = vec3_add(reach, vec3_splat(rounding));
    search->radius = 0;
    search->limit = 1;
    search->curve = NULL;
    search->is_overlap = false;
    search->hidden = index->hidden;
    search->tally = tally;
    search->trace = NULL;
}

/* Whether the index's occupancy shows that a shape which reaches so far touches nothing. */
__attribute__((always_inline)) static inline bool is_clear(const Index *index, const Vec3 *from,
                                                           const Vec3 *to, Vec3 reach) {
    const Occupancy *occupancy = index->occupancy;
    if (!occupancy) return !index->mesh->faces.count;
    FloatBox line = occupancy_line(occupancy, from, to);
    if (reach.x > 0)
        line = float_box_padded(line, frame_size(&occupancy->frame, &reach) * (1 + FRAME_PADDING));
    return !occupancy_touches(occupancy, line);
}

static inline void search_run(Search *search, const Index *index) {
    search->tally->queries++;
    if (!is_clear(index, &search->from, &search->to, search->reach))
        index->strategy->walk(index, search);
}

/* Where a plumb line from that point has passed all of the mesh. */
static inline Vec3 plumb_bottom(const Index *index, Vec3 from) {
    return vec3(from.x, lesser(from.y, index->mesh->bounds.min.y), from.z);
}

/* These set up a search. The segment or the plumb line must last as long as it does. */
void nearest_begin_ray(Nearest *nearest, const Index *index, const Segment *segment, Tally *tally,
                       Hit *hit);
void nearest_begin_plumb(Nearest *nearest, const Index *index, const Plumb *plumb, Tally *tally,
                         Hit *hit);

/* index_raycast and index_ground, by the strategy's `walk`. */
bool nearest_walk_ray(const Index *index, const Segment *segment, Tally *tally, Hit *hit);
bool nearest_walk_plumb(const Index *index, const Plumb *plumb, Tally *tally, Hit *hit);
