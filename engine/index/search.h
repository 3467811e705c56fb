/* What a query asks of a strategy. Every query is a box that moves in a straight line, and the
 * strategy hands over each triangle that the box may touch on the way. */
#pragma once

#include "index/index.h"

/* What one query looked at, for those who want to see it. */
typedef struct {
    TriangleList *cells, *triangles; /* Numbers, both. */
    bool out_of_memory;
} Trace;

typedef struct Search Search;
struct Search {
    Vec3 from, to;
    Vec3 reach;    /* Half the box's size, with room for the rounding of the tests. */
    double radius; /* So much of the reach is round: the box's corners may be ignored. */

    /* Nothing beyond this fraction of the way matters any more. It only falls, and a negative one
     * ends the search. */
    double limit;

    /* A strategy may hand over a triangle more than once, and in any order. */
    void (*test)(Search *search, uint32_t number, const Triangle *triangle);

    /* If set, what moves follows this curve, and the line is only its chord. `reach` covers the
     * sag, so a strategy is free to ignore the curve. */
    const ArcQuery *curve;
    bool is_overlap;

    const uint64_t *hidden; /* The index's. */
    Tally *tally;
    Trace *trace; /* May be NULL. */
};

static inline bool is_hidden(const uint64_t *hidden, uint32_t triangle) {
    return hidden && hidden[triangle / 64] >> triangle % 64 & 1;
}

static inline Box search_bounds(const Search *search) {
    return box_padded(box_between(search->from, search->to), search->reach);
}

/* Counts the triangle, and tests it. */
void search_try(Search *search, const Mesh *mesh, uint32_t number);

void trace_add_cell(Trace *trace, uint32_t cell);
void trace_add_triangle(Trace *trace, uint32_t number);
