#include "world/bullets/mover_map.h"

#include "world/world.h"

void mover_map_draw(MoverMap *map, const World *world) {
    const ColliderList *moving = &world->colliders.moving;
    *map = (MoverMap){.bounds = box_empty()};
    for (size_t i = 0; i < moving->count; i++)
        map->bounds = box_union(map->bounds, collider_stance_box(world, moving->items[i]));
    Vec3 size = vec3_max(box_size(map->bounds), vec3_splat(1));
    map->cells_per_metre_x = MOVER_MAP_CELLS / size.x;
    map->cells_per_metre_z = MOVER_MAP_CELLS / size.z;

    for (size_t i = 0; i < moving->count; i++) {
        Box box = collider_stance_box(world, moving->items[i]);
        if (box_is_empty(box)) continue;
        MoverCells cells = mover_map_cells(map, box);
        for (int row = cells.first_row; row <= cells.last_row; row++)
            map->rows[row] |= cells.columns;
    }
}
