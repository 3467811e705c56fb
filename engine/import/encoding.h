/* Text from files, turned into UTF-8 by the system's converter. */
#pragma once

#include "import/bytes.h"

bool is_utf8(Slice text);

/* Fills an empty `utf8`. Text that is not UTF-8 already is in `encoding`, such as "CP932". If that
 * is NULL it is in Shift-JIS or Windows-1252. */
bool decode_text(Slice text, const char *encoding, Bytes *utf8, Error *error);

/* Removes a byte order mark, and converts the UTF-16 that one announces. */
bool undo_byte_order_mark(Bytes *text, Error *error);

/* Converts a whole file in place. */
bool convert_to_utf8(Bytes *text, Error *error);
