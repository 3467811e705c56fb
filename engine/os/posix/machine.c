#define _GNU_SOURCE /* NOLINT: sched_getaffinity and madvise need this reserved name. */
#include "os/machine.h"

#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

double clock_seconds(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

int machine_cores(void) {
#ifdef CPU_COUNT
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) ? 0 : CPU_COUNT(&allowed);
#else
    return (int)sysconf(_SC_NPROCESSORS_ONLN);
#endif
}

_Static_assert(sizeof(pthread_t) <= sizeof(uintptr_t), "a Thread's handle holds a pthread_t");

static void *run_thread(void *argument) {
    const Thread *thread = argument;
    thread->run(thread->context);
    return NULL;
}

bool thread_start(Thread *thread) {
    pthread_t started;
    if (pthread_create(&started, NULL, run_thread, thread)) return false;
    memcpy(&thread->handle, &started, sizeof started);
    return true;
}

void thread_join(Thread *thread) {
    pthread_t started;
    memcpy(&started, &thread->handle, sizeof started);
    pthread_join(started, NULL);
}

void thread_yield(void) {
    sched_yield();
}

void thread_nap(void) {
    nanosleep(&(struct timespec){.tv_nsec = 100000}, NULL);
}

void *memory_allocate(size_t alignment, size_t size) {
    return aligned_alloc(alignment, size);
}

void memory_prefer_huge_pages(void *memory, size_t size) {
#ifdef MADV_HUGEPAGE
    madvise(memory, size, MADV_HUGEPAGE);
#else
    (void)memory, (void)size;
#endif
}
