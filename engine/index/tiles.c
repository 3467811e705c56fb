#include "index/tiles.h"

#include <string.h>

#include "base/pages.h"

/* Squares are a little smaller than a heightfield's cells, so that one tile holds their triangles.
 * They grow until the triangles' bounds cover no more than so many each. */
#define SQUARES_PER_TRIANGLE 0.6
enum { MEAN_COVER_LIMIT = 24, SIDE_LIMIT = 4096 };

/* The steps of an edge's line from the middle of a square to its furthest corner, and how many of
 * them the rounding of the line and of a query's floats can add up to. */
enum { EDGE_STEPS = 124 };
#define EDGE_ROUNDING 1.5

/* One triangle in one square. */
typedef struct {
    int8_t edges[3][3];
    uint8_t top, bottom;
    uint32_t triangle;
} Lane;

typedef struct {
    Tiling *tiling;
    const Mesh *mesh;
    double padding; /* More than the exact test forgives, in metres. */
    uint32_t tile_count;
} Tiler;

/* The sign of the normal's Y, or 0 for a triangle so upright that no plumb line hits it. */
static int facing_of(const Triangle *triangle) {
    Vec3 ab = vec3_sub(triangle->b, triangle->a), ac = vec3_sub(triangle->c, triangle->a);
    double size = greater(greater(fabs(ab.x), fabs(ab.z)), greater(fabs(ac.x), fabs(ac.z)));
    double rise = vec3_cross(ab, ac).y, least = 0x1p-50 * size * size;
    return (rise > least) - (rise < -least);
}

/* The triangle's padded bounds, in squares and heights. */
static Box places_of(const Tiler *tiler, const Triangle *triangle) {
    const Tiling *tiling = tiler->tiling;
    Box box = box_shifted(triangle_bounds(triangle), vec3_negate(tiling->origin));
    box = box_padded(box, vec3_splat(tiler->padding));
    Vec3 scale = vec3(tiling->per_side, tiling->per_height, tiling->per_side);
    Vec3 last = vec3(tiling->columns - 1, TILE_HEIGHTS - 1, tiling->rows - 1);

    /* A query's floats may place it in the next square. */
    Vec3 rounding = vec3_splat(0x1p-22 * SIDE_LIMIT);
    return (Box){vec3_max(vec3_sub(vec3_mul(box.min, scale), rounding), vec3_splat(0)),
                 vec3_min(vec3_add(vec3_mul(box.max, scale), rounding), last)};
}

/* How many steps inside an edge a place is: x * column + z * row + offset. */
typedef struct {
    double x, z, offset;
} EdgeLine;

static EdgeLine line_along(const Tiler *tiler, Vec3 from, Vec3 to, int facing) {
    const Tiling *tiling = tiler->tiling;
    Vec3 edge = vec3_sub(to, from),
         start = vec3_scale(vec3_sub(from, tiling->origin), tiling->per_side);
    double scale = facing * 2 * EDGE_STEPS / (fabs(edge.x) + fabs(edge.z));
    double x = edge.z * scale, z = -edge.x * scale;
    double room = 2 * EDGE_STEPS * tiler->padding * tiling->per_side + EDGE_ROUNDING;
    return (EdgeLine){x, z, room + x * (0.5 - start.x) + z * (0.5 - start.z)};
}

static int8_t nearest_step(double steps) {
    return (int8_t)((int)(steps + 128.5) - 128);
}

/* False if the square lies wholly outside an edge. */
static bool place_edges(Lane *lane, const EdgeLine lines[3], int column, int row) {
    for (int edge = 0; edge < 3; edge++) {
        double middle = lines[edge].x * column + lines[edge].z * row + lines[edge].offset;
        if (middle <= -EDGE_STEPS) return false;
        lane->edges[edge][2] = nearest_step(lesser(middle + 0.5, INT8_MAX));
    }
    return true;
}

static void put_lane(Tile *tile, int place, const Lane *lane) {
#pragma GCC unroll 9
    for (int i = 0; i < 9; i++) tile->edges[i / 3][i % 3][place] = lane->edges[i / 3][i % 3];
    tile->tops[place] = lane->top;
    tile->bottoms[place] = lane->bottom;
    tile->triangles[place] = lane->triangle;
}

static Lane get_lane(const Tile *tile, int place) {
    Lane lane = {.top = tile->tops[place],
                 .bottom = tile->bottoms[place],
                 .triangle = tile->triangles[place]};
#pragma GCC unroll 9
    for (int i = 0; i < 9; i++) lane.edges[i / 3][i % 3] = tile->edges[i / 3][i % 3][place];
    return lane;
}

static void add_lane(Tiler *tiler, Tile *tile, const Lane *lane) {
    if (tile->count > TILE_CROWD || tile->count++ == TILE_CROWD) return;
    int place = tile->count - 1;
    for (; place >= TILE_SIZE; place -= TILE_SIZE) {
        if (!tile->next) {
            tile->next = tiler->tile_count++;
            tiler->tiling->tiles[tile->next] = (Tile){0};
        }
        tile = &tiler->tiling->tiles[tile->next];
    }
    put_lane(tile, place, lane);
}

