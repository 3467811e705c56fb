/* Runs of bytes: those that a file holds, and pieces of them. */
#pragma once

#include <stdint.h>
#include <string.h>

#include "base/array.h"
#include "base/error.h"

/* Owned. Once anything has been put in, a zero byte follows the last item. */
typedef ARRAY(char) Bytes;

/* Borrowed, and not followed by a zero byte. */
typedef struct {
    const char *start;
    size_t length;
} Span;

static inline Span span_of(const char *text) {
    return (Span){text, strlen(text)};
}

static inline Span span_between(const char *start, const char *end) {
    return (Span){start, end - start};
}

static inline Span bytes_span(const Bytes *bytes) {
    return (Span){bytes->items, bytes->count};
}

static inline bool span_starts_with(Span span, const char *prefix) {
    return span.length >= strlen(prefix) && !memcmp(span.start, prefix, strlen(prefix));
}

/* Whether it is that word in any letter case. */
bool span_is(Span span, const char *lower_case_word);

static inline Span span_after(Span span, size_t count) {
    return (Span){span.start + count, span.length - count};
}

/* An unsigned number of `size` <= 4 bytes, the lowest first. */
static inline uint32_t little_endian(const char *bytes, int size) {
    uint32_t value = 0;
    while (size-- > 0) value = value << 8 | (unsigned char)bytes[size];
    return value;
}

/* For printf's "%.*s": enough of a span to recognise it by. */
#define EXCERPT(span) (int)((span).length < 40 ? (span).length : 40), (span).start

bool bytes_append(Bytes *bytes, Span span, Error *error);

/* Refuses devices, pipes and folders, which could block or never end. The error omits the path. */
bool bytes_read_file(Bytes *bytes, const char *path, size_t size_limit, Error *error);
