#include "import/child.h"

#include <errno.h>

#include "os/machine.h"
#include "os/process.h"

enum { FIRST_SECONDS = 8, FIRST_BYTES = 512 << 20 };

/* What the child sends ahead of its result. */
typedef struct {
    size_t size;
    int succeeded;
    Error error;
} Reply;

void child_allow(size_t bytes, unsigned seconds) {
    errand_allow(bytes, seconds);
}

static void be_child(const Errand *errand) {
    Bytes file = {errand->data, errand->size, errand->size}, result = {0};
    Reply reply = {0};
    ChildWork *work = (ChildWork *)errand->task;
    reply.succeeded = work(errand->size ? &file : errand->data, &result, &reply.error);
    reply.size = reply.succeeded ? result.count : 0;
    if (errand_send(&reply, sizeof reply)) errand_send(result.items, reply.size);
}

static bool receive_all(Process *child, void *data, size_t size) {
    for (size_t received = 0; received < size;) {
        ptrdiff_t count = process_read(child, (char *)data + received, size - received);
        if (count == 0) return false;
        if (count > 0) received += count;
    }
    return true;
}

/* False if the child died before it had said everything. */
static bool receive_reply(Process *child, Reply *reply, Bytes *result) {
    if (!receive_all(child, reply, sizeof *reply) || reply->size == SIZE_MAX) return false;
    reply->error.message[sizeof reply->error.message - 1] = 0;
    if (!ARRAY_RESERVE(result, reply->size + 1)) {
        reply->succeeded = fail_memory(&reply->error);
        return true;
    }
    result->count = reply->size;
    result->items[result->count] = 0;
    return receive_all(child, result->items, result->count);
}

static bool fail_dead(const char *name, int status, Error *error) {
    if (status == STATUS_TIMED_OUT)
        return fail(error, "%s passed its time limit: the file may be damaged", name);
    return fail(error, "%s crashed on this file: it may be damaged, cut short or nested too deeply",
                name);
}

static bool run_errand(const ChildJob *job, void *data, size_t size, Bytes *result, Error *error) {
    Errand errand = {be_child, (void (*)(void))job->run, data, size, FIRST_SECONDS, FIRST_BYTES};
    Process child;
    if (!process_start_errand(&child, &errand))
        return fail(error, "cannot start a process for %s: %s", job->name, strerror(errno));
    Reply reply;
    bool replied = receive_reply(&child, &reply, result);
    int status = process_finish(&child);
    if (!replied) return fail_dead(job->name, status, error);
    if (!reply.succeeded) *error = reply.error;
    return reply.succeeded;
}

bool run_in_child(const ChildJob *job, Bytes *result, Error *error) {
    return run_errand(job, job->context, 0, result, error);
}

bool run_on_file_in_child(const ChildJob *job, Bytes *result, Error *error) {
    const Bytes *file = job->context;
    if (file->count == 0) return fail(error, "the file is empty");
    return run_errand(job, file->items, file->count, result, error);
}

static bool collect(const char *name, Process *child, unsigned seconds, size_t size_limit,
                    Bytes *output, Error *error) {
    for (double deadline = clock_seconds() + seconds; clock_seconds() < deadline;) {
        char piece[1 << 14];
        ptrdiff_t count = process_read(child, piece, sizeof piece);
        if (!bytes_append(output, (Slice){piece, count > 0 ? count : 0}, error)) return false;
        if (count == 0) return true;
        if (output->count > size_limit)
            return fail(error, "%s wrote more than the limit of %zu MB", name, size_limit >> 20);
    }
    return fail(error, "%s passed its time limit of %u s", name, seconds);
}

bool run_program(const char *const *words, unsigned seconds, size_t size_limit, Bytes *output,
                 Error *error) {
    Process child;
    if (process_start_confined(&child, words, seconds + 1)) {
        bool done = collect(words[0], &child, seconds, size_limit, output, error);
        if (process_finish(&child) != STATUS_NOT_RUN || !done) return done;
    }
    return fail(error, "cannot run '%s'", words[0]);
}
