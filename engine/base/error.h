/* The core never raises or prints: a function that can fail fills an Error and returns false or
 * NULL, leaving everything as it was. */
#pragma once

#include <stdbool.h>

#include "include/carom.h"

typedef CaromError Error;

/* Both accept NULL, and return false so that a failure reads `return fail(error, ...)`. */
bool fail(Error *error, const char *format, ...) __attribute__((format(printf, 2, 3)));
bool fail_memory(Error *error);
