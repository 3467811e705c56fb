#include "os/process.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

/* As fork. The child's end of the pipe lies above the standard streams, which it will replace. */
static pid_t fork_with_pipe(Process *process) {
    enum { READ_END, WRITE_END };
    int ends[2];
    if (pipe(ends)) return -1;
    fcntl(ends[READ_END], F_SETFD, FD_CLOEXEC);
    pid_t child = fork();
    *process = (Process){.id = child, .output = ends[READ_END]};
    if (child == 0) process->output = fcntl(ends[WRITE_END], F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    if (child <= 0) close(ends[READ_END]);
    close(ends[WRITE_END]);
    return child;
}

static void silence_streams(void) {
    int nowhere = open("/dev/null", O_RDWR);
    for (int stream = 0; nowhere >= 0 && stream <= STDERR_FILENO; stream++) dup2(nowhere, stream);
    if (nowhere > STDERR_FILENO) close(nowhere);
}

static void set_limit(int resource, rlim_t value) {
    struct rlimit limit;
    if (getrlimit(resource, &limit)) return;
    limit.rlim_cur = value < limit.rlim_max ? value : limit.rlim_max;
    setrlimit(resource, &limit);
}

/* The child keeps its own time, so that it ends even if Carom is killed meanwhile. */
static void confine(unsigned seconds) {
    static const int fatal_signals[] = {SIGALRM, SIGABRT, SIGSEGV, SIGINT, SIGTERM, SIGPIPE, 0};
    for (const int *number = fatal_signals; *number; number++) signal(*number, SIG_DFL);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    alarm(seconds);
    set_limit(RLIMIT_CORE, 0);
}

static _Noreturn void become(const char *const *words, int output, bool tells_errors) {
    silence_streams();
    dup2(output, STDOUT_FILENO);
    if (tells_errors) dup2(output, STDERR_FILENO);
    execvp(words[0], (char *const *)words);
    _exit(STATUS_NOT_RUN);
}

bool process_start(Process *process, const char *const *words) {
    pid_t child = fork_with_pipe(process);
    if (child == 0) become(words, (int)process->output, true);
    return child > 0;
}

bool process_start_confined(Process *process, const char *const *words, unsigned seconds) {
    pid_t child = fork_with_pipe(process);
    if (child < 0) return false;
    /* Both do this, so that whichever runs first, the group exists before it is killed. */
    setpgid(child, child);
    process->group = child;
    if (child > 0) return true;
    confine(seconds);
    become(words, (int)process->output, false);
}

/* 0 where the system does not say. */
static size_t mapped_bytes(void) {
    char text[64] = "";
    int file = open("/proc/self/statm", O_RDONLY);
    if (file < 0) return 0;
    ssize_t length = read(file, text, sizeof text - 1);
    close(file);
    return length > 0 ? strtoull(text, NULL, 10) * sysconf(_SC_PAGESIZE) : 0;
}

static int pipe_to_parent = -1;

/* The child leaves through _exit, so that nothing of the parent's is flushed or finalised twice. */
bool process_start_errand(Process *process, const Errand *errand) {
    pid_t child = fork_with_pipe(process);
    if (child != 0) return child > 0;
    pipe_to_parent = (int)process->output;
    silence_streams();
    confine(errand->seconds);
    size_t mapped = mapped_bytes();
    if (mapped) set_limit(RLIMIT_AS, mapped + errand->bytes);
    errand->run(errand);
    _exit(0);
}

void errand_allow(size_t bytes, unsigned seconds) {
    alarm(alarm(0) + seconds);
    struct rlimit limit;
    if (!getrlimit(RLIMIT_AS, &limit) && limit.rlim_cur != RLIM_INFINITY)
        set_limit(RLIMIT_AS, limit.rlim_cur + bytes);
}

bool errand_send(const void *data, size_t size) {
    for (size_t sent = 0; sent < size;) {
        ssize_t count = write(pipe_to_parent, (const char *)data + sent, size - sent);
        if (count < 0 && errno != EINTR) return false;
        if (count > 0) sent += count;
    }
    return true;
}

/* Leaves the status for process_finish. */
static void notice_end(Process *process) {
    siginfo_t end = {0};
    int unread = 0;
    if (waitid(P_PID, (id_t)process->id, &end, WEXITED | WNOHANG | WNOWAIT) || !end.si_pid) return;
    ioctl((int)process->output, FIONREAD, &unread);
    process->has_ended = true;
    process->unread = unread;
}

ptrdiff_t process_read(Process *process, void *buffer, size_t size) {
    if (!process->has_ended) notice_end(process);
    if (process->has_ended && size > process->unread) size = process->unread;
    if (size == 0) return 0;
    struct pollfd output = {(int)process->output, POLLIN, 0};
    if (poll(&output, 1, 100) <= 0) return PROCESS_IS_SILENT;
    ssize_t count = read(output.fd, buffer, size);
    if (count < 0) return errno == EINTR ? PROCESS_IS_SILENT : 0;
    if (process->has_ended) process->unread -= count;
    return count;
}

int process_finish(Process *process) {
    close((int)process->output); /* A child that still writes dies of this. */
    if (process->group) kill(-(pid_t)process->group, SIGKILL);
    int status = 0;
    while (waitpid((pid_t)process->id, &status, 0) < 0 && errno == EINTR) continue;
    return WIFSIGNALED(status) ? STATUS_SIGNALLED + WTERMSIG(status) : WEXITSTATUS(status);
}
