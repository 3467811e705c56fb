#include "index/search.h"

void search_try(Search *search, const Mesh *mesh, uint32_t number) {
    if (is_hidden(search->hidden, number)) return;
    search->tally->triangle_tests++;
    if (search->trace) trace_add_triangle(search->trace, number);
    Triangle triangle = mesh_triangle(mesh, number);
    search->test(search, number, &triangle);
}

void trace_add_cell(Trace *trace, uint32_t cell) {
    if (!ARRAY_PUSH(trace->cells, cell)) trace->out_of_memory = true;
}

void trace_add_triangle(Trace *trace, uint32_t number) {
    if (!ARRAY_PUSH(trace->triangles, number)) trace->out_of_memory = true;
}
