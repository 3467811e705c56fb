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
} Tester;

WIDE_INLINE Tester tester_for(const Index *index, const Selection *selection, bool ground) {
    return (Tester){index->mesh->faces.items, index->mesh->vertices.items, *selection->batch,
                    ground, selection->query->front_only};
}

WIDE_INLINE const Vec3 *corner_of(const Tester *tester, const Trial *trial, int corner) {
    return &tester->vertices[tester->faces[trial->triangle].corners[corner]];
}

WIDE_INLINE void prefetch_face_and_hit(const Tester *tester, const Trial *trial) {
    prefetch(&tester->faces[trial->triangle], 1);
    prefetch_stream(&tester->batch.hits[trial->slot], sizeof(Hit) + CACHE_LINE - 1);
}

WIDE_INLINE void prefetch_corners(const Tester *tester, Queue trials) {
    for (; trials.first < trials.end; trials.first++)
#pragma GCC unroll 3
        for (int corner = 0; corner < 3; corner++)
            prefetch(&corner_of(tester, *trials.first, corner)->y, 1);
}

/* Calls up a queue that is not empty, and fills its last REAL_LANES, which it has room for. */
WIDE_INLINE Queue call_to_trial(Queue *queue) {
    for (int lane = 0; lane < REAL_LANES - 1; lane++) queue->end[lane] = *queue->first;
    return call_up(queue);
}

/* Takes the first REAL_LANES of the queue. */
WIDE_INLINE void try_plainly(const Tester *tester, Queue queue, Outcome *outcome) {
    const Vec3 *corners[3][REAL_LANES], *from[REAL_LANES], *to[REAL_LANES];
#pragma GCC unroll 4
    for (int lane = 0; lane < REAL_LANES; lane++) {
        const Trial *trial = queue.first[lane];
#pragma GCC unroll 3
        for (int corner = 0; corner < 3; corner++)
            corners[corner][lane] = corner_of(tester, trial, corner);
        from[lane] = &tester->batch.ends[trial->slot].from;
        to[lane] = &tester->batch.ends[trial->slot].to;
    }
    Facet facet =
        facet_of(real3_gather(corners[0]), real3_gather(corners[1]), real3_gather(corners[2]));
    Line line = {.from = real3_gather(from), .front_only = tester->front_only};
    line.move = real3_sub(real3_gather(to), line.from);
    if (tester->ground)
        drop_plainly(&line, &facet, outcome);
    else
        cross_plainly(&line, &facet, outcome);
}

static bool try_carefully(Tester tester, Trial trial, Hit *hit) {
    Triangle triangle = {*corner_of(&tester, &trial, 0), *corner_of(&tester, &trial, 1),
                         *corner_of(&tester, &trial, 2)};
    const Ends *ends = &tester.batch.ends[trial.slot];
    hit->triangle = trial.triangle;
    if (tester.ground)
        return plumb_hits_triangle(&(Plumb){ends->from, tester.front_only, 0}, &triangle, hit);
    return segment_hits_triangle(&(Segment){ends->from, ends->to, tester.front_only, 0}, &triangle,
                                 hit);
}

/* What hits are ranked by. */
WIDE_INLINE double place_of(const Tester *tester, const Hit *hit) {
    return tester->ground ? hit->distance : hit->fraction;
}

/* Whether a hit at that place is the slot's best. If so, the caller writes the rest of it. */
WIDE_INLINE bool claim_slot(const Tester *tester, Trial trial, double place) {
    Hit *best = &tester->batch.hits[trial.slot];
    if (tester->batch.found[trial.slot] &&
        !comes_first(place, trial.triangle, place_of(tester, best), best->triangle))
        return false;
    tester->batch.found[trial.slot] = true;
    best->triangle = trial.triangle;
    return true;
}

/* Finishes the trial in that lane. If it gave its slot a better hit, sets `place` to that one's. */
WIDE_INLINE bool settle_trial(const Tester *tester, Trial trial, const Outcome *outcome, int lane,
                              double *place) {
    Hit *best = &tester->batch.hits[trial.slot], hit;
    if (truth_lane(&outcome->hits, lane)) {
        *place = real_lane(tester->ground ? &outcome->distance : &outcome->fraction, lane);
        if (!claim_slot(tester, trial, *place)) return false;
        outcome_to_hit(outcome, lane, best);
        return true;
    }
    if (truth_lane(&outcome->misses, lane) || !try_carefully(*tester, trial, &hit)) return false;
    *place = place_of(tester, &hit);
    if (!claim_slot(tester, trial, *place)) return false;
    *best = hit;
    return true;
}
