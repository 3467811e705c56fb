#include "index/occupancy.h"

#include "base/pages.h"
#include "base/parallel.h"

/* A triangle is marked at the level where it spans some 2^(SPREAD + 1) squares each way at most, so
 * that no size of triangle is costly. */
enum { SPREAD = 2, SIDE_LIMIT = 1 << (OCCUPANCY_LEVELS - 2) };

typedef struct {
    Occupancy *occupancy;
    const Mesh *mesh;
    Float4 padding;
} Marking;

static uint32_t *row_of(Occupancy *occupancy, int level, uint32_t row) {
    return occupancy->squares + occupancy->firsts[level] + row * occupancy->widths[level];
}

/* Threads share the squares. Marks are only ever added, so their order does not matter. */
static void mark(Occupancy *occupancy, Places places) {
    int level = places_level(places) > SPREAD ? places_level(places) - SPREAD : 0;
    uint32_t heights = places_heights(places);
    Int4 low = places.low >> level, high = places.high >> level;
    for (int row = low[2]; row <= high[2]; row++) {
        uint32_t *squares = row_of(occupancy, level, (uint32_t)row);
        for (int x = low[0]; x <= high[0]; x++)
            if (~__atomic_load_n(&squares[x], __ATOMIC_RELAXED) & heights)
                __atomic_fetch_or(&squares[x], heights, __ATOMIC_RELAXED);
    }
}

static uint32_t rows_at(const Occupancy *occupancy, int level) {
    return ((uint32_t)occupancy->last[2] >> level) + 1;
}

static void mark_triangles(void *context, size_t begin, size_t end, int worker) {
    (void)worker;
    const Marking *marking = context;
    for (size_t number = begin; number < end; number++) {
        Occupancy *occupancy = marking->occupancy;
        FloatBox box = frame_triangle_bounds(&occupancy->frame, marking->mesh, number);
        mark(occupancy, occupancy_places(occupancy, float_box_padded(box, marking->padding)));
    }
}

/* Each square of one level takes in the marks of those that it overlaps in the next. */
static void spread_marks(Occupancy *occupancy, int fine_level, bool downwards) {
    for (uint32_t row = 0; row < rows_at(occupancy, fine_level); row++) {
        uint32_t *fine = row_of(occupancy, fine_level, row);
        uint32_t *coarse = row_of(occupancy, fine_level + 1, row / 2);
        for (uint32_t x = 0, width = occupancy->widths[fine_level]; x < width; x++)
            if (downwards)
                fine[x] |= coarse[x / 2];
            else
                coarse[x / 2] |= fine[x];
    }
}

/* About one square for each triangle. The outermost places stay empty, for what lies outside. */
static Occupancy lay_out(Frame frame, FloatBox bounds, size_t triangles) {
    Float4 size = bounds.max - bounds.min;
    double step = sqrt(size[0] * size[2] / (double)triangles);
    step = greater(step, greater(size[0], size[2]) / lesser(SIDE_LIMIT, (double)triangles / 8));
    Float4 inner = {(float)ceil(size[0] / step), OCCUPANCY_HEIGHTS - 2, (float)ceil(size[2] / step),
                    1};
    Occupancy layout = {frame, bounds.min - size / inner, inner / size, inner + 1, {0}, {0}, 0};
    uint32_t count = 0;
    for (int level = 0; level < OCCUPANCY_LEVELS; level++) {
        layout.firsts[level] = count;
        layout.widths[level] = ((uint32_t)layout.last[0] >> level) + 1;
        count += layout.widths[level] * rows_at(&layout, level);
    }
    layout.bytes = sizeof layout + count * sizeof *layout.squares + sizeof(Int4); /* Read past. */
    return layout;
}

Occupancy *occupancy_new(const Mesh *mesh, int threads) {
    Frame frame = frame_around(mesh->bounds);
    double rounding = 0x1p-36 * box_magnitude(mesh->bounds) * frame.scale;
    Float4 padding = float4_splat((float)rounding + FRAME_PADDING);
    FloatBox bounds = float_box_padded(frame_box(&frame, mesh->bounds), 2 * padding);
    Occupancy layout = lay_out(frame, bounds, mesh->faces.count);
    Occupancy *occupancy = allocate_table(layout.bytes);
    if (!occupancy) return NULL;
    memset(occupancy, 0, layout.bytes);
    *occupancy = layout;
    parallel_for(mesh->faces.count, 8192, threads, mark_triangles,
                 &(Marking){occupancy, mesh, padding});
    for (int level = OCCUPANCY_LEVELS - 2; level >= 0; level--)
        spread_marks(occupancy, level, true);
    for (int level = 0; level < OCCUPANCY_LEVELS - 1; level++)
        spread_marks(occupancy, level, false);
    return occupancy;
}
