#include "index/occupancy.h"

#include "base/parallel.h"

/* A triangle is marked at the level where it spans some 2^SPREAD squares each way at most, so that
 * no size of triangle is costly. */
enum { SPREAD = 3, SIDE_LIMIT = 1 << (OCCUPANCY_LEVELS - 2) };

typedef struct {
    Occupancy *occupancy;
    const Mesh *mesh;
    Vec3 padding;
} Marking;

static uint32_t *row_of(Occupancy *occupancy, int level, uint32_t row) {
    return occupancy->squares + occupancy->levels[level].first +
           row * occupancy->levels[level].width;
}

/* Threads share the squares. Marks are only ever added, so their order does not matter. */
static void mark(Occupancy *occupancy, Places places) {
    int level = places_level(places) > SPREAD ? places_level(places) - SPREAD : 0;
    uint32_t heights = places_heights(places);
    for (uint32_t row = places.low[2] >> level; row <= places.high[2] >> level; row++) {
        uint32_t *squares = row_of(occupancy, level, row);
        for (uint32_t x = places.low[0] >> level; x <= places.high[0] >> level; x++)
            __atomic_fetch_or(&squares[x], heights, __ATOMIC_RELAXED);
    }
}

static uint32_t rows_at(const Occupancy *occupancy, int level) {
    return ((uint32_t)occupancy->last.z >> level) + 1;
}

static void mark_triangles(void *context, size_t begin, size_t end, int worker) {
    (void)worker;
    const Marking *marking = context;
    for (size_t number = begin; number < end; number++) {
        Triangle triangle = mesh_triangle(marking->mesh, (uint32_t)number);
        Box box = box_padded(triangle_bounds(&triangle), marking->padding);
        mark(marking->occupancy, occupancy_places(marking->occupancy, box));
    }
}

/* Each square of one level takes in the marks of those that it overlaps in the next. */
static void spread_marks(Occupancy *occupancy, int fine_level, bool downwards) {
    for (uint32_t row = 0; row < rows_at(occupancy, fine_level); row++) {
        uint32_t *fine = row_of(occupancy, fine_level, row);
        uint32_t *coarse = row_of(occupancy, fine_level + 1, row / 2);
        for (uint32_t x = 0, width = occupancy->levels[fine_level].width; x < width; x++)
            if (downwards)
                fine[x] |= coarse[x / 2];
            else
                coarse[x / 2] |= fine[x];
    }
}

/* About one square for each triangle. The outermost places stay empty, for what lies outside. */
static Occupancy lay_out(Box bounds, size_t triangles) {
    Vec3 size = box_size(bounds);
    double step = sqrt(size.x * size.z / (double)triangles);
    step = greater(step, greater(size.x, size.z) / lesser(SIDE_LIMIT, (double)triangles / 8));
    Vec3 inner = vec3(ceil(size.x / step), OCCUPANCY_HEIGHTS - 2, ceil(size.z / step));
    Occupancy layout = {.scale = vec3(inner.x / size.x, inner.y / size.y, inner.z / size.z),
                        .last = vec3_add(inner, vec3_splat(1))};
    for (int axis = 0; axis < 3; axis++)
        layout.origin.axis[axis] = bounds.min.axis[axis] - 1 / layout.scale.axis[axis];
    uint32_t count = 0;
    for (int level = 0; level < OCCUPANCY_LEVELS; level++) {
        layout.levels[level].first = count;
        layout.levels[level].width = ((uint32_t)layout.last.x >> level) + 1;
        count += layout.levels[level].width * rows_at(&layout, level);
    }
    layout.bytes = sizeof layout + count * sizeof *layout.squares;
    return layout;
}

Occupancy *occupancy_new(const Mesh *mesh, int threads) {
    Vec3 padding = vec3_splat(0x1p-36 * box_magnitude(mesh->bounds) + 1e-12);
    Occupancy layout = lay_out(box_padded(mesh->bounds, vec3_scale(padding, 2)), mesh->faces.count);
    Occupancy *occupancy = calloc(1, layout.bytes);
    if (!occupancy) return NULL;
    *occupancy = layout;
    parallel_for(mesh->faces.count, 8192, threads, mark_triangles,
                 &(Marking){occupancy, mesh, padding});
    for (int level = OCCUPANCY_LEVELS - 2; level >= 0; level--)
        spread_marks(occupancy, level, true);
    for (int level = 0; level < OCCUPANCY_LEVELS - 1; level++)
        spread_marks(occupancy, level, false);
    return occupancy;
}
