#include "index/grid.h"

#include "index/kernels/kernels.h"

/* The cells from `low` up to `high`. */
typedef struct {
    int low[3], high[3];
} Block;

typedef struct {
    uint32_t cell, triangle;
} Listing;

typedef struct {
    Index *index;
    UniformGrid *grid; /* Until the cells are made, its entries count their triangles. */
    ARRAY(Listing) listings;
    size_t bytes, budget;
} GridBuilder;

static size_t cell_total(const UniformGrid *grid) {
    return (size_t)grid->counts[0] * (size_t)grid->counts[1] * (size_t)grid->counts[2];
}

static double boundary(const GridBuilder *builder, int axis, int cell) {
    const Box *bounds = &builder->index->mesh->bounds;
    double min = bounds->min.axis[axis], max = bounds->max.axis[axis];
    int count = builder->grid->counts[axis];
    return cell == count ? max : min + (max - min) * cell / count;
}

static Box box_of(const GridBuilder *builder, Block block) {
    Box box;
    for (int axis = 0; axis < 3; axis++) {
        box.min.axis[axis] = boundary(builder, axis, block.low[axis]);
        box.max.axis[axis] = boundary(builder, axis, block.high[axis]);
    }
    return box;
}

static bool list_in_cell(GridBuilder *builder, const int place[3], uint32_t triangle) {
    Listing listing = {0, triangle};
    for (int axis = 0; axis < 3; axis++)
        listing.cell += (uint32_t)(place[axis] * grid_stride(builder->grid, axis));
    uint32_t count = builder->grid->entries[listing.cell]++;
    builder->bytes += cell_bytes(count + 1) - cell_bytes(count);
    return builder->bytes <= builder->budget && ARRAY_PUSH(&builder->listings, listing);
}

/* Halving the block makes a long, slanting triangle cost the cells that it touches, not those of
 * its box. */
static bool list_in_block(GridBuilder *builder, Block block, uint32_t triangle) {
    int axis = 0;
    for (int other = 1; other < 3; other++)
        if (block.high[other] - block.low[other] > block.high[axis] - block.low[axis]) axis = other;
    if (block.high[axis] - block.low[axis] == 1) return list_in_cell(builder, block.low, triangle);
    Block halves[2] = {block, block};
    halves[0].high[axis] = halves[1].low[axis] = (block.low[axis] + block.high[axis]) / 2;
    for (int half = 0; half < 2; half++)
        if (cell_touches(builder->index, box_of(builder, halves[half]), triangle) &&
            !list_in_block(builder, halves[half], triangle))
            return false;
    return true;
}

static Block block_around(const GridBuilder *builder, uint32_t number) {
    const Mesh *mesh = builder->index->mesh;
    Triangle triangle = mesh_triangle(mesh, number);
    Box box =
        box_padded(triangle_bounds(&triangle), vec3_splat(0x1p-46 * builder->index->magnitude));
    box = box_shifted(box, vec3_negate(mesh->bounds.min));
    Block block;
    for (int axis = 0; axis < 3; axis++) {
        int count = builder->grid->counts[axis];
        double per_step = count / box_size(mesh->bounds).axis[axis];
        block.low[axis] = (int)clamp(box.min.axis[axis] * per_step, 0, count - 1);
        block.high[axis] = (int)clamp(box.max.axis[axis] * per_step, 0, count - 1) + 1;
    }
    return block;
}

/* False if memory runs out, or the budget does. */
static bool list_triangles(GridBuilder *builder) {
    UniformGrid *grid = builder->grid;
    builder->listings.count = 0;
    builder->bytes = cell_total(grid) * sizeof *grid->entries;
    free(grid->entries);
    grid->entries = calloc(cell_total(grid) + 1, sizeof *grid->entries);
    if (!grid->entries) return false;
    for (uint32_t triangle = 0; triangle < builder->index->mesh->faces.count; triangle++)
        if (!list_in_block(builder, block_around(builder, triangle), triangle)) return false;
    return true;
}

/* Cells this wide take in about a dozen whole triangles of the usual size. */
static double fitting_step(const Mesh *mesh) {
    double sum = 0;
    for (uint32_t number = 0; number < mesh->faces.count; number++) {
        Triangle triangle = mesh_triangle(mesh, number);
        sum += vec3_magnitude(box_size(triangle_bounds(&triangle)));
    }
    double least = vec3_magnitude(box_size(mesh->bounds)) / GRID_SIDE_LIMIT;
    return greater(2.2 * sum / (double)mesh->faces.count, least);
}

/* Tries ever larger cells until their lists fit the budget, as a single cell's does. */
static bool list_in_fitted_cells(GridBuilder *builder) {
    UniformGrid *grid = builder->grid;
    const Mesh *mesh = builder->index->mesh;
    builder->budget = cells_fitted_budget(mesh);
    double step = fitting_step(mesh);
    for (;;) {
        for (int axis = 0; axis < 3; axis++)
            grid->counts[axis] =
                (int)clamp(box_size(mesh->bounds).axis[axis] / step + 0.5, 1, GRID_SIDE_LIMIT);
        step *= 1.25;
        if (cell_total(grid) > GRID_CELL_LIMIT || cell_total(grid) > 8 * mesh->faces.count)
            continue;
        if (list_triangles(builder)) return true;
        if (builder->bytes <= builder->budget) return false;
    }
}

