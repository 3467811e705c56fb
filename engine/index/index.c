#include "base/clock.h"
#include "index/strategy.h"

Index *index_new(const Strategy *strategy, Mesh *mesh, const IndexOptions *options, Error *error) {
    Index *index = malloc(sizeof *index);
    if (!index) {
        fail_memory(error);
        return NULL;
    }
    *index = (Index){.strategy = strategy,
                     .mesh = mesh_retain(mesh),
                     .magnitude = mesh->faces.count ? box_magnitude(mesh->bounds) : 0,
                     .bytes = sizeof *index,
                     .references = 1};
    double start = clock_seconds();
    if (strategy->build && !strategy->build(index, options, error)) {
        index_release(index);
        return NULL;
    }
    index->build_seconds = clock_seconds() - start;
    return index;
}

Index *index_retain(Index *index) {
    index->references++;
    return index;
}

void index_release(Index *index) {
    if (!index || --index->references > 0) return;
    if (index->strategy->destroy) index->strategy->destroy(index);
    mesh_release(index->mesh);
    free(index);
}

Mesh *index_mesh(const Index *index) {
    return index->mesh;
}

size_t index_bytes(const Index *index) {
    return index->bytes;
}

double index_build_seconds(const Index *index) {
    return index->build_seconds;
}

Tally *index_tally(Index *index) {
    return &index->tally;
}

bool index_allows_threads(const Index *index) {
    return !index->strategy->calling_thread_only;
}
