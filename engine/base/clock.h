/* For measuring only: nothing that is simulated may depend on it. */
#pragma once

#include <time.h>

/* Since some moment in the past. It never runs backwards. */
static inline double clock_seconds(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}
