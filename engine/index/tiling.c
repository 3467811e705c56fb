#include "index/tiling.h"

#include "base/assert.h"
#include "base/pages.h"
#include "index/strategy.h"

/* The largest squares are a little smaller than a heightfield's cells, so that one tile holds their
 * triangles. No square is smaller than the mesh's width over SIDE_LIMIT, since a query's floats
 * could not tell where they are in it. */
#define SQUARES_PER_TRIANGLE 0.6
enum { SIDE_LIMIT = 4096, BYTES_PER_TRIANGLE = 400, WORTH_DIVIDING = 2 * TILE_SIZE };

/* The steps of an edge's line from the middle of a square to its furthest corner, and how many of
 * them the rounding of the line and of a query's floats can add up to. */
enum { EDGE_STEPS = 124 };
#define EDGE_ROUNDING 1.5

typedef struct {
    const Mesh *mesh;
    Tiling *tiling;
    double padding;    /* More than the exact test forgives, in metres. */
    double least_side; /* In metres too. */
    size_t square_count, tile_count;
    bool out_of_memory;
} Tiler;

/* Equal squares, and once they are filled the triangles that touch each. */
typedef struct {
    double x, z, side; /* In metres from the tiling's origin. */
    int columns, rows;
    uint32_t *ends; /* Of each square's stretch of `triangles`. */
    uint32_t *triangles;
    double bytes; /* What the squares would take, if none were divided. */
} Division;

/* The sign of the normal's Y, or 0 for a triangle so upright that no plumb line hits it. */
static int facing_of(const Triangle *triangle) {
    Vec3 ab = vec3_sub(triangle->b, triangle->a), ac = vec3_sub(triangle->c, triangle->a);
    double size = greater(greater(fabs(ab.x), fabs(ab.z)), greater(fabs(ac.x), fabs(ac.z)));
    double rise = vec3_cross(ab, ac).y, least = 0x1p-50 * size * size;
    return (rise > least) - (rise < -least);
}

/* How many steps inside an edge the middle of a square is: x * column + z * row + offset. */
typedef struct {
    double x, z, offset;
} EdgeLine;

static double edge_room(const Tiler *tiler, double side) {
    return 2 * EDGE_STEPS * tiler->padding / side + EDGE_ROUNDING;
}

static void find_edge_lines(const Tiler *tiler, const Division *division, const Triangle *triangle,
                            EdgeLine lines[3]) {
    const Vec3 corners[4] = {triangle->a, triangle->b, triangle->c, triangle->a};
    double steps = facing_of(triangle) * 2 * EDGE_STEPS, per_side = 1 / division->side;
    for (int i = 0; i < 3; i++) {
        Vec3 edge = vec3_sub(corners[i + 1], corners[i]),
             start = vec3_sub(corners[i], tiler->tiling->origin);
        double scale = steps / (fabs(edge.x) + fabs(edge.z)), x = edge.z * scale,
               z = -edge.x * scale;
        lines[i] = (EdgeLine){x, z,
                              edge_room(tiler, division->side) +
                                  x * (0.5 - (start.x - division->x) * per_side) +
                                  z * (0.5 - (start.z - division->z) * per_side)};
    }
}

/* The squares that a triangle's bounds touch. Both ends are included. */
typedef struct {
    int first_column, last_column, first_row, last_row;
} SquareBlock;

/* A query's floats may place it in the next square. */
static double place_doubt(const Tiler *tiler) {
    return tiler->padding + 0x1p-22 * SIDE_LIMIT * tiler->least_side;
}

static SquareBlock block_under(const Tiler *tiler, const Division *division,
                               const Triangle *triangle) {
    Box box = box_shifted(triangle_bounds(triangle), vec3_negate(tiler->tiling->origin));
    box = box_padded(box_shifted(box, vec3(-division->x, 0, -division->z)),
                     vec3_splat(place_doubt(tiler)));
    double per_side = 1 / division->side, columns = division->columns - 1,
           rows = division->rows - 1;
    return (SquareBlock){
        (int)clamp(box.min.x * per_side, 0, columns), (int)clamp(box.max.x * per_side, 0, columns),
        (int)clamp(box.min.z * per_side, 0, rows), (int)clamp(box.max.z * per_side, 0, rows)};
}

static double steps_at(EdgeLine line, int column, int row) {
    return line.x * column + line.z * row + line.offset;
}

