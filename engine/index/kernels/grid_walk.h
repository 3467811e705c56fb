/* Walking the cells of a grid that a probe touches, a slab at a time along its main axis. */
#pragma once

#include "index/grid.h"
#include "index/kernels/visit.h"

typedef struct {
    const Index *index;
    const Grid *grid;
    Search *search;
    Probe probe;
    int along; /* The axis of most movement. */
} GridWalk;

/* Cells along one axis, in the order in which they are met. `end` is past the last. */
typedef struct {
    int first, end, step;
} Row;

WIDE_INLINE int cell_at(const Grid *grid, int axis, float position) {
    float place = (position - grid->origin[axis]) * grid->per_step[axis];
    return (int)lesser_float(greater_float(place, 0), (float)(grid->counts[axis] - 1));
}

WIDE_INLINE Row row_during(const GridWalk *walk, int axis, float enter, float leave) {
    const Probe *probe = &walk->probe;
    float move = probe->move[axis], ahead = copysignf(probe->reach[axis], move);
    int step = move < 0 ? -1 : 1;
    return (Row){cell_at(walk->grid, axis, probe->origin[axis] + move * enter - ahead),
                 cell_at(walk->grid, axis, probe->origin[axis] + move * leave + ahead) + step,
                 step};
}

/* Narrows the span to the time in the cells from `low` up to `high`. False if none is left. */
WIDE_INLINE bool narrow_span(const GridWalk *walk, int axis, int low, int high, float *enter,
                             float *leave) {
    const Probe *probe = &walk->probe;
    const Grid *grid = walk->grid;
    float one = (grid->origin[axis] + grid->step[axis] * (float)low) * probe->per_move[axis];
    float other = (grid->origin[axis] + grid->step[axis] * (float)high) * probe->per_move[axis];
    *enter = greater_float(lesser_float(one, other) + probe->entry[axis], *enter);
    *leave = lesser_float(greater_float(one, other) + probe->exit[axis], *leave);
    return *enter <= *leave;
}

WIDE_INLINE void walk_slab(GridWalk *walk, const uint32_t *slab, float enter, float leave) {
    int outer = walk->along == 0, inner = 2 - (walk->along == 2);
    Row rows = row_during(walk, outer, enter, leave);
    for (int row = rows.first; row != rows.end; row += rows.step) {
        float row_enter = enter, row_leave = lesser_float(leave, walk->probe.limit);
        if (!narrow_span(walk, outer, row, row + 1, &row_enter, &row_leave)) continue;
        Row cells = row_during(walk, inner, row_enter, row_leave);
        for (int cell = cells.first; cell != cells.end; cell += cells.step) {
            uint32_t entry =
                slab[row * grid_stride(walk->grid, outer) + cell * grid_stride(walk->grid, inner)];
            if (entry) visit_cell(walk->index, walk->search, &walk->probe, entry - 1);
        }
    }
}

/* Whether the index's occupancy, if it has one, leaves a chance of a hit in that span. */
WIDE_INLINE bool may_hit_during(const GridWalk *walk, float enter, float leave) {
    const Probe *probe = &walk->probe;
    FloatBox box =
        float_box_between(probe->origin + probe->move * enter, probe->origin + probe->move * leave);
    const Occupancy *occupancy = walk->index->occupancy;
    return !occupancy || occupancy_touches(occupancy, float_box_padded(box, probe->reach));
}

static void walk_slabs(GridWalk *walk) {
    const Grid *grid = walk->grid;
    float enter = 0, leave = walk->probe.limit;
    for (int axis = 0; axis < 3; axis++)
        if (!narrow_span(walk, axis, 0, grid->counts[axis], &enter, &leave)) return;
    Float4 speed = float4_abs(walk->probe.move);
    int along = walk->along =
        speed[2] > greater_float(speed[0], speed[1]) ? 2 : speed[1] > speed[0];
    Row slabs = row_during(walk, along, enter, leave);
    for (int slab = slabs.first; slab != slabs.end; slab += slabs.step) {
        float slab_enter = enter, slab_leave = lesser_float(leave, walk->probe.limit);
        bool is_met = narrow_span(walk, along, slab, slab + 1, &slab_enter, &slab_leave);
        if (slab_enter > walk->probe.limit) return;
        if (is_met && may_hit_during(walk, slab_enter, slab_leave))
            walk_slab(walk, grid->entries + slab * grid_stride(grid, along), slab_enter,
                      slab_leave);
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
