/* Cores, threads, memory and the clock: all that libcarom needs of the operating system.
 *
 * Each header of this folder is implemented twice, in posix/ and in windows/. A function that fails
 * sets errno, and all text is UTF-8. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Since some moment in the past. It never runs backwards. It is for measuring only: nothing that is
 * simulated may depend on it. */
double clock_seconds(void);

/* The cores that this process may use, or less than 1 if the system does not say. */
int machine_cores(void);

typedef struct {
    void (*run)(void *context);
    void *context;
    uintptr_t handle;
} Thread;

/* The caller has set `run` and `context`. The Thread must stay in place until it is joined. */
bool thread_start(Thread *thread);
void thread_join(Thread *thread);

/* Lets another thread have the core, if one is waiting. */
void thread_yield(void);

/* Sleeps for a millisecond at most. */
void thread_nap(void);

/* Memory for `free`, or NULL. `size` is a multiple of `alignment`, which is a wish: it speeds up
 * the reading of a table where it is granted, and Windows grants only 16 bytes. */
void *memory_allocate(size_t alignment, size_t size);

/* Asks for huge pages, where the system has them for the asking. */
void memory_prefer_huge_pages(void *memory, size_t size);