typedef struct {
    uint32_t square, triangle;
} SquareListing;

typedef ARRAY(SquareListing) Listings;

/* Lists the triangle in each square of the block that is not wholly outside an edge. */
static bool list_triangle(const Tiler *tiler, const Division *division, uint32_t number,
                          Listings *listings) {
    Triangle triangle = mesh_triangle(tiler->mesh, number);
    SquareBlock block = block_under(tiler, division, &triangle);
    EdgeLine lines[3];
    find_edge_lines(tiler, division, &triangle, lines);
    for (int row = block.first_row; row <= block.last_row; row++) {
        if (!ARRAY_RESERVE(listings, listings->count + (size_t)division->columns) ||
            !listings->items)
            return false;
        for (int column = block.first_column; column <= block.last_column; column++) {
            double least = lesser(steps_at(lines[0], column, row), steps_at(lines[1], column, row));
            listings->items[listings->count].square = (uint32_t)(row * division->columns + column);
            listings->items[listings->count].triangle = number;
            listings->count += lesser(least, steps_at(lines[2], column, row)) > -EDGE_STEPS;
        }
    }
    return true;
}

static double square_bytes(uint32_t triangles) {
    size_t tiles = (triangles + TILE_SIZE - 1) / TILE_SIZE;
    return (double)(sizeof(TileSquare) + tiles * sizeof(Tile));
}

/* A counting sort by square. */
static bool sort_listings(Division *division, const Listings *listings) {
    size_t squares = (size_t)division->columns * (size_t)division->rows;
    division->ends = calloc(squares + listings->count, sizeof *division->ends);
    if (!division->ends) return false;
    division->triangles = division->ends + squares;
    for (size_t i = 0; i < listings->count; i++) division->ends[listings->items[i].square]++;
    for (uint32_t square = 0, first = 0; square < squares; square++) {
        uint32_t count = division->ends[square];
        division->bytes += square_bytes(count);
        division->ends[square] = first;
        first += count;
    }
    for (size_t i = 0; i < listings->count; i++)
        division->triangles[division->ends[listings->items[i].square]++] =
            listings->items[i].triangle;
    return true;
}

/* False if it would take more than the budget, or memory runs out. If true, `ends` is to be freed.
 */
static bool fill_division(Tiler *tiler, Division *division, const uint32_t triangles[],
                          size_t count, double budget) {
    double cover = 0; /* Bounds the time, where triangles are slivers. */
    for (size_t i = 0; i < count; i++) {
        Triangle triangle = mesh_triangle(tiler->mesh, triangles[i]);
        SquareBlock block = block_under(tiler, division, &triangle);
        cover +=
            (block.last_column - block.first_column + 1) * (block.last_row - block.first_row + 1);
    }
    if (cover * sizeof(Tile) / TILE_SIZE > 2 * budget) return false;
    Listings listings = {0};
    bool listed = true;
    for (size_t i = 0; listed && i < count; i++)
        listed = list_triangle(tiler, division, triangles[i], &listings);
    tiler->out_of_memory |= !listed || !sort_listings(division, &listings);
    ARRAY_FREE(&listings);
    if (!tiler->out_of_memory && division->bytes <= budget) return true;
    free(division->ends);
    return false;
}

/* One triangle in one square. */
typedef struct {
    int8_t edges[3][3];
    uint8_t depth;
    uint16_t top;
    uint32_t triangle;
} TileLane;

static int8_t nearest_step(double steps) {
    return (int8_t)((int)(steps + 128.5) - 128);
}

/* The heights between which the triangle lies over a square. A steep one's plane is in too much
 * doubt to narrow them. */
static void set_heights(const Tiler *tiler, const Division *square, const Triangle *triangle,
                        TileLane *lane) {
    const Tiling *tiling = tiler->tiling;
    Box box = triangle_bounds(triangle);
    double low = box.min.y - tiling->origin.y, high = box.max.y - tiling->origin.y;
    Vec3 cross = triangle_cross(triangle), a = vec3_sub(triangle->a, tiling->origin);
    double size = vec3_magnitude(box_size(box)), half = square->side / 2;
    if (low < high && fabs(cross.y) > 0x1p-10 * size * size) {
        double x = cross.x / cross.y, z = cross.z / cross.y;
        double middle = a.y - x * (square->x + half - a.x) - z * (square->z + half - a.z);
        double spread = (fabs(x) + fabs(z)) * (half + place_doubt(tiler)) + 0x1p-30 * size;
        double least = clamp(middle - spread, low, high);
        high = clamp(middle + spread, low, high);
        low = least;
    }

    /* A whole height each way outweighs a query's rounding. */
    lane->top = (uint16_t)((high + tiler->padding) * tiling->per_height + 2);
    double depth = sqrt(lane->top - (low - tiler->padding) * tiling->per_height + 1);
    lane->depth = (uint8_t)lesser(depth + 1, UINT8_MAX);
}

