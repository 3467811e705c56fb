/* A borrowed run of bytes, which no zero byte need follow. */
#pragma once

#include <stdbool.h>
#include <string.h>

typedef struct {
    const char *start;
    size_t length;
} Slice;

static inline Slice slice_of(const char *text) {
    return (Slice){text, strlen(text)};
}

static inline Slice slice_between(const char *start, const char *end) {
    return (Slice){start, end - start};
}

static inline Slice slice_after(Slice slice, size_t count) {
    return (Slice){slice.start + count, slice.length - count};
}

static inline bool slice_equal(Slice a, Slice b) {
    return a.length == b.length && (!a.length || !memcmp(a.start, b.start, a.length));
}

static inline bool slice_starts_with(Slice slice, const char *prefix) {
    return slice.length >= strlen(prefix) && !memcmp(slice.start, prefix, strlen(prefix));
}

/* Whether it is that word in any letter case. */
static inline bool slice_is(Slice slice, const char *lower_case_word) {
    for (size_t i = 0; i < slice.length; i++) {
        char c = slice.start[i], wanted = lower_case_word[i];
        if (!wanted || (c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c) != wanted) return false;
    }
    return !lower_case_word[slice.length];
}

/* For printf's "%.*s": enough of a slice to recognise it by. */
#define EXCERPT(slice) (int)((slice).length < 40 ? (slice).length : 40), (slice).start
