/* Text from files, whatever it was saved as, turned into UTF-8. */
#pragma once

#include "import/bytes.h"

enum { NAME_LIMIT = 4096 };

/* Removes a byte order mark, and converts the UTF-16 that one announces. */
bool undo_byte_order_mark(Bytes *text, Error *error);

/* Converts a whole file in place. */
bool convert_to_utf8(Bytes *text, Error *error);

/* A new, printable string of the first NAME_LIMIT bytes, or NULL. A name that is not UTF-8 is in
 * `encoding`, such as "CP932"; if that is NULL its bytes tell Shift-JIS from Windows-1252. */
char *decode_name(Slice name, const char *encoding, Error *error);

/* Replaces control characters and broken UTF-8, which could steer a terminal or spoil a report. */
void make_printable(char *text);

/* Turns a relative URI into a path, in place. */
void unescape_uri(char *uri);
