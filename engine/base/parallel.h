/* Spreading loops over the cores. No thread outlives the call, or the Team, that started it. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

#include "os/machine.h"

enum { THREAD_LIMIT = 64 };

/* The cores that this process may use: from 1 to THREAD_LIMIT. */
int parallel_cores(void);

/* Does the items from `begin` up to `end`. No two calls at one time have the same `worker`, which
 * is below the number of threads. */
typedef void ParallelBody(void *context, size_t begin, size_t end, int worker);

/* Hands out `count` items, `grain` at a time, and returns when all are done. The caller is worker
 * 0, and does the share of any thread that cannot be started. */
void parallel_for(size_t count, size_t grain, int threads, ParallelBody *body, void *context);

/* Threads that stay for several loops. On a virtual machine a thread can take a millisecond to
 * start, which is longer than many a loop. */
typedef struct Team Team;

typedef struct {
    Team *team;
    int number;
    Thread thread;
} Member;

typedef void Chore(void *context);

struct Team {
    int size; /* The caller included. */
    Member members[THREAD_LIMIT];
    _Atomic(struct Loop *) loop;
    atomic_int in_loop;
    _Atomic(Chore *) chore;
    void *chore_context;
    atomic_bool is_dismissed;
};

void team_start(Team *team, int threads);

/* As parallel_for, with whichever members are free. */
void team_for(Team *team, size_t count, size_t grain, ParallelBody *body, void *context);

/* Has one member do this instead of helping with loops. A team takes one chore in its life. */
void team_give_chore(Team *team, Chore *chore, void *context);

/* Returns when the chore is done too. */
void team_dismiss(Team *team);
