#include "base/clock.h"
#include "index/kernels/kernels.h"

/* Below so many triangles a thread costs more than it saves, and so does an Occupancy. */
enum { THREADED_BUILD = 8192, WORTH_OCCUPANCY = 64 };

static bool build(Index *index, const IndexOptions *options, Error *error) {
    int threads = options->threads ? options->threads : parallel_cores();
    Team team;
    team_start(&team, index->mesh->faces.count < THREADED_BUILD ? 1 : threads);
    index->team = &team;
    bool built = index->strategy->build(index, options, error);
    index->team = NULL;
    team_dismiss(&team);
    return built;
}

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
    double start = clock_seconds();
    if (strategy->build && !build(index, options, error)) {
        index_release(index);
        return NULL;
    }
    index->build_seconds = clock_seconds() - start;
    return index;
}

static void fill_occupancy(void *context) {
    const Index *index = context;
    occupancy_fill(index->occupancy, index->mesh);
}

bool index_add_occupancy(Index *index) {
    if (index->mesh->faces.count < WORTH_OCCUPANCY) return true;
    index->occupancy = occupancy_new(index->mesh);
    if (!index->occupancy) return false;
    index->bytes += index->occupancy->bytes;
    team_give_chore(index->team, fill_occupancy, index);
    return true;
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
