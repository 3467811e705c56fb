#include "index/kernels/kernels.h"

#if defined(__x86_64__) && !defined(CAROM_PLAIN)
#include <immintrin.h>

/* Only what stands between the pragmas may use AVX2. */
#ifdef __clang__
#pragma clang attribute push(__attribute__((target("avx2,fma,bmi,bmi2,lzcnt,popcnt"))),            \
                             apply_to = function)
#else
#pragma GCC push_options
#pragma GCC target("avx2,fma,bmi,bmi2,lzcnt,popcnt")
#endif

#define WIDE_AVX2
#include "index/kernels/grid_walk.h"
#include "index/kernels/occupancy_batch.h"
#include "index/kernels/tile_batch.h"
#include "index/kernels/tree_batch.h"
#include "index/kernels/tree_ray.h"

#ifdef __clang__
#pragma clang attribute pop
#else
#pragma GCC pop_options
#endif

const Kernels *fastest_kernels(void) {
    static const Kernels kernels = KERNEL_TABLE;
    bool supported = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
                     __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2");
    return supported ? &kernels : &PLAIN_KERNELS;
}

#else

const Kernels *fastest_kernels(void) {
    return &PLAIN_KERNELS;
}

#endif
