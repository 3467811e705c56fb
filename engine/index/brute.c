/* No index at all: every query tests every triangle. The others are held against this one. */
#include "index/strategy.h"

static void walk(const Index *index, Search *search) {
    search->tally->cells_visited++;
    if (search->trace) trace_add_cell(search->trace, 0);
    for (uint32_t number = 0; number < index->mesh->faces.count && search->limit >= 0; number++)
        search_try(search, index->mesh, number);
}

static size_t cell_count(const Index *index) {
    return index->mesh->faces.count > 0;
}

static bool cell(const Index *index, size_t number, Box *box, TriangleList *triangles) {
    (void)number;
    *box = index->mesh->bounds;
    for (uint32_t triangle = 0; triangle < index->mesh->faces.count; triangle++)
        if (!ARRAY_PUSH(triangles, triangle)) return false;
    return true;
}

const Strategy BRUTE_STRATEGY = {.walk = walk, .cell_count = cell_count, .cell = cell};
