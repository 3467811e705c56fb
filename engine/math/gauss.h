/* A smooth function on the interval from 0 to 1, known by its samples at the four places of Gauss
 * and Legendre. Each row of weights below turns the samples into one fact about the function. */
#pragma once

#include "math/vec3.h"

enum { GAUSS_SAMPLES = 4 };

/* Unrolled, the samples' square roots and divisions overlap. */
/* NOLINTNEXTLINE(bugprone-macro-parentheses) */
#define FOR_EACH_SAMPLE(i) _Pragma("GCC unroll 4") for (int i = 0; i < GAUSS_SAMPLES; i++)

typedef double GaussRow[GAUSS_SAMPLES];

static const GaussRow GAUSS_PLACES = {0.06943184420297371, 0.33000947820757187, 0.6699905217924281,
                                      0.9305681557970263};

/* Its integral, which is exact up to the seventh degree. */
static const GaussRow GAUSS_WHOLE = {0.17392742256872692, 0.32607257743127305, 0.32607257743127305,
                                     0.17392742256872692};

/* The integral, from 0 to each place, of the cubic through the samples. */
static const GaussRow GAUSS_UNTIL[GAUSS_SAMPLES] = {
    {0.08696371128436346, -0.026604180084998794, 0.012627462689404725, -0.0035551496857956833},
    {0.18811811749986806, 0.16303628871563652, -0.027880428602470895, 0.006735500594538156},
    {0.16719192197418878, 0.35395300603374397, 0.16303628871563652, -0.014190694931141144},
    {0.1774825722545226, 0.31344511474186837, 0.35267675751627187, 0.08696371128436346},
};

/* The terms in x^2 to x^5 of that cubic integrated twice. */
static const GaussRow GAUSS_TERMS[GAUSS_SAMPLES] = {
    {0.7633940627286334, -0.40681622474346363, 0.2003807601558252, -0.056958598140994965},
    {-1.4243372679786999, 2.3011944876149295, -1.2361784035771066, 0.3593211839408768},
    {1.193821529514324, -2.615685196953838, 2.0831771549349267, -0.6613134874954125},
    {-0.37102700340194733, 0.939772470377753, -0.939772470377753, 0.37102700340194733},
};

static inline double weigh(const GaussRow samples, const GaussRow weights) {
    return (samples[0] * weights[0] + samples[1] * weights[1]) +
           (samples[2] * weights[2] + samples[3] * weights[3]);
}

static inline Vec3 weigh_vectors(const Vec3 samples[GAUSS_SAMPLES], const GaussRow weights) {
    return vec3_add(vec3_add_scaled(vec3_scale(samples[0], weights[0]), samples[1], weights[1]),
                    vec3_add_scaled(vec3_scale(samples[2], weights[2]), samples[3], weights[3]));
}
