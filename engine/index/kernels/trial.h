/* The exact tests of a batch, several slots at a time, and the keeping of each slot's best hit. */
#pragma once

#include "base/prefetch.h"
#include "geometry/crossing.h"
#include "index/kernels/queue.h"
#include "index/nearest.h"

/* A slot, and the triangle that it is to be tested against. Whatever queues for a trial begins with
 * one. */
typedef struct {
    uint32_t slot, triangle;
} Trial;

/* What all trials of a batch share. `ground` is a constant wherever these functions are inlined. */
typedef struct {
    const Face *faces;
    const Vec3 *vertices;
    Batch batch;
    bool ground, front_only;
} Court;

WIDE_INLINE Court court_of(const Index *index, const Selection *selection, bool ground) {
    return (Court){index->mesh->faces.items, index->mesh->vertices.items, *selection->batch, ground,
                   selection->query->front_only};
}

WIDE_INLINE const Vec3 *corner_of(const Court *court, const Trial *trial, int corner) {
    return &court->vertices[court->faces[trial->triangle].corners[corner]];
}

WIDE_INLINE void prefetch_face_and_hit(const Court *court, const Trial *trial) {
    prefetch(&court->faces[trial->triangle], 1);
    prefetch_stream(&court->batch.hits[trial->slot], sizeof(Hit) + CACHE_LINE - 1);
}

WIDE_INLINE void prefetch_corners(const Court *court, Queue trials) {
    for (; trials.first < trials.end; trials.first++)
#pragma GCC unroll 3
        for (int corner = 0; corner < 3; corner++)
            prefetch(&corner_of(court, *trials.first, corner)->y, 1);
}

/* Calls up a queue that is not empty, and fills its last REAL_LANES, which it has room for. */
WIDE_INLINE Queue call_to_trial(Queue *queue) {
    for (int lane = 0; lane < REAL_LANES - 1; lane++) queue->end[lane] = *queue->first;
    return call_up(queue);
}

/* Takes the first REAL_LANES of the queue. */
WIDE_INLINE void try_plainly(const Court *court, Queue queue, Outcome *outcome) {
    const Vec3 *corners[3][REAL_LANES], *from[REAL_LANES], *to[REAL_LANES];
#pragma GCC unroll 4
    for (int lane = 0; lane < REAL_LANES; lane++) {
        const Trial *trial = queue.first[lane];
#pragma GCC unroll 3
        for (int corner = 0; corner < 3; corner++)
            corners[corner][lane] = corner_of(court, trial, corner);
        from[lane] = &court->batch.ends[trial->slot].from;
        to[lane] = &court->batch.ends[trial->slot].to;
    }
    Facet facet =
        facet_of(real3_gather(corners[0]), real3_gather(corners[1]), real3_gather(corners[2]));
    Line line = {.from = real3_gather(from), .front_only = court->front_only};
    line.move = real3_sub(real3_gather(to), line.from);
    if (court->ground)
        drop_plainly(&line, &facet, outcome);
    else
        cross_plainly(&line, &facet, outcome);
}

static bool try_carefully(Court court, Trial trial, Hit *hit) {
    Triangle triangle = {*corner_of(&court, &trial, 0), *corner_of(&court, &trial, 1),
                         *corner_of(&court, &trial, 2)};
    const Ends *ends = &court.batch.ends[trial.slot];
    hit->triangle = trial.triangle;
    if (court.ground)
        return plumb_hits_triangle(&(Plumb){ends->from, court.front_only, 0}, &triangle, hit);
    return segment_hits_triangle(&(Segment){ends->from, ends->to, court.front_only, 0}, &triangle,
                                 hit);
}

/* What hits are ranked by. */
WIDE_INLINE double place_of(const Court *court, const Hit *hit) {
    return court->ground ? hit->distance : hit->fraction;
}

/* Whether a hit at that place is the slot's best. If so, the caller writes the rest of it. */
WIDE_INLINE bool claim_slot(const Court *court, Trial trial, double place) {
    Hit *best = &court->batch.hits[trial.slot];
    if (court->batch.found[trial.slot] &&
        !comes_first(place, trial.triangle, place_of(court, best), best->triangle))
        return false;
    court->batch.found[trial.slot] = true;
    best->triangle = trial.triangle;
    return true;
}

/* Finishes the trial in that lane. If it gave its slot a better hit, sets `place` to that one's. */
WIDE_INLINE bool settle_trial(const Court *court, Trial trial, const Outcome *outcome, int lane,
                              double *place) {
    Hit *best = &court->batch.hits[trial.slot], hit;
    if (truth_lane(&outcome->hits, lane)) {
        *place = real_lane(court->ground ? &outcome->distance : &outcome->fraction, lane);
        if (!claim_slot(court, trial, *place)) return false;
        outcome_to_hit(outcome, lane, best);
        return true;
    }
    if (truth_lane(&outcome->misses, lane) || !try_carefully(*court, trial, &hit)) return false;
    *place = place_of(court, &hit);
    if (!claim_slot(court, trial, *place)) return false;
    *best = hit;
    return true;
}
