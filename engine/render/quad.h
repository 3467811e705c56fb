/* Four pixels at a time, in the compiler's own vectors, which every processor has at this width.
 * A comparison yields QuadBits that are all ones where it holds. */
#pragma once

#include <stdint.h>
#include <string.h>

typedef float Quad __attribute__((vector_size(16)));
typedef int32_t QuadBits __attribute__((vector_size(16)));

#define QUAD_LANES ((Quad){0, 1, 2, 3})

static inline Quad quad_splat(float value) {
    return (Quad){value, value, value, value};
}

static inline QuadBits quad_load_bits(const void *source) {
    QuadBits bits;
    memcpy(&bits, source, sizeof bits);
    return bits;
}

static inline Quad quad_load(const float *source) {
    return (Quad)quad_load_bits(source);
}

static inline void quad_store(void *target, QuadBits bits) {
    memcpy(target, &bits, sizeof bits);
}

static inline QuadBits quad_select_bits(QuadBits where, QuadBits then, QuadBits otherwise) {
    return (where & then) | (~where & otherwise);
}

static inline Quad quad_select(QuadBits where, Quad then, Quad otherwise) {
    return (Quad)quad_select_bits(where, (QuadBits)then, (QuadBits)otherwise);
}

/* A NaN in `a` yields `b`. Compilers do not find SSE's one instruction by themselves. */
#ifdef __SSE__
static inline Quad quad_min(Quad a, Quad b) {
    return __builtin_ia32_minps(a, b);
}

static inline Quad quad_max(Quad a, Quad b) {
    return __builtin_ia32_maxps(a, b);
}
#else
static inline Quad quad_min(Quad a, Quad b) {
    return quad_select(a < b, a, b);
}

static inline Quad quad_max(Quad a, Quad b) {
    return quad_select(a > b, a, b);
}
#endif

static inline Quad quad_abs(Quad value) {
    return (Quad)((QuadBits)value & INT32_MAX);
}

static inline Quad quad_saturate(Quad value) {
    return quad_min(quad_max(value, quad_splat(0)), quad_splat(1));
}

/* The nearest whole number, of a value under 2^22: the sum has no bits left for a fraction. */
static inline Quad quad_round(Quad value) {
    return (value + 0x1.8p23F) - 0x1.8p23F;
}
