#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>

bool fail(Error *error, const char *format, ...) {
    if (!error) return false;
    va_list values;
    va_start(values, format);
    vsnprintf(error->message, sizeof error->message, format, values);
    va_end(values);
    return false;
}

bool fail_memory(Error *error) {
    return fail(error, "out of memory");
}
