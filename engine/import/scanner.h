/* Words, numbers and lines of a text file. Lines end in LF, CRLF or CR. */
#pragma once

#include "import/bytes.h"
#include "math/vec3.h"

/* A zero byte lies at `end`, so looking one character ahead is always safe. */
typedef struct {
    const char *at, *end;
    size_t line; /* From 1. 0 where an error belongs to no line. */
} Scanner;

static inline Scanner scanner_of(const Bytes *text) {
    return (Scanner){text->items, text->items + text->count, 1};
}

static inline bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static inline bool is_blank(char c) {
    return c == ' ' || c == '\t' || c == '\f' || c == '\v';
}

/* A zero byte counts, so that no loop along a line can run off the text. */
static inline bool ends_line(char c) {
    return c == '\n' || c == '\r' || c == 0;
}

static inline bool scan_is_done(const Scanner *text) {
    return text->at == text->end;
}

/* Returns the character that it stops at. */
static inline char scan_blanks(Scanner *text) {
    while (is_blank(*text->at)) text->at++;
    return *text->at;
}

/* Each of these skips blanks first, and stays on its line. */
bool scan_character(Scanner *text, char wanted);
Slice scan_word(Scanner *text, const char *stops); /* Up to a blank or one of `stops`. */
Slice scan_rest_of_line(Scanner *text);            /* Less the blanks at its end. */

void scan_next_line(Scanner *text);

/* False, having read nothing, unless a finite number stands here as a whole word. A comma may be
 * its decimal point. The locale plays no part. With NULL for `number`, it is only skipped. */
bool scan_number(Scanner *text, double *number);

/* These two read as much as can belong to a number, whatever follows it. */
bool scan_decimal(Scanner *text, bool comma_is_point, double *number);
bool scan_integer(Scanner *text, long long *number);

/* Fails with "expected `what`", and says what stands there instead. */
bool scan_fail_expected(const Scanner *text, const char *what, Error *error);

bool scan_expect_number(Scanner *text, double *number, Error *error);
bool scan_expect_vec3(Scanner *text, Vec3 *vector, Error *error);
