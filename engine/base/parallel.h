/* Spreading a loop over the cores. Threads live for one loop, so nothing is shared between calls.
 */
#pragma once

#include <stddef.h>

enum { THREAD_LIMIT = 64 };

/* The cores that this process may use: from 1 to THREAD_LIMIT. */
int parallel_cores(void);

/* Does the items from `begin` up to `end`. No two calls at one time have the same `worker`, which
 * is below the number of threads. */
typedef void ParallelBody(void *context, size_t begin, size_t end, int worker);

/* Hands out `count` items, `grain` at a time, and returns when all are done. The caller is worker
 * 0, and does the share of any thread that cannot be started. Starting one takes some 30 µs. */
void parallel_for(size_t count, size_t grain, int threads, ParallelBody *body, void *context);
