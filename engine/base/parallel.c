#define _GNU_SOURCE /* NOLINT: sched_getaffinity needs this reserved name. */
#include "base/parallel.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <unistd.h>

typedef struct {
    size_t count, grain;
    ParallelBody *body;
    void *context;
    atomic_size_t next;
} Loop;

typedef struct {
    Loop *loop;
    int number;
    pthread_t thread;
} Worker;

int parallel_cores(void) {
#ifdef CPU_COUNT
    cpu_set_t allowed;
    long cores = sched_getaffinity(0, sizeof allowed, &allowed) ? 1 : CPU_COUNT(&allowed);
#else
    long cores = sysconf(_SC_NPROCESSORS_ONLN);
#endif
    if (cores < 1) return 1;
    return cores < THREAD_LIMIT ? (int)cores : THREAD_LIMIT;
}

static void *work(void *argument) {
    const Worker *worker = argument;
    Loop *loop = worker->loop;
    for (size_t begin; (begin = atomic_fetch_add(&loop->next, loop->grain)) < loop->count;) {
        size_t end = loop->count - begin > loop->grain ? begin + loop->grain : loop->count;
        loop->body(loop->context, begin, end, worker->number);
    }
    return NULL;
}

void parallel_for(size_t count, size_t grain, int threads, ParallelBody *body, void *context) {
    Loop loop = {count, grain, body, context, 0};
    Worker workers[THREAD_LIMIT];
    int started = 1;
    for (; started < threads && started < THREAD_LIMIT && started * grain < count; started++) {
        workers[started] = (Worker){.loop = &loop, .number = started};
        if (pthread_create(&workers[started].thread, NULL, work, &workers[started])) break;
    }
    work(&(Worker){.loop = &loop});
    while (--started > 0) pthread_join(workers[started].thread, NULL);
}
