/* Runs a third-party decoder or program in a process of its own, where a crash, a hang or a runaway
 * allocation on a damaged file costs Carom nothing. */
#pragma once

#include "import/bytes.h"

typedef bool ChildWork(void *context, Bytes *result, Error *error);

typedef struct {
    const char *name; /* For messages: "Assimp". */
    ChildWork *run;   /* Runs in the child, on a copy of this process's memory. */
    void *context;
} ChildJob;

/* A job starts with a few seconds and 512 MB. From within, it asks for more in proportion to the
 * work that it has found to be real. */
void child_allow(size_t bytes, unsigned seconds);

/* Fills an empty `result`, which the caller frees in any case. */
bool run_in_child(const ChildJob *job, Bytes *result, Error *error);

/* The same for a job whose context is the Bytes of a file, and which needs no other memory. Windows
 * cannot copy a whole process, so it runs only these. */
bool run_on_file_in_child(const ChildJob *job, Bytes *result, Error *error);

/* Runs a program that is found on the PATH, with no shell and no input, and fills an empty `output`
 * with what it prints, however it ends. `words` are its name and arguments, and then NULL. It is
 * stopped, with whatever it has started, if it passes either limit. The caller frees `output`. */
bool run_program(const char *const *words, unsigned seconds, size_t size_limit, Bytes *output,
                 Error *error);
