/* Walking the cells of a grid that a probe touches, eight slabs at a time along its main axis. */
#pragma once

#include "index/grid.h"
#include "index/kernels/cell_visit.h"
#include "index/kernels/occupancy_batch.h"

typedef struct {
    const Index *index;
    const UniformGrid *grid;
    Search *search;
    IndexProbe probe;
    Int4 steps; /* 1 or -1: the way in which it moves along each axis. */
} GridWalk;

/* Eight slabs in the order in which they are met, and the block of cells around the way through
 * each. */
typedef struct {
    Wide enter;
    WideInt first[3], last[3];
    unsigned lanes; /* Those that may hold a hit. */
} GridSlabs;

WIDE_INLINE WideInt cells_at(const UniformGrid *grid, int axis, Wide positions) {
    Wide places = (positions - grid->origin[axis]) * grid->per_step[axis];
    places = wide_min(wide_max(places, wide_splat(0)), wide_splat((float)(grid->counts[axis] - 1)));
    return __builtin_convertvector(places, WideInt);
}

/* Narrows the spans to the time in so many cells from `low` on. */
WIDE_INLINE Spans while_in_cells(const GridWalk *walk, Spans spans, int axis, Wide low, int count) {
    const IndexProbe *probe = &walk->probe;
    float origin = walk->grid->origin[axis], step = walk->grid->step[axis];
    Wide one = (origin + step * low) * probe->per_move[axis];
    Wide other = (origin + step * (low + (float)count)) * probe->per_move[axis];
    return (Spans){wide_max(wide_min(one, other) + probe->entry[axis], spans.enter),
                   wide_min(wide_max(one, other) + probe->exit[axis], spans.leave)};
}

/* Where the back of the probe is as the spans begin, and its front as they end. */
WIDE_INLINE void find_ends(const GridWalk *walk, Spans spans, int axis, Wide *back, Wide *front) {
    const IndexProbe *probe = &walk->probe;
    float ahead = copysignf(probe->reach[axis], probe->move[axis]);
    *back = probe->move[axis] * spans.enter + (probe->origin[axis] - ahead);
    *front = probe->move[axis] * spans.leave + (probe->origin[axis] + ahead);
}

/* `left` counts the slabs from `first` on. A probe that meets few has passed the occupancy as it
 * is. */
WIDE_INLINE void find_slabs(const GridWalk *walk, Spans whole, int along, int first, int left,
                            GridSlabs *slabs) {
    WideInt numbers = first + (WideInt){0, 1, 2, 3, 4, 5, 6, 7} * walk->steps[along];
    Spans spans = while_in_cells(walk, whole, along, __builtin_convertvector(numbers, Wide), 1);
    Wide back[3], front[3];
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        find_ends(walk, spans, axis, &back[axis], &front[axis]);
        slabs->first[axis] = cells_at(walk->grid, axis, back[axis]);
        slabs->last[axis] = cells_at(walk->grid, axis, front[axis]);
    }
    slabs->first[along] = slabs->last[along] = numbers;
    slabs->enter = spans.enter;
    slabs->lanes = spans_met(spans) & (left < LANES ? (1U << left) - 1 : 0xff);
    if (walk->index->occupancy && left > 2)
        slabs->lanes &= boxes_touching(walk->index->occupancy, back, front);
}

WIDE_INLINE bool enters_cell(const GridWalk *walk, Int4 cell) {
    const IndexProbe *probe = &walk->probe;
    Float4 low = __builtin_convertvector(cell, Float4), origin = walk->grid->origin,
           step = walk->grid->step;
    FloatBox times = float_box_between((origin + step * low) * probe->per_move,
                                       (origin + step * (low + 1)) * probe->per_move);
    Float4 enter = times.min + probe->entry, leave = times.max + probe->exit;
    return greater_float(greater_float(enter[0], enter[1]), enter[2]) <=
           lesser_float(lesser_float(leave[0], leave[1]), lesser_float(leave[2], probe->limit));
}

WIDE_INLINE void visit_slab(GridWalk *walk, const GridSlabs *slabs, int lane) {
    const UniformGrid *grid = walk->grid;
    Int4 steps = walk->steps;
    Int4 end = (Int4){slabs->last[0][lane], slabs->last[1][lane], slabs->last[2][lane]} + steps;
    for (int z = slabs->first[2][lane]; z != end[2]; z += steps[2])
        for (int x = slabs->first[0][lane]; x != end[0]; x += steps[0]) {
            const uint32_t *column =
                grid->entries + z * grid_stride(grid, 2) + x * grid_stride(grid, 0);
            for (int y = slabs->first[1][lane]; y != end[1]; y += steps[1])
                if (column[y] && enters_cell(walk, (Int4){x, y, z}))
                    visit_cell(walk->index, walk->search, &walk->probe, column[y] - 1);
        }
}

static void walk_slabs(GridWalk *walk) {
    const IndexProbe *probe = &walk->probe;
    Spans whole = {wide_splat(0), wide_splat(probe->limit)};
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++)
        whole = while_in_cells(walk, whole, axis, wide_splat(0), walk->grid->counts[axis]);
    if (whole.enter[0] > whole.leave[0]) return;

    Float4 speed = float4_abs(probe->move);
    int along = speed[2] > greater_float(speed[0], speed[1]) ? 2 : speed[1] > speed[0];
    walk->steps = (Int4)probe->move >> 31 | 1;
    Wide back, front;
    find_ends(walk, whole, along, &back, &front);
    int first = cells_at(walk->grid, along, back)[0];
    for (int left = abs(cells_at(walk->grid, along, front)[0] - first) + 1; left > 0;
         left -= LANES) {
        GridSlabs slabs;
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
static int chords_for(const UniformGrid *grid, const ArcQuery *curve) {
    double sag = vec3_magnitude(arc_sag(&curve->arc, curve->end - curve->begin));
    float step = greater_float(greater_float(grid->step[0], grid->step[1]), grid->step[2]);
    return 1 + (int)lesser(sqrt(16 * sag * grid->cells.frame.scale / step), 1000);
}

static void walk_grid(const Index *index, Search *search) {
    const UniformGrid *grid = index->data;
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
