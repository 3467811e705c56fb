/* Walking the cells of a grid that a probe touches, eight slabs at a time along its main axis. */
#pragma once

#include "index/grid.h"
#include "index/kernels/sift.h"
#include "index/kernels/visit.h"

typedef struct {
    const Index *index;
    const Grid *grid;
    Search *search;
    Probe probe;
    Int4 steps;   /* 1 or -1: the way in which it moves along each axis. */
    Int4 strides; /* From a cell's entry to that of the next one that way. */
} GridWalk;

/* Eight slabs in the order in which they are met, and the block of cells that is met in each. */
typedef struct {
    Wide enter;
    WideInt first_entry, further[3]; /* How many cells follow the first along each axis. */
    unsigned lanes;                  /* Those that may hold a hit. */
} Slabs;

WIDE_INLINE WideInt cells_at(const Grid *grid, int axis, Wide positions) {
    Wide places = (positions - grid->origin[axis]) * grid->per_step[axis];
    places = wide_min(wide_max(places, wide_splat(0)), wide_splat((float)(grid->counts[axis] - 1)));
    return __builtin_convertvector(places, WideInt);
}

/* Narrows the spans to the time in so many cells from `low` on. */
WIDE_INLINE Spans while_in_cells(const GridWalk *walk, Spans spans, int axis, Wide low, int count) {
    const Probe *probe = &walk->probe;
    float origin = walk->grid->origin[axis], step = walk->grid->step[axis];
    Wide one = (origin + step * low) * probe->per_move[axis];
    Wide other = (origin + step * (low + (float)count)) * probe->per_move[axis];
    return (Spans){wide_max(wide_min(one, other) + probe->entry[axis], spans.enter),
                   wide_min(wide_max(one, other) + probe->exit[axis], spans.leave)};
}

/* Where the back of the probe is as the spans begin, and its front as they end. */
WIDE_INLINE void find_ends(const GridWalk *walk, Spans spans, int axis, Wide *back, Wide *front) {
    const Probe *probe = &walk->probe;
    float ahead = copysignf(probe->reach[axis], probe->move[axis]);
    *back = probe->move[axis] * spans.enter + (probe->origin[axis] - ahead);
    *front = probe->move[axis] * spans.leave + (probe->origin[axis] + ahead);
}

/* `left` counts the slabs from `first` on. A probe that meets few has passed the occupancy as it
 * is. */
WIDE_INLINE void find_slabs(const GridWalk *walk, Spans whole, int along, int first, int left,
                            Slabs *slabs) {
    WideInt numbers = first + (WideInt){0, 1, 2, 3, 4, 5, 6, 7} * walk->steps[along];
    Spans spans = while_in_cells(walk, whole, along, __builtin_convertvector(numbers, Wide), 1);
    Wide back[3], front[3];
    slabs->first_entry = (WideInt){0};
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        find_ends(walk, spans, axis, &back[axis], &front[axis]);
        WideInt is_along = (WideInt){0} - (axis == along);
        WideInt cells = cells_at(walk->grid, axis, back[axis]);
        slabs->further[axis] =
            (cells_at(walk->grid, axis, front[axis]) - cells) * walk->steps[axis] & ~is_along;
        slabs->first_entry +=
            ((numbers & is_along) | (cells & ~is_along)) * grid_stride(walk->grid, axis);
    }
    slabs->enter = spans.enter;
    slabs->lanes = wide_bits(spans.enter <= spans.leave) & (left < LANES ? (1U << left) - 1 : 0xff);
    if (walk->index->occupancy && left > 2)
        slabs->lanes &= boxes_touching(walk->index->occupancy, back, front);
}

WIDE_INLINE void visit_slab(GridWalk *walk, const Slabs *slabs, int lane) {
    int row = slabs->first_entry[lane];
    for (int z = slabs->further[2][lane]; z >= 0; z--, row += walk->strides[2])
        for (int x = slabs->further[0][lane], column = row; x >= 0; x--, column += walk->strides[0])
            for (int y = slabs->further[1][lane], cell = column; y >= 0;
                 y--, cell += walk->strides[1])
                if (walk->grid->entries[cell])
                    visit_cell(walk->index, walk->search, &walk->probe,
                               walk->grid->entries[cell] - 1);
}

static void walk_slabs(GridWalk *walk) {
    const Probe *probe = &walk->probe;
    Spans whole = {wide_splat(0), wide_splat(probe->limit)};
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++)
        whole = while_in_cells(walk, whole, axis, wide_splat(0), walk->grid->counts[axis]);
    if (whole.enter[0] > whole.leave[0]) return;

    Float4 speed = float4_abs(probe->move);
    int along = speed[2] > greater_float(speed[0], speed[1]) ? 2 : speed[1] > speed[0];
    walk->steps = (Int4)probe->move >> 31 | 1;
    walk->strides = walk->steps * (Int4){grid_stride(walk->grid, 0), 1, grid_stride(walk->grid, 2)};
    Wide back, front;
    find_ends(walk, whole, along, &back, &front);
    int first = cells_at(walk->grid, along, back)[0];
    for (int left = abs(cells_at(walk->grid, along, front)[0] - first) + 1; left > 0;
         left -= LANES) {
        Slabs slabs;
        find_slabs(walk, whole, along, first, left, &slabs);
        for (; slabs.lanes; slabs.lanes &= slabs.lanes - 1) {
            int lane = __builtin_ctz(slabs.lanes);
            if (slabs.enter[lane] > probe->limit) return;
            visit_slab(walk, &slabs, lane);
        }
        if (slabs.enter[LANES - 1] > probe->limit) return;
        first += LANES * walk->steps[along];
    }
}

/* So many chords keep a curve within a fraction of a cell. */
static int chords_for(const Grid *grid, const ArcQuery *curve) {
    double sag = vec3_magnitude(arc_sag(&curve->arc, curve->end - curve->begin));
    float step = greater_float(greater_float(grid->step[0], grid->step[1]), grid->step[2]);
    return 1 + (int)lesser(sqrt(16 * sag * grid->cells.frame.scale / step), 1000);
}

static void walk_grid(const Index *index, Search *search) {
    const Grid *grid = index->data;
    GridWalk walk;
    walk.index = index;
    walk.grid = grid;
    walk.search = search;
    if (!search->curve) {
        if (probe_aim(&walk.probe, &grid->cells.frame, search)) walk_slabs(&walk);
        return;
    }
    int chords = chords_for(grid, search->curve);
    for (int chord = 0; chord < chords && (double)chord / chords <= search->limit; chord++)
        if (probe_aim_at_curve(&walk.probe, &grid->cells.frame, search, (double)chord / chords,
                               (double)(chord + 1) / chords))
            walk_slabs(&walk);
}
