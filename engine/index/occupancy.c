#include "index/occupancy.h"

#include "base/assert.h"
#include "base/pages.h"

/* A triangle is marked at the level where it spans some 2^SPREAD squares each way at most, so
 * that no size of triangle is costly. */
enum { SPREAD = 3, SIDE_LIMIT = 1 << (OCCUPANCY_LEVELS - 2) };

static inline Range range_union(Range a, Range b) {
    Range top = (a & 0xff) > (b & 0xff) ? a : b, depth = a > b ? a : b;
    return (top & 0xff) | (depth & 0xff00);
}

static inline int range_length(Range range) {
    return range ? (range & 0xff) + (range >> 8) - OCCUPANCY_HEIGHTS : 0;
}

/* How many heights joining the two would add. It is negative if they overlap. */
static inline int range_gap(Range a, Range b) {
    return range_length(range_union(a, b)) - range_length(a) - range_length(b);
}

/* Of three ranges, the two that are nearest each other become one. */
static void add_third_range(Square *square, Range added) {
    Range first = square->ranges[0], second = square->ranges[1];
    int to_first = range_gap(added, first), to_second = range_gap(added, second);
    int between = range_gap(first, second);
    if (between < to_first && between < to_second)
        *square = (Square){{range_union(first, second), added}};
    else if (to_first < to_second)
        square->ranges[0] = range_union(first, added);
    else
        square->ranges[1] = range_union(second, added);
}

static inline void add_range(Square *square, Range added) {
    Range first = square->ranges[0];
    bool is_apart = (first & 0xff) + (added >> 8) < OCCUPANCY_HEIGHTS ||
                    (added & 0xff) + (first >> 8) < OCCUPANCY_HEIGHTS;
    if (is_apart && first)
        add_third_range(square, added);
    else
        square->ranges[0] = range_union(first, added);
}

static Square *row_of(Occupancy *occupancy, int level, uint32_t row) {
    return occupancy->squares + occupancy->firsts[level] + row * occupancy->widths[level];
}

static uint32_t rows_at(const Occupancy *occupancy, int level) {
    return ((uint32_t)occupancy->last[2] >> level) + 1;
}

/* A triangle in places: it lies within its bounds, and within `doubt` of its plane's height. */
typedef struct {
    FloatBox bounds;
    Float4 corner, slopes;
    float doubt;
} Slab;

/* An upright triangle is taken to lean by less than the rounding, which `doubt` allows for. */
static inline Slab slab_of(Float4 a, Float4 b, Float4 c, Float4 padding) {
    FloatBox bounds = float_box_union(float_box_between(a, b), (FloatBox){c, c});
    bounds = float_box_padded(bounds, padding);
    Float4 size = bounds.max - bounds.min, cross = float4_cross(b - a, c - a);
    float least = 0x1p-22F * size[0] * size[2];
    float per_rise = 1 / copysignf(greater_float(fabsf(cross[1]), least), cross[1]);
    Float4 slopes = cross * -per_rise, shifts = float4_abs(slopes) * padding;
    float rounding = 16 * least * size[1] * fabsf(per_rise);
    return (Slab){bounds, a, slopes, shifts[0] + padding[1] + shifts[2] + rounding};
}

/* The least and the most that the plane rises along an axis in four squares, which start there. */
static inline FloatBox rises_over(const Slab *slab, int axis, Float4 starts, float side) {
    Float4 from = float4_max(starts, float4_splat(slab->bounds.min[axis])) - slab->corner[axis];
    Float4 to =
        float4_min(starts + side, float4_splat(slab->bounds.max[axis])) - slab->corner[axis];
    return float_box_between(from * slab->slopes[axis], to * slab->slopes[axis]);
}

/* The slab's Range in each of four squares, or 0 where it is not. */
static inline Int4 ranges_over(const Slab *slab, Float4 x, Float4 z, float side) {
    FloatBox across = rises_over(slab, 0, x, side), along = rises_over(slab, 2, z, side);
    Float4 low = across.min + along.min + (slab->corner[1] - slab->doubt);
    Float4 high = across.max + along.max + (slab->corner[1] + slab->doubt);
    low = float4_max(low, float4_splat(slab->bounds.min[1]));
    high = float4_min(high, float4_splat(slab->bounds.max[1]));
    Int4 is_there = (low <= high) & (x <= slab->bounds.max[0]) & (z <= slab->bounds.max[2]);
    Int4 top = float4_truncated((Float4)((Int4)high & is_there)) + 1;
    Int4 depth = OCCUPANCY_HEIGHTS - float4_truncated((Float4)((Int4)low & is_there));
    return (top | depth << 8) & is_there;
}

