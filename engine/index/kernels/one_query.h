/* The start and the end of a single query, where most short ones spend all their time. */
#pragma once

#include "geometry/crossing.h"
#include "index/nearest.h"

/* Every lane does the same, which is still less work than the plain build's one. */
static void test_ray(Search *search, uint32_t number, const Triangle *triangle) {
    Nearest *nearest = (Nearest *)search;
    if (nearest->found && nearest->hit->triangle == number) return; /* Cells may share it. */
    Line line = line_of(nearest->segment);
    Facet facet = facet_of_triangle(triangle);
    Outcome outcome = {.fraction = real_splat(0)};
    cross_plainly(&line, &facet, &outcome);
    if (truth_bits(outcome.hits)) {
        if (nearest_claim(nearest, real_lane(&outcome.fraction, 0), number))
            outcome_to_hit(&outcome, 0, nearest->hit);
    } else if (!truth_bits(outcome.misses)) {
        nearest_test_ray_carefully(search, number, triangle);
    }
}

/* Kept apart, so that a query which is turned away saves no registers. */
__attribute__((noinline)) static bool walk_ray(const Index *index, const Segment *segment,
                                               Tally *tally, Hit *hit) {
    Nearest nearest;
    nearest_begin_ray(&nearest, index, segment, tally, hit);
    index->strategy->walk(index, &nearest.search);
    return nearest.found;
}

static bool raycast_one(const Index *index, const Segment *segment, Tally *tally, Hit *hit) {
    tally->queries++;
    return !is_clear(index, &segment->from, &segment->to, vec3_splat(2 * segment->slack)) &&
           walk_ray(index, segment, tally, hit);
}

static bool sweep_one(const Index *index, const Sweep *sweep, Tally *tally, Hit *hit) {
    tally->queries++;
    return !is_clear(index, &sweep->shape.center, &sweep->to, sweep_reach(sweep)) &&
           nearest_walk_sweep(index, sweep, tally, hit);
}
