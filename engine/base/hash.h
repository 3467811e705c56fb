/* Hashing of values, with the same result on every machine. */
#pragma once

#include <stdint.h>
#include <string.h>

/* The SplitMix64 finaliser: every input bit reaches every output bit. */
static inline uint64_t hash_scramble(uint64_t bits) {
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31);
}

#define HASH_GOLDEN_STEP 0x9e3779b97f4a7c15U

static inline uint64_t hash_integer(uint64_t hash, uint64_t value) {
    return hash_scramble(hash + HASH_GOLDEN_STEP) ^ hash_scramble(value);
}

static inline uint64_t bits_of(double value) {
    value += 0.0; /* -0 and +0 are one value. */
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static inline uint64_t hash_double(uint64_t hash, double value) {
    return hash_integer(hash, bits_of(value));
}

static inline uint64_t hash_text(uint64_t hash, const char *text) {
    for (; *text; text++) hash = hash_integer(hash, (unsigned char)*text);
    return hash;
}
