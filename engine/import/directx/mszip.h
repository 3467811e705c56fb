/* MSZIP, with which .x files are compressed. */
#pragma once

#include "import/bytes.h"

/* Unpacks in place all that follows the file's header. */
bool mszip_unpack(Bytes *file, size_t header_size, Error *error);