/* Marks two by two squares at a time. */
static inline void mark_slab(Occupancy *occupancy, const Slab *slab) {
    Places places = {float4_truncated(slab->bounds.min), float4_truncated(slab->bounds.max)};
    int level = places_level(places) > SPREAD ? places_level(places) - SPREAD : 0;
    ASSERT(places.low[0] >= 0 && places.low[2] >= 0 && level < OCCUPANCY_LEVELS);
    ASSERT(places.high[0] <= occupancy->last[0] && places.high[2] <= occupancy->last[2]);
    Int4 low = places.low >> level, high = places.high >> level;
    float side = (float)(1 << level);
    size_t width = occupancy->widths[level];
    for (int row = low[2]; row <= high[2]; row += 2)
        for (int column = low[0]; column <= high[0]; column += 2) {
            Int4 ranges = ranges_over(slab, ((Float4){0, 1, 0, 1} + (float)column) * side,
                                      ((Float4){0, 0, 1, 1} + (float)row) * side, side);
            Square *first = row_of(occupancy, level, (uint32_t)row) + column;
#pragma GCC unroll 4
            for (size_t i = 0; i < 4; i++)
                if (ranges[i]) add_range(&first[i / 2 * width + i % 2], (Range)ranges[i]);
        }
}

/* More than the tests forgive and the floats can err, in the frame. */
static Float4 padding_for(const IndexFrame *frame, const Mesh *mesh) {
    return float4_splat((float)(0x1p-36 * box_magnitude(mesh->bounds) * frame->scale) +
                        FRAME_PADDING);
}

static void mark_triangles(Occupancy *occupancy, const Mesh *mesh, size_t begin, size_t end) {
    Float4 padding = padding_for(&occupancy->frame, mesh) * occupancy->scale;
    for (size_t number = begin; number < end; number++) {
        Float4 places[3];
#pragma GCC unroll 3
        for (int corner = 0; corner < 3; corner++)
            places[corner] =
                (frame_corner(&occupancy->frame, mesh, number, corner) - occupancy->origin) *
                occupancy->scale;
        Slab slab = slab_of(places[0], places[1], places[2], padding);
        mark_slab(occupancy, &slab);
    }
}

static inline void add_square(Square *square, Square added) {
    if (added.ranges[0]) add_range(square, added.ranges[0]);
    if (added.ranges[1]) add_range(square, added.ranges[1]);
}

/* Each square of one level takes in the marks of those that it overlaps in the next. */
static void spread_marks(Occupancy *occupancy, int fine_level, bool downwards) {
    for (uint32_t row = 0; row < rows_at(occupancy, fine_level); row++) {
        Square *fine = row_of(occupancy, fine_level, row);
        Square *coarse = row_of(occupancy, fine_level + 1, row / 2);
        for (uint32_t x = 0, width = occupancy->widths[fine_level]; x < width; x++)
            if (downwards)
                add_square(&fine[x], coarse[x / 2]);
            else
                add_square(&coarse[x / 2], fine[x]);
    }
}

/* A small mesh gets more squares for its size, since its triangles tend to be large. A large one
 * gets fewer, so that they stay in the processor's caches. */
static double squares_for(size_t triangles) {
    double count = (double)triangles;
    return clamp(count / 3, lesser(2 * count, 512), count / 8 + 0x1p17);
}

/* The outermost places stay empty, for what lies outside. */
static Occupancy lay_out(IndexFrame frame, FloatBox bounds, size_t triangles) {
    Float4 size = bounds.max - bounds.min;
    double step = sqrt(size[0] * size[2] / squares_for(triangles));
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
    layout.bytes = sizeof layout + count * sizeof *layout.squares + sizeof(Square); /* Read past. */
    return layout;
}

Occupancy *occupancy_new(const Mesh *mesh) {
    IndexFrame frame = frame_around(mesh->bounds);
    FloatBox bounds =
        float_box_padded(frame_box(&frame, mesh->bounds), 2 * padding_for(&frame, mesh));
    Occupancy layout = lay_out(frame, bounds, mesh->faces.count);
    Occupancy *occupancy = allocate_table(layout.bytes);
    if (occupancy) *occupancy = layout;
    return occupancy;
}

void occupancy_fill(Occupancy *occupancy, const Mesh *mesh, size_t begin, size_t end) {
    if (begin == 0) memset(occupancy->squares, 0, occupancy->bytes - offsetof(Occupancy, squares));
    mark_triangles(occupancy, mesh, begin, end);
    if (end < mesh->faces.count) return;
    for (int level = OCCUPANCY_LEVELS - 2; level >= 0; level--)
        spread_marks(occupancy, level, true);
    for (int level = 0; level < OCCUPANCY_LEVELS - 1; level++)
        spread_marks(occupancy, level, false);
}
