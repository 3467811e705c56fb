/* The syntax of a DirectX .x file, alike in its text and binary forms. A file is a list of objects,
 * `Type name { data, then further objects }`, and of references to them, `{ name }`. */
#pragma once

#include "import/scanner.h"

typedef struct {
    Scanner *input; /* Its line is 0 in a binary file. */
    bool is_binary, has_decimal_commas;
    int real_size;
    size_t list_left; /* The items still to come of a binary list. */
    bool list_has_reals;
} XCursor;

typedef struct {
    enum { X_OBJECT, X_REFERENCE, X_CLOSE, X_END } kind;
    Slice type, name, guid; /* Each may be empty. */
} XHead;

/* Unpacks or decodes the file in place, and starts `input` after its header. */
bool x_open(XCursor *cursor, Bytes *file, Scanner *input, Error *error);

/* Skips any data. Stops just inside the next object, or past the next reference or closing brace.
 */
bool x_next(XCursor *cursor, XHead *head, Error *error);

/* Each takes the next item of an object's data. It is false, and takes nothing, if that is of
 * another kind. */
bool x_integer(XCursor *cursor, uint32_t *value);
bool x_reals(XCursor *cursor, double *values, int count);
bool x_string(XCursor *cursor, Slice *text);

bool x_fail_expected(XCursor *cursor, const char *what, Error *error);
