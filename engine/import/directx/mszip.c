/* The size of the unpacked file comes first. Each block is then its two sizes, "CK", and a deflate
 * stream that may refer back into the blocks before it. */
#include "import/directx/mszip.h"

#include <zlib.h>

#include "import/formats.h"

enum { TOTAL_SIZE = 4, BLOCK_HEADER_SIZE = 6, HISTORY_SIZE = 32768 };

/* `unpacked` has room for `size` more bytes. */
static bool inflate_block(z_stream *stream, Slice packed, size_t size, Bytes *unpacked) {
    Bytef *end = (Bytef *)unpacked->items + unpacked->count;
    size_t known = unpacked->count < HISTORY_SIZE ? unpacked->count : HISTORY_SIZE;
    if (inflateReset(stream) != Z_OK || inflateSetDictionary(stream, end - known, known) != Z_OK)
        return false;
    stream->next_in = (Bytef *)packed.start;
    stream->avail_in = packed.length;
    stream->next_out = end;
    stream->avail_out = size;
    int result = inflate(stream, Z_SYNC_FLUSH);
    unpacked->count += size;
    unpacked->items[unpacked->count] = 0;
    return (result == Z_OK || result == Z_STREAM_END) && stream->avail_out == 0;
}

static bool fail_cut_short(Error *error) {
    return fail(error, "the file ends within its compressed data: it may have been cut short");
}

static bool inflate_blocks(z_stream *stream, Slice file, size_t at, Bytes *unpacked, Error *error) {
    if (file.length < at + TOTAL_SIZE) return fail_cut_short(error);
    size_t total = little_endian(file.start + at, TOTAL_SIZE);
    if (total > MESH_FILE_SIZE_LIMIT)
        return fail(error, "unpacked, the file is larger than the limit of %zu MB",
                    MESH_FILE_SIZE_LIMIT >> 20);
    for (at += TOTAL_SIZE; unpacked->count < total;) {
        if (file.length < at + BLOCK_HEADER_SIZE) return fail_cut_short(error);
        const char *header = file.start + at;
        size_t size = little_endian(header, 2), end = at + 4 + little_endian(header + 2, 2);
        if (file.length < end) return fail_cut_short(error);
        if (!ARRAY_RESERVE(unpacked, unpacked->count + size + 1)) return fail_memory(error);
        if (end < at + BLOCK_HEADER_SIZE || memcmp(header + 4, "CK", 2) != 0 ||
            !inflate_block(stream, slice_between(header + BLOCK_HEADER_SIZE, file.start + end),
                           size, unpacked))
            return fail(error, "its compressed data is damaged, near byte %zu", at);
        at = end;
    }
    return true;
}

bool mszip_unpack(Bytes *file, size_t header_size, Error *error) {
    z_stream stream = {0};
    if (inflateInit2(&stream, -MAX_WBITS) != Z_OK) return fail_memory(error);
    Bytes unpacked = {0};
    bool done = bytes_append(&unpacked, (Slice){file->items, header_size}, error) &&
                inflate_blocks(&stream, bytes_slice(file), header_size, &unpacked, error);
    inflateEnd(&stream);
    free(done ? file->items : unpacked.items);
    if (done) *file = unpacked;
    return done;
}
