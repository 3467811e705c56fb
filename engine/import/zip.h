/* Zip archives, which Quake 3 calls .pk3. Only the parts that are asked for are read. */
#pragma once

#include <stdio.h>

#include "import/bytes.h"

enum { ZIP_UNPACKED_LIMIT = 500 << 20 };

typedef struct {
    Slice name; /* Borrowed from the directory. */
    uint32_t flags, method, checksum, packed_size, size, offset;
} ZipMember;

typedef struct {
    Bytes bytes;
    ARRAY(ZipMember) members;
} ZipDirectory;

/* Fills a zeroed directory, which is to be freed even after a failure. */
bool zip_list(FILE *archive, ZipDirectory *directory, Error *error);
void zip_directory_free(ZipDirectory *directory);

/* Fills an empty `contents`. The member's name is not used. */
bool zip_unpack(FILE *archive, const ZipMember *member, Bytes *contents, Error *error);