static TileLane lane_for(const Tiler *tiler, const Division *square, uint32_t number) {
    Triangle triangle = mesh_triangle(tiler->mesh, number);
    TileLane lane = {.triangle = number | (uint32_t)(facing_of(&triangle) < 0) << 31};
    EdgeLine lines[3];
    find_edge_lines(tiler, square, &triangle, lines);
    for (int edge = 0; edge < 3; edge++) {
        lane.edges[edge][0] = nearest_step(lines[edge].x / 2);
        lane.edges[edge][1] = nearest_step(lines[edge].z / 2);
        lane.edges[edge][2] = nearest_step(clamp(lines[edge].offset + 0.5, INT8_MIN, INT8_MAX));
    }
    set_heights(tiler, square, &triangle, &lane);
    return lane;
}

static void put_lane(Tile *tile, size_t place, const TileLane *lane) {
#pragma GCC unroll 9
    for (int i = 0; i < 9; i++) tile->edges[i / 3][i % 3][place] = lane->edges[i / 3][i % 3];
    tile->depths[place] = lane->depth;
    tile->tops[place] = lane->top;
    tile->triangles[place] = lane->triangle;
}

/* `square` is a division of one square. */
static TileSquare make_tiles(Tiler *tiler, const Division *square, const uint32_t triangles[],
                             size_t count) {
    TileLane lanes[SQUARE_COUNT_LIMIT * TILE_SIZE];
    if (count == 0) return SQUARE_IS_EMPTY;
    if (count > COUNT_OF(lanes)) return SQUARE_IS_CROWDED;
    for (size_t i = 0; i < count; i++) {
        TileLane lane = lane_for(tiler, square, triangles[i]);
        size_t place = i;
        for (; place > 0 && lanes[place - 1].top < lane.top; place--)
            lanes[place] = lanes[place - 1];
        lanes[place] = lane;
    }
    size_t first = tiler->tile_count, tile_count = (count + TILE_SIZE - 1) / TILE_SIZE;
    Tile *tiles = &tiler->tiling->tiles[first];
    tiles[tile_count - 1] = (Tile){0};
    for (size_t i = 0; i < count; i++) put_lane(&tiles[i / TILE_SIZE], i % TILE_SIZE, &lanes[i]);
    tiler->tile_count += tile_count;
    return (TileSquare)(first << SQUARE_COUNT_BITS | tile_count);
}

static size_t make_squares(Tiler *tiler, Division *division, double budget);

/* Divides the square as finely as the budget allows, unless that would hardly shorten its list. */
static TileSquare make_square(Tiler *tiler, const Division *square, const uint32_t triangles[],
                              size_t count, double budget) {
    double most = lesser(square->side / tiler->least_side, SQUARE_COUNT_LIMIT);
    int cuts = count > WORTH_DIVIDING ? (int)lesser(sqrt((double)count / 3), most) : 0;
    for (; cuts > 1; cuts = 2 * cuts / 3) {
        Division parts = {.x = square->x,
                          .z = square->z,
                          .side = square->side / cuts,
                          .columns = cuts,
                          .rows = cuts};
        if (!fill_division(tiler, &parts, triangles, count, budget - sizeof(TileSquare))) continue;
        if (parts.ends[cuts * cuts - 1] < 0.75 * cuts * cuts * (double)count) {
            size_t first = make_squares(tiler, &parts, budget - sizeof(TileSquare));
            return SQUARE_IS_DIVIDED | (TileSquare)(first << SQUARE_COUNT_BITS | (size_t)cuts);
        }
        free(parts.ends);
        break;
    }
    return make_tiles(tiler, square, triangles, count);
}

/* What the division leaves of the budget is shared among its crowded squares, by their triangles.
 * Frees its lists, and returns the place of its first square. */
