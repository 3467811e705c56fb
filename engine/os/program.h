/* This process: its start and end, and what can interrupt it. */
#pragma once

#include "os/files.h"

extern const bool IS_WINDOWS;

/* The first and the last thing that `main` does. */
void program_begin(char **words);
void program_end(int status);

/* The program's own file. False where the system does not say. */
bool program_path(char path[PATH_LIMIT]);
int64_t program_id(void);

/* Ends the process with STATUS_TIMED_OUT that much later. 0 cancels. */
void program_set_alarm(unsigned seconds);

/* From now on Ctrl-C, a request to end, a closed terminal and a closed pipe only set
 * `program_is_interrupted` and call `notice`, as a signal's handler or on another thread. Ctrl-C
 * again ends the process, though not at once: a closing terminal and `timeout` both signal twice in
 * a row, which is not impatience. */
enum { PATIENCE_SECONDS = 3 };
void program_catch_interruptions(void (*notice)(void));
bool program_is_interrupted(void);

/* Ends the process as the interruption would have, if there was one. */
void program_obey_interruption(void);

#ifndef _WIN32
/* Finds a function in a shared library, which stays loaded. Returns NULL, or else what went wrong.
 * Only Assimp is loaded so, and the build for Windows goes without it. */
const char *program_find_function(const char *library, const char *name, void *function_pointer);
#endif
