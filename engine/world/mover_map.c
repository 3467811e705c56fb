#include "world/mover_map.h"

#include <string.h>

/* Holds a tick's flight at the default speed. */
#define SMALLEST_CELL 1.0

enum { CELLS_PER_MOVER = 64, FEWEST_CELLS = 4096, MOST_CELLS = 1 << 20 };

static void draw_box(MoverMap *map, Box box) {
    Vec3 low = vec3_sub(box.min, map->bounds.min), high = vec3_sub(box.max, map->bounds.min);
    int first_column = mover_map_cell(map, low.x, map->columns);
    int first_row = mover_map_cell(map, low.z, map->rows);
    int last_column = mover_map_cell(map, high.x, map->columns);
    int last_row = mover_map_cell(map, high.z, map->rows);
    Slices slices = mover_map_slices(map, box.min.y, box.max.y);
    for (int row = first_row; row <= last_row; row++)
        for (int column = first_column; column <= last_column; column++)
            map->cells[row * map->columns + column] |= slices;
}

/* The cells are few enough to clear, and large enough that drawing takes a few for each mover. */
static double cell_size(Box bounds, double covered_area, size_t movers) {
    Vec3 size = box_size(bounds);
    double cells = clamp((double)movers * CELLS_PER_MOVER, FEWEST_CELLS, MOST_CELLS);
    double by_area = sqrt(greater(size.x * size.z, covered_area) / cells);
    return greater(greater(by_area, (size.x + size.z) / cells), SMALLEST_CELL);
}

const MoverMap *mover_map_draw(MoverMap **kept, const ColliderList *moving) {
    Box bounds = {vec3_splat(0), vec3_splat(0)};
    double covered_area = 0;
    for (size_t i = 0, found = 0; i < moving->count; i++) {
        Box box = moving->items[i]->entry.box;
        if (box_is_empty(box)) continue;
        bounds = found++ ? box_union(bounds, box) : box;
        covered_area += box_size(box).x * box_size(box).z;
    }
    double scale = 1 / cell_size(bounds, covered_area, moving->count);
    int columns = 1 + (int)(box_size(bounds).x * scale),
        rows = 1 + (int)(box_size(bounds).z * scale);
    size_t count = (size_t)columns * (size_t)rows, capacity = *kept ? (*kept)->capacity : 0;
    if (!*kept || capacity < count) {
        free(*kept);
        capacity = 2 * count;
        *kept = malloc(sizeof **kept + capacity * sizeof(Slices));
        if (!*kept) return NULL;
    }
    MoverMap *map = *kept;
    *map = (MoverMap){capacity, bounds, scale, columns, rows};
    memset(map->cells, 0, count * sizeof(Slices));
    for (size_t i = 0; i < moving->count; i++) {
        Box box = collider_stance_box(moving->items[i]);
        if (!box_is_empty(box)) draw_box(map, box);
    }
    return map;
}
