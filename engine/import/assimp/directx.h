/* Rewrites a DirectX .x file, text or binary, into the part of the format that Assimp reads well:
 * uncompressed, every mesh in a named frame, references replaced by copies,
 * and names spelt in hexadecimal. */
#pragma once

#include "import/bytes.h"

bool directx_mend(Bytes *file, Error *error);

/* Decodes a mended name in place. Any other is one that Assimp made up, and gives nothing. */
Slice directx_real_name(char *name);
