/* All that a C test needs: CHECK in functions, RUN for each in main, and `return report();`. */
#pragma once

#include <math.h>
#include <stdbool.h>
#include <stdio.h>

static struct { int passed, failed, failed_checks; } results;

/* Yields the condition, so that a loop can stop at its first failure. */
#define CHECK(condition) check_that((condition), #condition, __FILE__, __LINE__)
#define CHECK_NEAR(expected, actual, tolerance) CHECK(fabs((expected) - (actual)) <= (tolerance))
#define RUN(test) run_test(test, #test)

static inline bool check_that(bool holds, const char *text, const char *file, int line) {
    if (!holds && results.failed_checks++ < 10) printf("%s:%d: failed: %s\n", file, line, text);
    return holds;
}

static inline void run_test(void (*test)(void), const char *name) {
    results.failed_checks = 0;
    test();
    printf("%s %s\n", results.failed_checks ? "FAIL" : "ok  ", name);
    if (results.failed_checks)
        results.failed++;
    else
        results.passed++;
}

static inline int report(void) {
    printf("%d passed, %d failed\n", results.passed, results.failed);
    return results.failed > 0;
}
