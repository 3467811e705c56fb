/* What the three versions of wide.h build on. */
#pragma once

#include <stdint.h>
#include <string.h>

#include "math/float4.h"

enum { LANES = 8 };

typedef float Wide __attribute__((vector_size(32)));
typedef int32_t WideInt __attribute__((vector_size(32)));

/* No vector is passed in a real call, which is why the Makefile may say -Wno-psabi. */
#define WIDE_INLINE static inline __attribute__((always_inline))

WIDE_INLINE Wide wide_splat(float value) {
    return (Wide){value, value, value, value, value, value, value, value};
}

WIDE_INLINE Wide wide_load(const void *lanes) {
    Wide wide;
    memcpy(&wide, lanes, sizeof wide);
    return wide;
}

WIDE_INLINE void wide_store(void *lanes, Wide wide) {
    memcpy(lanes, &wide, sizeof wide);
}
