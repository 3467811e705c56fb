#include "base/assert.h"
#include "index/nearest_queries.h"
#include "os/machine.h"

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

static bool prepare_hiding(Index *index, Error *error) {
    size_t words = index->mesh->faces.count / 64 + 1;
    index->hidden_bits = calloc(words, sizeof *index->hidden_bits);
    index->bytes += words * sizeof *index->hidden_bits;
    return index->hidden_bits || fail_memory(error);
}

Index *index_new_unbuilt(const Strategy *strategy, Mesh *mesh, const IndexOptions *options,
                         Error *error) {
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
    index->raycast = nearest_walk_ray;
    index->ground = nearest_walk_plumb;
    index->is_merged = options->is_merged;
    if (!options->is_merged || prepare_hiding(index, error)) return index;
    index_release(index);
    return NULL;
}

Index *index_new(const Strategy *strategy, Mesh *mesh, const IndexOptions *options, Error *error) {
    Index *index = index_new_unbuilt(strategy, mesh, options, error);
    if (!index) return NULL;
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
    occupancy_fill(index->occupancy, index->mesh, 0, index->mesh->faces.count);
}

bool index_add_empty_occupancy(Index *index) {
    if (index->mesh->faces.count < WORTH_OCCUPANCY) return true;
    index->occupancy = occupancy_new(index->mesh);
    if (!index->occupancy) return false;
    index->bytes += index->occupancy->bytes;
    return true;
}

bool index_add_occupancy(Index *index) {
    if (!index_add_empty_occupancy(index)) return false;
    if (index->occupancy) team_give_chore(index->team, fill_occupancy, index);
    return true;
}

Index *index_retain(Index *index) {
    index->references++;
    return index;
}

void index_release(Index *index) {
    if (!index || --index->references > 0) return;
    if (index->strategy->destroy) index->strategy->destroy(index);
    free(index->hidden_bits);
    free(index->occupancy);
    tiling_free(index->tiling);
    mesh_release(index->mesh);
    free(index);
}

void index_hide(Index *index, uint32_t first, uint32_t count, bool hidden) {
    ASSERT(index->hidden_bits && first + count <= index->mesh->faces.count);
    for (uint32_t at = first, end = first + count; at < end; at = (at | 63) + 1) {
        uint64_t bits = (end - at < 64 ? ((uint64_t)1 << (end - at)) - 1 : UINT64_MAX) << at % 64;
        ASSERT((index->hidden_bits[at / 64] & bits) == (hidden ? 0 : bits));
        index->hidden_bits[at / 64] ^= bits;
    }
    if (hidden && (!index->hidden || (int32_t)first < index->first_hidden))
        index->first_hidden = (int32_t)first;
    if (hidden && (!index->hidden || (int32_t)(first + count) > index->last_hidden))
        index->last_hidden = (int32_t)(first + count) - 1;
    index->hidden_count = hidden ? index->hidden_count + count : index->hidden_count - count;
    index->hidden = index->hidden_count ? index->hidden_bits : NULL;
}

Mesh *index_mesh(const Index *index) {
    return index->mesh;
}

size_t index_references(const Index *index) {
    return index->references;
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

const Strategy *index_strategy(const Index *index) {
    return index->strategy;
}

bool index_allows_threads(const Index *index) {
    return !index->strategy->calling_thread_only;
}
