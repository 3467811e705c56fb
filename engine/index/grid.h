/* Equal cells over the mesh's bounds. Each lists the triangles that touch it. */
#pragma once

#include "index/cells.h"

typedef struct {
    IndexCells cells;
    int counts[3];
    Float4 origin, step, per_step; /* In the frame. */
    uint32_t *entries;             /* 0 for an empty cell, or else 1 more than its first packet. */
} UniformGrid;

/* How far apart in `entries` the neighbours along an axis are. */
static inline int grid_stride(const UniformGrid *grid, int axis) {
    return axis == 1 ? 1 : grid->counts[1] * (axis == 0 ? 1 : grid->counts[0]);
}
