/* Seeded random numbers (SplitMix64), the same on every machine. */
#pragma once

#include "base/hash.h"

typedef struct {
    uint64_t state;
} Random;

static inline Random random_seeded(uint64_t seed) {
    return (Random){hash_scramble(seed)};
}

static inline uint64_t random_bits(Random *random) {
    return hash_scramble(random->state += HASH_GOLDEN_STEP);
}

/* C leaves the order of arguments open: draw each number in a statement of its own. */
static inline double random_between(Random *random, double low, double high) {
    return low + (high - low) * ((double)(random_bits(random) >> 11) * 0x1p-53);
}
