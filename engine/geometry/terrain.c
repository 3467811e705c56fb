/* Rolling hills: three octaves of value noise, stretched to fill the wanted height. */
#include "geometry/shapes.h"
#include "math/random.h"

enum { OCTAVES = 3 };

typedef struct {
    uint64_t seed;
    double frequency; /* Of the broadest octave, per cell. */
    double lowest, stretch;
} Hills;

static double lattice_value(uint64_t seed, uint64_t x, uint64_t z) {
    Random random = {hash_integer(hash_integer(seed, x), z)};
    return random_between(&random, 0, 1);
}

static double blend(double a, double b, double share) {
    return a + (b - a) * share * share * (3 - 2 * share);
}

/* Neither coordinate is negative. */
static double value_noise(uint64_t seed, double x, double z) {
    uint64_t i = (uint64_t)x, k = (uint64_t)z;
    double across = x - (double)i;
    double near = blend(lattice_value(seed, i, k), lattice_value(seed, i + 1, k), across);
    double far = blend(lattice_value(seed, i, k + 1), lattice_value(seed, i + 1, k + 1), across);
    return blend(near, far, z - (double)k);
}

static double noise_at(const Hills *hills, uint32_t column, uint32_t row) {
    double sum = 0, weight = 1, frequency = hills->frequency;
    for (int octave = 0; octave < OCTAVES; octave++) {
        uint64_t seed = hash_integer(hills->seed, octave);
        sum += weight * value_noise(seed, column * frequency, row * frequency);
        weight *= 0.35;
        frequency *= 2.13; /* Not whole, so that the octaves' lattices do not line up. */
    }
    return sum;
}

static double hill_height(const void *samples, uint32_t column, uint32_t row) {
    const Hills *hills = samples;
    return (noise_at(hills, column, row) - hills->lowest) * hills->stretch;
}

static void stretch_to_height(Hills *hills, const TerrainDef *def) {
    double lowest = INFINITY, highest = -INFINITY;
    for (uint32_t row = 0; row <= def->cells; row++)
        for (uint32_t column = 0; column <= def->cells; column++) {
            double noise = noise_at(hills, column, row);
            lowest = lesser(lowest, noise);
            highest = greater(highest, noise);
        }
    hills->lowest = lowest;
    hills->stretch = highest > lowest ? def->height / (highest - lowest) : 0;
}

/* A larger terrain has more hills rather than wider ones, so its slopes stay alike. */
static double hill_width(const TerrainDef *def) {
    return lesser(def->size / 4, greater(40, 2 * def->height));
}

Mesh *mesh_terrain(const TerrainDef *def, Error *error) {
    double spacing = def->size / def->cells;
    Hills hills = {.seed = def->seed, .frequency = spacing / hill_width(def)};
    stretch_to_height(&hills, def);
    Heightfield field = {
        .columns = def->cells + 1,
        .rows = def->cells + 1,
        .origin = vec3_negate(vec3(def->size / 2, def->height / 2, def->size / 2)),
        .spacing = spacing,
        .height_at = hill_height,
        .samples = &hills,
    };
    return mesh_heightfield(&field, error);
}
