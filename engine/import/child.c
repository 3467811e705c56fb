#include "import/child.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { FIRST_SECONDS = 8, FIRST_BYTES = 512 << 20 };

/* What the child sends ahead of its result. */
typedef struct {
    size_t size;
    int succeeded;
    Error error;
} Reply;

/* 0 where the system does not say. */
static size_t mapped_bytes(void) {
    char text[64] = "";
    int file = open("/proc/self/statm", O_RDONLY);
    if (file < 0) return 0;
    ssize_t length = read(file, text, sizeof text - 1);
    close(file);
    return length > 0 ? strtoull(text, NULL, 10) * sysconf(_SC_PAGESIZE) : 0;
}

static void set_limit(int resource, rlim_t value) {
    struct rlimit limit;
    if (getrlimit(resource, &limit)) return;
    limit.rlim_cur = value < limit.rlim_max ? value : limit.rlim_max;
    setrlimit(resource, &limit);
}

void child_allow(size_t bytes, unsigned seconds) {
    alarm(alarm(0) + seconds);
    struct rlimit limit;
    if (!getrlimit(RLIMIT_AS, &limit) && limit.rlim_cur != RLIM_INFINITY)
        set_limit(RLIMIT_AS, limit.rlim_cur + bytes);
}

/* The child keeps its own time, so that it ends even if Carom is killed meanwhile. */
static void detach(unsigned seconds) {
    static const int fatal_signals[] = {SIGALRM, SIGABRT, SIGSEGV, SIGINT, SIGTERM, SIGPIPE};
    for (size_t i = 0; i < COUNT_OF(fatal_signals); i++) signal(fatal_signals[i], SIG_DFL);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    alarm(seconds);
    set_limit(RLIMIT_CORE, 0);
    int nowhere = open("/dev/null", O_RDWR);
    for (int stream = 0; nowhere >= 0 && stream <= STDERR_FILENO; stream++) dup2(nowhere, stream);
}

static bool send_all(int pipe_end, const void *data, size_t size) {
    for (size_t sent = 0; sent < size;) {
        ssize_t count = write(pipe_end, (const char *)data + sent, size - sent);
        if (count < 0 && errno != EINTR) return false;
        if (count > 0) sent += count;
    }
    return true;
}

static bool receive_all(int pipe_end, void *data, size_t size) {
    for (size_t received = 0; received < size;) {
        ssize_t count = read(pipe_end, (char *)data + received, size - received);
        if (count == 0 || (count < 0 && errno != EINTR)) return false;
        if (count > 0) received += count;
    }
    return true;
}

/* Leaves through _exit, so that nothing of the parent's is flushed or finalised twice. */
static _Noreturn void be_child(const ChildJob *job, int pipe_end) {
    pipe_end = fcntl(pipe_end, F_DUPFD, STDERR_FILENO + 1);
    detach(FIRST_SECONDS);
    size_t mapped = mapped_bytes();
    if (mapped) set_limit(RLIMIT_AS, mapped + FIRST_BYTES);
    Bytes result = {0};
    Reply reply = {0};
    reply.succeeded = job->run(job->context, &result, &reply.error);
    reply.size = reply.succeeded ? result.count : 0;
    _exit(!send_all(pipe_end, &reply, sizeof reply) ||
          !send_all(pipe_end, result.items, reply.size));
}

/* False if the child died before it had said everything. */
static bool receive_reply(int pipe_end, Reply *reply, Bytes *result) {
    if (!receive_all(pipe_end, reply, sizeof *reply) || reply->size == SIZE_MAX) return false;
    reply->error.message[sizeof reply->error.message - 1] = 0;
    if (!ARRAY_RESERVE(result, reply->size + 1)) {
        reply->succeeded = fail_memory(&reply->error);
        return true;
    }
    result->count = reply->size;
    result->items[result->count] = 0;
    return receive_all(pipe_end, result->items, result->count);
}

static bool fail_dead(const ChildJob *job, int status, Error *error) {
    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGALRM)
        return fail(error, "%s passed its time limit: the file may be damaged", job->name);
    return fail(error, "%s crashed on this file: it may be damaged, cut short or nested too deeply",
                job->name);
}

static bool await_child(const ChildJob *job, pid_t child, int pipe_end, Bytes *result,
                        Error *error) {
    Reply reply;
    bool replied = receive_reply(pipe_end, &reply, result);
    close(pipe_end); /* A child that still writes dies of this. */
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
    if (!replied) return fail_dead(job, status, error);
    if (!reply.succeeded) *error = reply.error;
    return reply.succeeded;
}

/* As fork, with a pipe from the child to the parent, of which each gets its own end. */
static pid_t fork_with_pipe(const char *name, int *pipe_end, Error *error) {
    enum { READ_END, WRITE_END };
    int ends[] = {-1, -1};
    pid_t child = pipe(ends) ? -1 : fork();
    if (child < 0) fail(error, "cannot start a process for %s: %s", name, strerror(errno));
    if (child <= 0) close(ends[READ_END]);
    if (child != 0) close(ends[WRITE_END]);
    *pipe_end = ends[child == 0 ? WRITE_END : READ_END];
    return child;
}

bool run_in_child(const ChildJob *job, Bytes *result, Error *error) {
    int pipe_end;
    pid_t child = fork_with_pipe(job->name, &pipe_end, error);
    if (child == 0) be_child(job, pipe_end);
    return child > 0 && await_child(job, child, pipe_end, result, error);
}

/* What a shell, too, ends with when it cannot run a program. */
enum { STATUS_NOT_FOUND = 127 };

static _Noreturn void be_program(const char *const *words, unsigned seconds, int pipe_end) {
    pipe_end = fcntl(pipe_end, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    setpgid(0, 0);
    detach(seconds);
    dup2(pipe_end, STDOUT_FILENO);
    execvp(words[0], (char *const *)words);
    _exit(STATUS_NOT_FOUND);
}

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static bool collect(const char *name, int pipe_end, unsigned seconds, size_t size_limit,
                    Bytes *output, Error *error) {
    for (double deadline = now() + seconds; now() < deadline;) {
        char piece[1 << 14];
        if (poll(&(struct pollfd){pipe_end, POLLIN, 0}, 1, 100) <= 0) continue;
        ssize_t count = read(pipe_end, piece, sizeof piece);
        if (!bytes_append(output, (Slice){piece, count > 0 ? count : 0}, error)) return false;
        if (count == 0) return true;
        if (output->count > size_limit)
            return fail(error, "%s wrote more than the limit of %zu MB", name, size_limit >> 20);
    }
    return fail(error, "%s passed its time limit of %u s", name, seconds);
}

bool run_program(const char *const *words, unsigned seconds, size_t size_limit, Bytes *output,
                 Error *error) {
    int pipe_end, status = 0;
    pid_t child = fork_with_pipe(words[0], &pipe_end, error);
    if (child == 0) be_program(words, seconds + 1, pipe_end);
    if (child < 0) return false;
    setpgid(child,
            child); /* Whichever of the two runs first, the group exists before it is killed. */
    bool done = collect(words[0], pipe_end, seconds, size_limit, output, error);
    close(pipe_end);
    kill(-child, SIGKILL);
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
    if (done && WIFEXITED(status) && WEXITSTATUS(status) == STATUS_NOT_FOUND)
        return fail(error, "cannot run '%s'", words[0]);
    return done;
}
