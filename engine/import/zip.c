/* An archive ends in a record that says where its directory is. The directory says where each
 * member's header is, and the member's data follows that. */
#include "import/zip.h"

#include <zlib.h>

enum { END_SIZE = 22, ENTRY_SIZE = 46, HEADER_SIZE = 30, LONGEST_COMMENT = 65535 };
enum { METHOD_STORED = 0, METHOD_DEFLATED = 8, FLAG_ENCRYPTED = 1, DEFLATE_BEST_RATIO = 1032 };
enum { DIRECTORY_LIMIT = 64 << 20 };

/* A `long`, which seeking takes, has 32 bits on Windows. */
static bool measure(FILE *archive, size_t *size, Error *error) {
    long end = fseek(archive, 0, SEEK_END) ? -1 : ftell(archive);
    *size = end;
    return (end >= 0 && end <= INT32_MAX) ||
           fail(error, "the archive is larger than the limit of 2 GB");
}

static bool read_part(FILE *archive, uint64_t start, size_t length, Bytes *part, Error *error) {
    size_t size;
    if (!measure(archive, &size, error)) return false;
    bool is_within = start + length <= size;
    if (is_within && !ARRAY_RESERVE(part, length + 1)) return fail_memory(error);
    if (!is_within || fseek(archive, (long)start, SEEK_SET) ||
        fread(part->items, 1, length, archive) != length)
        return fail(error, "the archive ends before byte %.0f: it may have been cut short",
                    (double)(start + length));
    part->items[part->count = length] = 0;
    return true;
}

static bool read_directory(FILE *archive, Bytes *bytes, Error *error) {
    size_t size;
    if (!measure(archive, &size, error)) return false;
    size_t tail = size < END_SIZE + LONGEST_COMMENT ? size : END_SIZE + LONGEST_COMMENT;
    if (!read_part(archive, size - tail, tail, bytes, error)) return false;
    for (size_t after = tail; after >= END_SIZE; after--) {
        const char *end = bytes->items + after - END_SIZE;
        if (memcmp(end, "PK\5\6", 4) != 0) continue;
        uint32_t length = little_endian(end + 12, 4), start = little_endian(end + 16, 4);
        if (start == UINT32_MAX || length == UINT32_MAX)
            return fail(error, "the archive is Zip64, which Quake 3 does not read either");
        if (length > DIRECTORY_LIMIT)
            return fail(error, "the archive's directory is larger than the limit of %d MB",
                        DIRECTORY_LIMIT >> 20);
        return read_part(archive, start, length, bytes, error);
    }
    return fail(error, "found no directory at its end: it was cut short, or is no zip archive");
}

bool zip_list(FILE *archive, ZipDirectory *directory, Error *error) {
    if (!read_directory(archive, &directory->bytes, error)) return false;
    for (Slice rest = bytes_slice(&directory->bytes); rest.length;) {
        const char *entry = rest.start;
        size_t size = ENTRY_SIZE; /* A name, further fields and a comment follow. */
        for (int field = 28; field <= 32 && rest.length >= ENTRY_SIZE; field += 2)
            size += little_endian(entry + field, 2);
        if (size > rest.length || !slice_starts_with(rest, "PK\1\2"))
            return fail(error, "entry %zu of the archive's directory is malformed",
                        directory->members.count + 1);
        ZipMember member = {.name = {entry + ENTRY_SIZE, little_endian(entry + 28, 2)},
                            .flags = little_endian(entry + 8, 2),
                            .method = little_endian(entry + 10, 2),
                            .checksum = little_endian(entry + 16, 4),
                            .packed_size = little_endian(entry + 20, 4),
                            .size = little_endian(entry + 24, 4),
                            .offset = little_endian(entry + 42, 4)};
        if (!ARRAY_PUSH(&directory->members, member)) return fail_memory(error);
        rest = slice_after(rest, size);
    }
    return true;
}

void zip_directory_free(ZipDirectory *directory) {
    ARRAY_FREE(&directory->bytes);
    ARRAY_FREE(&directory->members);
}

static bool read_data(FILE *archive, const ZipMember *member, Bytes *data, Error *error) {
    if (!read_part(archive, member->offset, HEADER_SIZE, data, error)) return false;
    if (!slice_starts_with(bytes_slice(data), "PK\3\4"))
        return fail(error, "it is not where the archive's directory says");
    uint64_t start = (uint64_t)member->offset + HEADER_SIZE + little_endian(data->items + 26, 2) +
                     little_endian(data->items + 28, 2);
    return read_part(archive, start, member->packed_size, data, error);
}

/* Data that is wrong shows in the size or the checksum of what comes of it. */
static bool inflate_data(const Bytes *packed, size_t size, Bytes *contents, Error *error) {
    z_stream stream = {.next_in = (Bytef *)packed->items, .avail_in = packed->count};
    if (!ARRAY_RESERVE(contents, size + 1) || inflateInit2(&stream, -MAX_WBITS) != Z_OK)
        return fail_memory(error);
    stream.next_out = (Bytef *)contents->items;
    stream.avail_out = size;
    int result = inflate(&stream, Z_FINISH);
    contents->items[contents->count = stream.total_out] = 0;
    inflateEnd(&stream);
    return result != Z_MEM_ERROR || fail_memory(error);
}

bool zip_unpack(FILE *archive, const ZipMember *member, Bytes *contents, Error *error) {
    bool is_stored = member->method == METHOD_STORED;
    if (member->flags & FLAG_ENCRYPTED) return fail(error, "it is encrypted");
    if (!is_stored && member->method != METHOD_DEFLATED)
        return fail(error, "it is packed with zip's method %u, and only deflate is read",
                    member->method);
    if (member->size > ZIP_UNPACKED_LIMIT || member->packed_size > ZIP_UNPACKED_LIMIT)
        return fail(error, "it is larger than the limit of %d MB", ZIP_UNPACKED_LIMIT >> 20);
    if (member->size / DEFLATE_BEST_RATIO > member->packed_size)
        return fail(error, "%u packed bytes cannot hold the %u that it declares",
                    member->packed_size, member->size);
    Bytes packed = {0};
    bool done = read_data(archive, member, is_stored ? contents : &packed, error) &&
                (is_stored || inflate_data(&packed, member->size, contents, error));
    ARRAY_FREE(&packed);
    if (done && (contents->count != member->size ||
                 crc32(0, (Bytef *)contents->items, member->size) != member->checksum))
        return fail(error, "its data in the archive is damaged: the checksum differs");
    return done;
}
