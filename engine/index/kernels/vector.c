/* The kernels in the processor's own vector instructions: AVX2 where it has that, or NEON. */
#include "index/kernels/kernels.h"

#if defined(__x86_64__) && !defined(CAROM_PLAIN)
#define WIDE_AVX2
#elif defined(__aarch64__) && !defined(CAROM_PLAIN)
#define WIDE_NEON
#endif

#ifdef WIDE_AVX2
#include <immintrin.h>

/* Only what stands between the pragmas may use AVX2. */
#ifdef __clang__
#pragma clang attribute push(__attribute__((target("avx2,fma,bmi,bmi2,lzcnt,popcnt"))),            \
                             apply_to = function)
#else
#pragma GCC push_options
#pragma GCC target("avx2,fma,bmi,bmi2,lzcnt,popcnt")
#endif
#endif

#if defined(WIDE_AVX2) || defined(WIDE_NEON)
#include "index/kernels/grid_walk.h"
#include "index/kernels/occupancy_batch.h"
#include "index/kernels/tile_batch.h"
#include "index/kernels/tree_batch.h"
#include "index/kernels/tree_ray.h"

static const Kernels VECTOR_KERNELS = KERNEL_TABLE;
#endif

#ifdef WIDE_AVX2
#ifdef __clang__
#pragma clang attribute pop
#else
#pragma GCC pop_options
#endif
#endif

const Kernels *fastest_kernels(void) {
#if defined(WIDE_AVX2)
    bool supported = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
                     __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2");
    return supported ? &VECTOR_KERNELS : &PLAIN_KERNELS;
#elif defined(WIDE_NEON)
    return &VECTOR_KERNELS;
#else
    return &PLAIN_KERNELS;
#endif
}
