/* Text from files, whatever it was saved as, turned into UTF-8. An `encoding` is a name that iconv
 * knows, or NULL to tell UTF-8, Shift-JIS and Windows-1252 apart by their bytes. */
#pragma once

#include "import/bytes.h"

enum { NAME_LIMIT = 4096 };

/* Removes a byte order mark, and converts the UTF-16 or UTF-32 that one announces. */
bool undo_byte_order_mark(Bytes *text, Error *error);

/* Converts a whole file in place. */
bool convert_to_utf8(Bytes *text, Error *error);

/* A new string of at most about NAME_LIMIT characters, made printable. NULL on failure. */
char *decode_name(Span name, const char *encoding, Error *error);

/* Replaces control characters and broken UTF-8, which could steer a terminal or spoil a report. */
void make_printable(char *text);
