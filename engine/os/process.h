/* Other processes, whose output comes back through a pipe. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* How a process ended is told as a POSIX shell tells it, on Windows too: its own status, or
 * STATUS_SIGNALLED and the number of a signal. */
enum {
    STATUS_NOT_RUN = 127,
    STATUS_SIGNALLED = 128,
    STATUS_INTERRUPTED = STATUS_SIGNALLED + 2,
    STATUS_CRASHED = STATUS_SIGNALLED + 11,
    STATUS_TIMED_OUT = STATUS_SIGNALLED + 14,
};

typedef struct {
    intptr_t id, output, group;
    bool has_ended;
    size_t unread; /* What was in the pipe when it ended. */
} Process;

/* Starts a program from the PATH, with no shell and no input. `words` are its name and arguments,
 * and then NULL. Its errors join its output, and Ctrl-C reaches it. A program that cannot be run
 * makes this fail, or else ends with STATUS_NOT_RUN. */
bool process_start(Process *process, const char *const *words);

/* The same for a program that is not trusted to end. Its errors are dropped, `process_finish` stops
 * it with whatever it has started, and it lasts no more than `seconds` if Carom is killed. */
bool process_start_confined(Process *process, const char *const *words, unsigned seconds);

/* A part of this program that is to run in a process of its own. */
typedef struct Errand Errand;
struct Errand {
    void (*run)(const Errand *errand);
    void (*task)(void); /* For `run` to cast back and call. */

    /* POSIX copies all memory, so `data` may point to anything. Windows starts the program anew and
     * copies `size` bytes, so it refuses an errand that has no size. */
    void *data;
    size_t size;

    unsigned seconds; /* The limits that it starts with. */
    size_t bytes;
};

bool process_start_errand(Process *process, const Errand *errand);

/* Called within an errand: to raise its limits, and to write to its parent. */
void errand_allow(size_t bytes, unsigned seconds);
bool errand_send(const void *data, size_t size);

enum { PROCESS_IS_SILENT = -1 };

/* Waits a tenth of a second at most. Returns the number of bytes read, PROCESS_IS_SILENT, or 0 once
 * the process has ended and all that it wrote is read, whatever else still holds the pipe. */
ptrdiff_t process_read(Process *process, void *buffer, size_t size);

/* Closes the pipe, waits for the end, and returns the status. */
int process_finish(Process *process);
