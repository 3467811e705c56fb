#include "base/clock.h"
#include "base/parallel.h"
#include "index/kernels/kernels.h"

/* Below so many triangles a thread costs more than it saves, and so does an Occupancy. */
enum { THREADED_BUILD = 8192, WORTH_OCCUPANCY = 256 };

Index *index_new(const Strategy *strategy, Mesh *mesh, const IndexOptions *options, Error *error) {
    Index *index = malloc(sizeof *index);
    if (!index) {
        fail_memory(error);
        return NULL;
    }
    *index = (Index){.strategy = strategy,
                     .kernels = options->plain ? &PLAIN_KERNELS : fastest_kernels(),
                     .mesh = mesh_retain(mesh),
                     .magnitude = mesh->faces.count ? box_magnitude(mesh->bounds) : 0,
                     .bytes = sizeof *index,
                     .references = 1};
    IndexOptions settled = *options;
    if (mesh->faces.count < THREADED_BUILD) settled.threads = 1;
    if (!settled.threads) settled.threads = parallel_cores();
    double start = clock_seconds();
    if (strategy->build && !strategy->build(index, &settled, error)) {
        index_release(index);
        return NULL;
    }
    index->build_seconds = clock_seconds() - start;
    return index;
}

bool index_add_occupancy(Index *index) {
    if (index->mesh->faces.count < WORTH_OCCUPANCY) return true;
    index->occupancy = occupancy_new(index->mesh);
    if (index->occupancy) index->bytes += index->occupancy->bytes;
    return index->occupancy;
}

Index *index_retain(Index *index) {
    index->references++;
    return index;
}

void index_release(Index *index) {
    if (!index || --index->references > 0) return;
    if (index->strategy->destroy) index->strategy->destroy(index);
    free(index->occupancy);
    free(index->tiling);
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
