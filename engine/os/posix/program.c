#include "os/program.h"

#include <dlfcn.h>
#include <signal.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#ifdef __APPLE__
#include <mach-o/dyld.h>
#endif

const bool IS_WINDOWS = false;

void program_begin(char **words) {
    (void)words;
}

void program_end(int status) {
    (void)status;
}

bool program_path(char path[PATH_LIMIT]) {
#ifdef __APPLE__
    char called[PATH_LIMIT];
    return !_NSGetExecutablePath(called, &(uint32_t){sizeof called}) && path_resolve(called, path);
#else
    return path_resolve("/proc/self/exe", path);
#endif
}

int64_t program_id(void) {
    return getpid();
}

void program_set_alarm(unsigned seconds) {
    alarm(seconds);
}

static volatile sig_atomic_t caught;
static volatile time_t caught_at;
static void (*volatile notice_interruption)(void);

static void obey(int number) {
    signal(number, SIG_DFL);
    raise(number);
}

static void note_signal(int number) {
    if (!caught) {
        caught = number;
        caught_at = time(NULL);
        notice_interruption();
    } else if ((number == SIGINT || number == SIGTERM) &&
               time(NULL) - caught_at > PATIENCE_SECONDS) {
        obey(number);
    }
}

/* A signal that is being ignored, as under nohup, stays so. */
void program_catch_interruptions(void (*notice)(void)) {
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE, 0};
    notice_interruption = notice;
    struct sigaction old, action = {.sa_handler = note_signal, .sa_flags = SA_RESTART};
    sigfillset(&action.sa_mask);
    for (const int *number = signals; *number; number++)
        if (!sigaction(*number, NULL, &old) && old.sa_handler != SIG_IGN)
            sigaction(*number, &action, NULL);
}

bool program_is_interrupted(void) {
    return caught != 0;
}

void program_obey_interruption(void) {
    if (caught) obey(caught);
}

/* ISO C has no cast from dlsym's result to a function. */
const char *program_find_function(const char *library, const char *name, void *function_pointer) {
    void *handle = dlopen(library, RTLD_LAZY | RTLD_LOCAL);
    void *symbol = handle ? dlsym(handle, name) : NULL;
    memcpy(function_pointer, &symbol, sizeof symbol);
    return symbol ? NULL : dlerror();
}