static bool list_in_chosen_cells(GridBuilder *builder, const uint32_t counts[3]) {
    const Mesh *mesh = builder->index->mesh;
    builder->budget = cells_byte_limit(mesh);
    Vec3 size = box_size(mesh->bounds);
    for (int axis = 0; axis < 3; axis++) {
        builder->grid->counts[axis] = size.axis[axis] > 0 ? (int)counts[axis] : 1;
        size.axis[axis] /= counts[axis];
    }
    if (!cells_too_fine(mesh, size, (double)cell_total(builder->grid)))
        return list_triangles(builder);
    builder->bytes = SIZE_MAX;
    return false;
}

static Box box_of_cell(const GridBuilder *builder, size_t cell) {
    Block block;
    for (int axis = 0; axis < 3; axis++) {
        block.low[axis] =
            (int)cell / grid_stride(builder->grid, axis) % builder->grid->counts[axis];
        block.high[axis] = block.low[axis] + 1;
    }
    return box_of(builder, block);
}

/* Adds a leaf for each cell that has triangles, and turns its entry into that leaf's number + 1. */
static bool add_cells(GridBuilder *builder, LeafList *leaves) {
    UniformGrid *grid = builder->grid;
    size_t used = 0;
    for (size_t cell = 0; cell < cell_total(grid); cell++) used += grid->entries[cell] > 0;
    if (!ARRAY_RESERVE(&grid->cells.boxes, used)) return false;
    uint32_t listed = 0, first_packet;
    for (size_t cell = 0; cell < cell_total(grid); cell++) {
        if (!grid->entries[cell]) continue;
        TriangleSpan leaf = {listed, grid->entries[cell]};
        Box box = box_of_cell(builder, cell);
        if (!cells_add(&grid->cells, leaves, leaf, &box, &first_packet)) return false;
        leaves->items[leaves->count - 1].count = 0;
        listed += leaf.count;
        grid->entries[cell] = (uint32_t)leaves->count;
    }
    return true;
}

/* A counting sort of the listings by cell. */
static bool make_cells(GridBuilder *builder) {
    UniformGrid *grid = builder->grid;
    LeafList leaves = {0};
    uint32_t *triangles = malloc((builder->listings.count + 1) * sizeof *triangles);
    bool made = triangles && add_cells(builder, &leaves);
    for (size_t i = 0; made && i < builder->listings.count; i++) {
        TriangleSpan *leaf = &leaves.items[grid->entries[builder->listings.items[i].cell] - 1];
        triangles[leaf->first + leaf->count++] = builder->listings.items[i].triangle;
    }
    for (size_t cell = 0; made && cell < cell_total(grid); cell++)
        if (grid->entries[cell])
            grid->entries[cell] = grid->cells.first_packets.items[grid->entries[cell] - 1] + 1;
    made = made && cells_fill(builder->index, &leaves, triangles);
    free(triangles);
    ARRAY_FREE(&leaves);
    return made;
}

static void measure_steps(UniformGrid *grid, Box bounds) {
    Float4 origin = frame_point(&grid->cells.frame, &bounds.min);
    for (int axis = 0; axis < 3; axis++) {
        double step = box_size(bounds).axis[axis] * grid->cells.frame.scale / grid->counts[axis];
        grid->origin[axis] = origin[axis];
        grid->step[axis] = (float)greater(step, 0x1p-40);
        grid->per_step[axis] = 1 / grid->step[axis];
    }
}

static bool build(Index *index, const IndexOptions *options, Error *error) {
    const uint32_t *counts = options->cells;
    if ((uint64_t)counts[0] * counts[1] * counts[2] > GRID_CELL_LIMIT)
        return fail(error, "'cells' must multiply to at most %d", GRID_CELL_LIMIT);
    GridBuilder builder = {.index = index, .grid = cells_new(index, sizeof(UniformGrid), error)};
    if (!builder.grid) return false;
    if (!index->mesh->faces.count) return true;

    bool built = counts[0] ? list_in_chosen_cells(&builder, counts)
                           : index_add_occupancy(index) && list_in_fitted_cells(&builder);
    built = built && make_cells(&builder);
    ARRAY_FREE(&builder.listings);
    measure_steps(builder.grid, index->mesh->bounds);
    index->bytes += cell_total(builder.grid) * sizeof *builder.grid->entries;
    if (builder.bytes > builder.budget)
        return fail(error, "so many 'cells' would take too much memory for this mesh");
    return built || fail_memory(error);
}

static void destroy(Index *index) {
    UniformGrid *grid = index->data;
    if (!grid) return;
    free(grid->entries);
    cells_free(&grid->cells);
}

static void walk(const Index *index, Search *search) {
    index->kernels->walk_grid(index, search);
}

const Strategy GRID_STRATEGY = {.build = build,
                                .destroy = destroy,
                                .walk = walk,
                                .cell_count = cells_count,
                                .cell = cells_describe};
