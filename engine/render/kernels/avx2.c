#include "render/kernels/kernels.h"

#if defined(__x86_64__) && !defined(CAROM_PLAIN)
#include <immintrin.h>

#ifdef __clang__
#pragma clang attribute push(__attribute__((target("avx2,fma"))), apply_to = function)
#else
#pragma GCC push_options
#pragma GCC target("avx2,fma")
#endif

#define WIDE_AVX2
#include "render/kernels/fill.h"
#include "render/kernels/shade_area.h"

#ifdef __clang__
#pragma clang attribute pop
#else
#pragma GCC pop_options
#endif

const PixelKernels *fastest_pixel_kernels(void) {
    static const PixelKernels kernels = {fill, farthest, shade_area};
    bool supported = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
    return supported ? &kernels : &PLAIN_PIXEL_KERNELS;
}

#else

const PixelKernels *fastest_pixel_kernels(void) {
    return &PLAIN_PIXEL_KERNELS;
}

#endif
