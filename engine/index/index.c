#include "base/assert.h"
#include "base/clock.h"
#include "index/nearest_queries.h"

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
    index->raycast = nearest_walk_ray;
    index->ground = nearest_walk_plumb;
    double start = clock_seconds();
    if ((options->can_hide && !prepare_hiding(index, error)) ||
        (strategy->build && !build(index, options, error))) {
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
    free(index->hidden_bits);
    free(index->occupancy);
    tiling_free(index->tiling);
    mesh_release(index->mesh);
    free(index);
}

void index_hide(Index *index, uint32_t first, uint32_t count, bool hidden) {
    ASSERT(index->hidden_bits && first + count <= index->mesh->faces.count);
    for (uint32_t triangle = first; triangle < first + count; triangle++) {
        ASSERT(is_hidden(index->hidden_bits, triangle) != hidden);
        index->hidden_bits[triangle / 64] ^= (uint64_t)1 << triangle % 64;
    }
    index->hidden_count = hidden ? index->hidden_count + count : index->hidden_count - count;
    index->hidden = index->hidden_count ? index->hidden_bits : NULL;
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
