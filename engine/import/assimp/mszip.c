/* Each block is a deflate stream that may refer back into the one before it. stb's inflater takes
 * no such history, so that is put in front of the stream as an uncompressed piece. */
#include "import/assimp/mszip.h"

#include <stb_image.h>

enum { TOTAL_SIZE = 4, BLOCK_HEADER_SIZE = 6, HISTORY_SIZE = 32768, BLOCK_LIMIT = 65535 };

/* `packed` is a block's stream. The first `skipped` bytes of `unpacked` are no history. */
static bool unpack_block(Slice packed, size_t size, Bytes *unpacked, size_t skipped, Error *error) {
    size_t known =
        unpacked->count - skipped < HISTORY_SIZE ? unpacked->count - skipped : HISTORY_SIZE;
    char piece_header[] = {0, (char)known, (char)(known >> 8), (char)~known, (char)(~known >> 8)};
    char padding[8] = {0}, output[HISTORY_SIZE + BLOCK_LIMIT];
    Bytes stream = {0};
    bool built =
        bytes_append(&stream, (Slice){piece_header, sizeof piece_header}, error) &&
        bytes_append(&stream, slice_after(bytes_slice(unpacked), unpacked->count - known), error) &&
        bytes_append(&stream, packed, error) &&
        bytes_append(&stream, (Slice){padding, sizeof padding}, error);
    int length = built ? stbi_zlib_decode_noheader_buffer(output, sizeof output, stream.items,
                                                          (int)stream.count)
                       : 0;
    ARRAY_FREE(&stream);
    if (!built) return false;
    if (length != (int)(known + size)) return fail(error, "its compressed data is damaged");
    return bytes_append(unpacked, (Slice){output + known, size}, error);
}

bool mszip_unpack(Slice packed, Bytes *unpacked, Error *error) {
    size_t skipped = unpacked->count;
    for (size_t at = TOTAL_SIZE; at != packed.length;) {
        bool has_header = at + BLOCK_HEADER_SIZE <= packed.length;
        const char *header = packed.start + (has_header ? at : 0);
        size_t end = has_header ? at + 4 + little_endian(header + 2, 2) : SIZE_MAX;
        if (end > packed.length || end < at + BLOCK_HEADER_SIZE || memcmp(header + 4, "CK", 2) != 0)
            return fail(error, "its compressed data is damaged or cut short, near byte %zu",
                        skipped + at);
        Slice stream = slice_between(header + BLOCK_HEADER_SIZE, packed.start + end);
        if (!unpack_block(stream, little_endian(header, 2), unpacked, skipped, error)) return false;
        at = end;
    }
    return true;
}
