/* The names of objects and of other files, as a file gives them. */
#pragma once

#include "import/bytes.h"

enum { NAME_LIMIT = 4096 };

/* A new, printable string of up to NAME_LIMIT bytes, or NULL. See encoding.h for `encoding`. */
char *decode_name(Slice name, const char *encoding, Error *error);

/* Replaces control characters and broken UTF-8, which could steer a terminal or spoil a report. */
void make_printable(char *text);

/* Turns a relative URI into a path, in place. */
void unescape_uri(char *uri);
