/* Runs a third-party decoder in a process of its own, where a crash, a hang or a runaway allocation
 * on a damaged file costs Carom nothing. */
#pragma once

#include "import/bytes.h"

typedef struct {
    const char *name; /* For messages: "Assimp". */
    /* Runs in the child, on a copy of this process's memory. */
    bool (*run)(void *context, Bytes *result, Error *error);
    void *context;
    size_t memory_limit; /* In bytes, beyond what this process has already. */
    int seconds_limit;
} ChildJob;

/* Fills an empty `result`, which the caller frees in any case. */
bool run_in_child(const ChildJob *job, Bytes *result, Error *error);
