/* The system's tables of character encodings. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* No byte of any encoding takes more bytes than this in UTF-8. */
enum { UTF8_GROWTH = 3 };

/* Writes up to UTF8_GROWTH bytes for each of the `*length` in `text`, and sets `*length` to their
 * number. `encoding` is "UTF-16LE", "UTF-16BE" or a code page such as "CP932". What cannot be
 * converted is replaced by a mark. False if the system does not know the encoding. */
bool text_to_utf8(const char *encoding, const char *text, size_t *length, char *utf8);