static size_t make_squares(Tiler *tiler, Division *division, double budget) {
    size_t first = tiler->square_count,
           squares = (size_t)division->columns * (size_t)division->rows;
    tiler->square_count += squares;
    double crowd = 0;
    for (uint32_t i = 0, begin = 0; i < squares; begin = division->ends[i++])
        if (division->ends[i] - begin > WORTH_DIVIDING) crowd += division->ends[i] - begin;
    double share = (budget - division->bytes) / greater(crowd, 1);
    for (uint32_t i = 0, begin = 0; i < squares; begin = division->ends[i++]) {
        uint32_t count = division->ends[i] - begin, row = i / (uint32_t)division->columns;
        Division square = {.x = division->x +
                                division->side * (i - row * (uint32_t)division->columns),
                           .z = division->z + division->side * row,
                           .side = division->side};
        tiler->tiling->squares[first + i] = make_square(tiler, &square, division->triangles + begin,
                                                        count, square_bytes(count) + share * count);
    }
    free(division->ends);
    return first;
}

/* The largest squares grow until they fit the budget, as a single one does. */
static bool tile_floors(Tiler *tiler, const TriangleList *floors, double budget) {
    Tiling *tiling = tiler->tiling;
    Vec3 size = box_size(tiler->mesh->bounds);
    double count = (double)tiler->mesh->faces.count;
    double side = greater(sqrt(size.x * size.z / (SQUARES_PER_TRIANGLE * count)),
                          greater(size.x, size.z) * 8 / count);
    for (side = greater(side, tiler->least_side); !tiler->out_of_memory; side *= 1.5) {
        Division whole = {
            .side = side, .columns = (int)(size.x / side) + 1, .rows = (int)(size.z / side) + 1};
        if (!fill_division(tiler, &whole, floors->items, floors->count, budget / 2)) continue;
        tiling->per_side = 1 / side;
        tiling->columns = (uint32_t)whole.columns;
        tiling->rows = (uint32_t)whole.rows;
        make_squares(tiler, &whole, budget);
        break;
    }
    return !tiler->out_of_memory;
}

static bool list_floors(const Mesh *mesh, TriangleList *floors) {
    for (uint32_t number = 0; number < mesh->faces.count; number++) {
        Triangle triangle = mesh_triangle(mesh, number);
        if (facing_of(&triangle) && !ARRAY_PUSH(floors, number)) return false;
    }
    return true;
}

Tiling *tiling_new(const Mesh *mesh) {
    Tiling *tiling = malloc(sizeof *tiling);
    if (!tiling) return NULL;
    Vec3 size = box_size(mesh->bounds);
    double padding =
        0x1p-40 * box_magnitude(mesh->bounds) + 2 * AID_SLACK * vec3_magnitude(size) + 1e-18;
    Tiler tiler = {mesh, tiling, padding, greater(size.x, size.z) / (SIDE_LIMIT - 1) + padding,
                   0,    0,      false};

    /* Either table has room for the whole budget. What is not used is never touched. */
    size_t budget = BYTES_PER_TRIANGLE * mesh->faces.count + 4 * sizeof(Tile);
    if (budget > (SQUARE_PLACE_LIMIT - 1) * sizeof(Tile))
        budget = (SQUARE_PLACE_LIMIT - 1) * sizeof(Tile);
    *tiling = (Tiling){.origin = mesh->bounds.min,
                       .per_height = (TILE_HEIGHTS - 8) / (size.y + 2 * padding),
                       .certain = (float)(2 * edge_room(&tiler, tiler.least_side) + 2),
                       .squares = malloc((size_t)lesser(
                           (double)budget, 2.0 * SIDE_LIMIT * SIDE_LIMIT * sizeof(TileSquare))),
                       .tiles = allocate_table(budget)};
    TriangleList floors = {0};
    bool made = tiling->squares && tiling->tiles && list_floors(mesh, &floors) &&
                tile_floors(&tiler, &floors, (double)budget);
    ARRAY_FREE(&floors);
    if (!made) {
        tiling_free(tiling);
        return NULL;
    }
    tiling->bytes = tiler.square_count * sizeof(TileSquare) + tiler.tile_count * sizeof(Tile);
    ASSERT(tiling->bytes <= budget);
    return tiling;
}

void tiling_free(Tiling *tiling) {
    if (!tiling) return;
    free(tiling->squares);
    free(tiling->tiles);
    free(tiling);
}
