#include "base/parallel.h"

typedef struct Loop {
    size_t count, grain;
    ParallelBody *body;
    void *context;
    atomic_size_t next;
} Loop;

int parallel_cores(void) {
    int cores = machine_cores();
    if (cores < 1) return 1;
    return cores < THREAD_LIMIT ? cores : THREAD_LIMIT;
}

static void work_on(Loop *loop, int worker) {
    for (size_t begin; (begin = atomic_fetch_add(&loop->next, loop->grain)) < loop->count;) {
        size_t end = loop->count - begin > loop->grain ? begin + loop->grain : loop->count;
        loop->body(loop->context, begin, end, worker);
    }
}

/* A short wait keeps the core awake, and a long one gives it up. */
static void wait_a_moment(double since) {
    if (clock_seconds() - since < 2e-3)
        thread_yield();
    else
        thread_nap();
}

static void do_chore(Team *team) {
    Chore *chore = atomic_load(&team->chore) ? atomic_exchange(&team->chore, NULL) : NULL;
    if (chore) chore(team->chore_context);
}

/* A member is counted before it takes the loop, so the loop outlives its use. */
static bool help_with_loop(Team *team, int worker) {
    if (!atomic_load(&team->loop)) return false;
    team->in_loop++;
    Loop *loop = atomic_load(&team->loop);
    bool helps = loop && atomic_load(&loop->next) < loop->count;
    if (helps) work_on(loop, worker);
    team->in_loop--;
    return helps;
}

static void serve(void *argument) {
    const Member *member = argument;
    Team *team = member->team;
    for (double idle_since = clock_seconds(); !team->is_dismissed;) {
        do_chore(team);
        if (help_with_loop(team, member->number))
            idle_since = clock_seconds();
        else
            wait_a_moment(idle_since);
    }
}

void team_start(Team *team, int threads) {
    *team = (Team){.size = 1};
    for (; team->size < threads && team->size < THREAD_LIMIT; team->size++) {
        Member *member = &team->members[team->size];
        *member = (Member){.team = team, .number = team->size, .thread = {serve, member, 0}};
        if (!thread_start(&member->thread)) break;
    }
}

void team_for(Team *team, size_t count, size_t grain, ParallelBody *body, void *context) {
    Loop loop = {count, grain, body, context, 0};
    atomic_store(&team->loop, &loop);
    work_on(&loop, 0);
    atomic_store(&team->loop, NULL);
    for (double since = clock_seconds(); team->in_loop > 0;) wait_a_moment(since);
}

void team_give_chore(Team *team, Chore *chore, void *context) {
    team->chore_context = context;
    atomic_store(&team->chore, chore);
}

void team_dismiss(Team *team) {
    team->is_dismissed = true;
    do_chore(team);
    while (--team->size > 0) thread_join(&team->members[team->size].thread);
}

void parallel_for(size_t count, size_t grain, int threads, ParallelBody *body, void *context) {
    size_t shares = (count + grain - 1) / grain;
    if (threads < 2 || shares < 2) {
        work_on(&(Loop){count, grain, body, context, 0}, 0);
        return;
    }
    Team team;
    team_start(&team, shares < (size_t)threads ? (int)shares : threads);
    team_for(&team, count, grain, body, context);
    team_dismiss(&team);
}
