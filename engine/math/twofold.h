/* Numbers of about 104 bits, each the unevaluated sum of two doubles. */
#pragma once

#include <math.h>

typedef struct {
    double high, low; /* `high` is the number, rounded. */
} Twofold;

/* Exact, by Knuth's two-sum. */
static inline Twofold twofold_sum(double a, double b) {
    double sum = a + b, b_part = sum - a;
    return (Twofold){sum, (a - (sum - b_part)) + (b - b_part)};
}

static inline Twofold twofold_add(Twofold a, Twofold b) {
    Twofold sum = twofold_sum(a.high, b.high);
    return twofold_sum(sum.high, sum.low + (a.low + b.low));
}

static inline Twofold twofold_sub(Twofold a, Twofold b) {
    return twofold_add(a, (Twofold){-b.high, -b.low});
}

static inline Twofold twofold_mul(Twofold a, Twofold b) {
    double product = a.high * b.high, lost = fma(a.high, b.high, -product);
    return twofold_sum(product, lost + (a.high * b.low + a.low * b.high));
}
