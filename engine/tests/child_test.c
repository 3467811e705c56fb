#include "import/child.h"

#include <unistd.h>

#include "tests/check.h"

enum { LARGER_THAN_A_PIPE = 1 << 20 };

static bool count_up(void *context, Bytes *result, Error *error) {
    *(int *)context = 1;
    bool done = true;
    for (int i = 0; done && i < LARGER_THAN_A_PIPE; i++)
        done = bytes_append(result, (Slice){&(char){(char)i}, 1}, error);
    return done;
}

static void brings_back_a_result_and_nothing_else(void) {
    int touched = 0;
    Bytes result = {0};
    Error error;
    CHECK(run_in_child(&(ChildJob){"it", count_up, &touched}, &result, &error));
    CHECK(result.count == LARGER_THAN_A_PIPE && !touched);
    for (size_t i = 0; i < result.count && CHECK(result.items[i] == (char)i);) i++;
    ARRAY_FREE(&result);
}

static bool crash(void *context, Bytes *result, Error *error) {
    (void)context, (void)result, (void)error;
    abort();
}

/* Brings the alarm forward, which it can only do if there is one. */
static bool hang(void *context, Bytes *result, Error *error) {
    (void)context, (void)result;
    if (!alarm(1)) return fail(error, "no alarm was set");
    for (;;) pause();
}

static void check_fails(const ChildJob *job, const char *expected) {
    Bytes result = {0};
    Error error = {""};
    CHECK(!run_in_child(job, &result, &error) && strstr(error.message, expected));
    ARRAY_FREE(&result);
}

static void turns_a_crash_or_a_hang_into_an_error(void) {
    check_fails(&(ChildJob){"the decoder", crash, NULL}, "the decoder crashed");
    check_fails(&(ChildJob){"the decoder", hang, NULL}, "the decoder passed its time limit");
}

static void check_program(const char *script, bool succeeds, const char *expected) {
    Bytes output = {0};
    Error error = {""};
    const char *words[] = {"sh", "-c", script, "a $b", NULL};
    if (CHECK(run_program(words, 1, LARGER_THAN_A_PIPE, &output, &error) == succeeds))
        CHECK(!strcmp(succeeds ? output.items : error.message, expected));
    ARRAY_FREE(&output);
}

static void runs_a_program_within_its_limits(void) {
    check_program("printf %s \"$0\"; exit 3", true, "a $b");
    check_program("sleep 30 & sleep 30", false, "sh passed its time limit of 1 s");
    check_program("yes", false, "sh wrote more than the limit of 1 MB");
}

int main(void) {
    RUN(brings_back_a_result_and_nothing_else);
    RUN(turns_a_crash_or_a_hang_into_an_error);
    RUN(runs_a_program_within_its_limits);
    return report();
}
