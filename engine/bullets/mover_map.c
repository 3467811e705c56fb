#include "bullets/mover_map.h"

#include "world/world.h"

/* Cells along one axis. Their numbers go on past the map's end, and are taken modulo its size. */
typedef struct {
    uint64_t first, count;
} Cells;

static Cells cells_between(const MoverMap *map, double low, double high) {
    if (!(fabs(low) + fabs(high) < MOVER_MAP_ORIGIN)) return (Cells){0, MOVER_MAP_CELLS};
    int64_t first = (int64_t)(low * map->cells_per_metre + MOVER_MAP_ORIGIN);
    int64_t count = (int64_t)(high * map->cells_per_metre + MOVER_MAP_ORIGIN) - first + 1;
    return (Cells){first, count < MOVER_MAP_CELLS ? count : MOVER_MAP_CELLS};
}

static uint64_t column_bits(const MoverMap *map, Box box) {
    Cells columns = cells_between(map, box.min.x, box.max.x);
    uint64_t bits = ((uint64_t)2 << (columns.count - 1)) - 1;
    return bits << columns.first % MOVER_MAP_CELLS | bits >> -columns.first % MOVER_MAP_CELLS;
}

static void raise_ceilings(MoverMap *map, uint64_t row, uint64_t column, double height) {
    float ceiling = (float)(height + 0x1p-22 * fabs(height));
    for (uint64_t i = 0; i < 4; i++) {
        float *held =
            &map->ceilings[(row - i / 2) % MOVER_MAP_CELLS][(column - i % 2) % MOVER_MAP_CELLS];
        if (*held < ceiling) *held = ceiling;
    }
}

static void draw_box(MoverMap *map, Box box) {
    Cells rows = cells_between(map, box.min.z, box.max.z);
    uint64_t columns = column_bits(map, box);
    for (uint64_t i = 0; i < rows.count; i++) {
        uint64_t row = (rows.first + i) % MOVER_MAP_CELLS;
        for (uint64_t left = columns; left; left &= left - 1) {
            int column = __builtin_ctzll(left);
            raise_ceilings(map, row, column, box.max.y);
            bool is_new = !(map->rows[row] >> column & 1);
            Span *heights = &map->heights[row][column];
            heights->begin = is_new ? box.min.y : lesser(heights->begin, box.min.y);
            heights->end = is_new ? box.max.y : greater(heights->end, box.max.y);
        }
        map->rows[row] |= columns;
    }
}

void mover_map_draw(MoverMap *map, const World *world) {
    const double smallest_cell = 2; /* Holds a tick's flight at the default speed. */
    const ColliderList *moving = &world->colliders.moving;
    map->bounds = box_empty();
    for (size_t i = 0; i < moving->count; i++)
        map->bounds = box_union(map->bounds, collider_stance_box(world, moving->items[i]));
    Vec3 size = box_size(map->bounds);
    map->cells_per_metre = 1 / greater(greater(size.x, size.z) / MOVER_MAP_CELLS, smallest_cell);

    memset(map->rows, 0, sizeof map->rows);
    for (int row = 0; row < MOVER_MAP_CELLS; row++)
        for (int column = 0; column < MOVER_MAP_CELLS; column++)
            map->ceilings[row][column] = -INFINITY;
    for (size_t i = 0; i < moving->count; i++) {
        Box box = collider_stance_box(world, moving->items[i]);
        if (!box_is_empty(box)) draw_box(map, box);
    }
}

bool mover_map_touches(const MoverMap *map, Box box) {
    if (!box_touches(map->bounds, box)) return false;
    Cells rows = cells_between(map, box.min.z, box.max.z);
    uint64_t columns = column_bits(map, box);
    for (uint64_t i = 0; i < rows.count; i++) {
        uint64_t row = (rows.first + i) % MOVER_MAP_CELLS;
        for (uint64_t left = map->rows[row] & columns; left; left &= left - 1) {
            Span heights = map->heights[row][__builtin_ctzll(left)];
            if (heights.begin <= box.max.y && box.min.y <= heights.end) return true;
        }
    }
    return false;
}