static void add_triangle(Tiler *tiler, uint32_t number) {
    Triangle triangle = mesh_triangle(tiler->mesh, number);
    int facing = facing_of(&triangle);
    if (!facing) return;
    Box places = places_of(tiler, &triangle);
    EdgeLine lines[3] = {line_along(tiler, triangle.a, triangle.b, facing),
                         line_along(tiler, triangle.b, triangle.c, facing),
                         line_along(tiler, triangle.c, triangle.a, facing)};
    Lane lane = {
        .top = (uint8_t)(places.max.y + 1), .bottom = (uint8_t)places.min.y, .triangle = number};
    for (int edge = 0; edge < 3; edge++) {
        lane.edges[edge][0] = nearest_step(lines[edge].x / 2);
        lane.edges[edge][1] = nearest_step(lines[edge].z / 2);
    }
    for (int row = (int)places.min.z; row <= (int)places.max.z; row++)
        for (int column = (int)places.min.x; column <= (int)places.max.x; column++)
            if (place_edges(&lane, lines, column, row))
                add_lane(tiler, &tiler->tiling->tiles[row * tiler->tiling->columns + column],
                         &lane);
}

/* Puts the square's highest triangles first. */
static void sort_square(Tile tiles[], Tile *first) {
    Lane lanes[TILE_CROWD];
    Tile *chain[TILE_CROWD / TILE_SIZE] = {first};
    for (int i = 0; i < first->count; i++) {
        if (i > 0 && i % TILE_SIZE == 0)
            chain[i / TILE_SIZE] = &tiles[chain[i / TILE_SIZE - 1]->next];
        Lane lane = get_lane(chain[i / TILE_SIZE], i % TILE_SIZE);
        int place = i;
        for (; place > 0 && lanes[place - 1].top < lane.top; place--)
            lanes[place] = lanes[place - 1];
        lanes[place] = lane;
    }
    for (int i = 0; i < first->count; i++) {
        put_lane(chain[i / TILE_SIZE], i % TILE_SIZE, &lanes[i]);
        if (i > 0 && i % TILE_SIZE == 0) chain[i / TILE_SIZE - 1]->next_top = lanes[i].top;
    }
}

/* Sets the size of the squares, and returns how many the triangles' bounds cover in all. */
static double lay_out(const Tiler *tiler, double side) {
    Tiling *layout = tiler->tiling;
    Vec3 size = box_size(tiler->mesh->bounds);
    layout->per_side = 1 / side;
    layout->columns = (uint32_t)(size.x / side) + 1;
    layout->rows = (uint32_t)(size.z / side) + 1;
    double cover = 0;
    for (uint32_t number = 0; number < tiler->mesh->faces.count; number++) {
        Triangle triangle = mesh_triangle(tiler->mesh, number);
        if (!facing_of(&triangle)) continue;
        Box places = places_of(tiler, &triangle);
        cover += ((int)places.max.x - (int)places.min.x + 1) *
                 ((int)places.max.z - (int)places.min.z + 1);
    }
    return cover;
}

Tiling *tiling_new(const Mesh *mesh) {
    Vec3 size = box_size(mesh->bounds);
    double triangles = (double)mesh->faces.count,
           padding = 0x1p-40 * box_magnitude(mesh->bounds) + 1e-18;
    Tiling layout = {.origin = mesh->bounds.min,
                     .per_height = (TILE_HEIGHTS - 1) / (size.y + padding)};
    Tiler tiler = {&layout, mesh, padding, 0};
    double side = sqrt(size.x * size.z / (SQUARES_PER_TRIANGLE * triangles)), cover;
    side = greater(side, greater(size.x, size.z) / lesser(SIDE_LIMIT - 1, triangles / 8) + padding);
    while ((cover = lay_out(&tiler, side)) > MEAN_COVER_LIMIT * triangles) side *= 1.5;

    /* The room for further tiles is more than enough, and what is not used is never touched. */
    uint32_t squares = tiler.tile_count = layout.columns * layout.rows;
    tiler.tiling =
        allocate_table(sizeof layout + (squares + (size_t)cover / TILE_SIZE) * sizeof(Tile));
    if (!tiler.tiling) return NULL;
    *tiler.tiling = layout;
    Tile *tiles = tiler.tiling->tiles;
    memset(tiles, 0, squares * sizeof *tiles);
    for (uint32_t number = 0; number < mesh->faces.count; number++) add_triangle(&tiler, number);
    for (Tile *tile = tiles; tile < tiles + squares; tile++)
        if (tile->count > TILE_CROWD)
            *tile = (Tile){.count = tile->count};
        else
            sort_square(tiles, tile);
    tiler.tiling->bytes = sizeof layout + tiler.tile_count * sizeof(Tile);
    return tiler.tiling;
}
