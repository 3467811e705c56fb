/* The bytes that a file holds. */
#pragma once

#include <stdint.h>

#include "base/array.h"
#include "base/error.h"
#include "base/slice.h"
#include "os/files.h"

/* Owned. Once anything has been put in, a zero byte follows the last item. */
typedef ARRAY(char) Bytes;

static inline Slice bytes_slice(const Bytes *bytes) {
    return (Slice){bytes->items, bytes->count};
}

/* An unsigned number of `size` <= 4 bytes, the lowest first. */
static inline uint32_t little_endian(const char *bytes, int size) {
    uint32_t value = 0;
    while (size-- > 0) value = value << 8 | (unsigned char)bytes[size];
    return value;
}

static inline uint64_t little_endian_64(const char *bytes) {
    return (uint64_t)little_endian(bytes + 4, 4) << 32 | little_endian(bytes, 4);
}

static inline double little_endian_float(const char *bytes) {
    uint32_t bits = little_endian(bytes, 4);
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline double little_endian_double(const char *bytes) {
    uint64_t bits = little_endian_64(bytes);
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

bool bytes_append(Bytes *bytes, Slice slice, Error *error);

/* Both refuse devices, pipes and folders, which could block or never end. The error omits the path.
 */
FILE *open_ordinary_file(const char *path, FileInfo *info, Error *error);
bool bytes_read_file(Bytes *bytes, const char *path, size_t size_limit, Error *error);
