/* MSZIP, with which .x files are compressed. */
#pragma once

#include "import/bytes.h"

/* `packed` is what follows the file's header. Appends to `unpacked`. */
bool mszip_unpack(Slice packed, Bytes *unpacked, Error *error);
