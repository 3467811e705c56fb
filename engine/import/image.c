#include "import/image.h"

#include "geometry/mesh.h"
#include "import/scanner.h"

bool check_heightmap_size(long long columns, long long rows, Error *error) {
    if (columns < 2 || rows < 2)
        return fail(error, "a heightmap needs at least 2x2 pixels, not %lldx%lld", columns, rows);
    return (double)(columns - 1) * (double)(rows - 1) * 2 <= MESH_TRIANGLE_LIMIT ||
           fail(error, "%lldx%lld pixels are too many: the limit is %d triangles, two a pixel",
                columns, rows, MESH_TRIANGLE_LIMIT);
}

static bool fail_cut_short(const Bytes *file, Error *error) {
    return fail(error, "the image is cut short, at byte %zu", file->count);
}

static size_t sample_count(const HeightImage *image) {
    return (size_t)image->columns * image->rows * image->channels;
}

/* `room` is the most samples that the rest of the file could hold. */
static bool allocate(const Bytes *file, HeightImage *image, size_t room, Error *error) {
    if (sample_count(image) > room) return fail_cut_short(file, error);
    image->values = calloc(sample_count(image) + 1, sizeof *image->values);
    return image->values || fail_memory(error);
}

static uint32_t big_endian(const char *bytes, int size) {
    uint32_t value = 0;
    for (int i = 0; i < size; i++) value = value << 8 | (unsigned char)bytes[i];
    return value;
}

static bool next_pnm_number(Scanner *text, long long *number, Error *error) {
    while (!scan_is_done(text) && (ends_line(scan_blanks(text)) || *text->at == '#'))
        scan_next_line(text);
    return (is_digit(*text->at) && scan_integer(text, number)) ||
           scan_fail_expected(text, "a whole number", error);
}

/* P2 and P3 are grey and colour as text, and P5 and P6 the same as bytes. */
bool decode_pnm(const Bytes *file, HeightImage *image, Error *error) {
    char kind = file->items[1];
    if (!strchr("2356", kind))
        return fail(error, "this is a P%c image, which is not read: save it as PGM or PNG", kind);
    Scanner text = {file->items + 2, file->items + file->count, 0};
    long long columns = 0, rows = 0, white = 0, value = 0;
    if (!next_pnm_number(&text, &columns, error) || !next_pnm_number(&text, &rows, error) ||
        !next_pnm_number(&text, &white, error) || !check_heightmap_size(columns, rows, error))
        return false;
    if (white < 1 || white > UINT16_MAX)
        return fail(error, "its maximum value must be from 1 to %d, not %lld", UINT16_MAX, white);
    *image =
        (HeightImage){NULL, (int)columns, (int)rows, kind == '3' || kind == '6' ? 3 : 1, white};
    bool is_text = kind < '5';
    int size = is_text || white > UINT8_MAX ? 2 : 1;
    /* One blank ends the header, though some programs on Windows write CRLF. */
    size_t left = text.end - text.at;
    if (!is_text && left)
        text.at += left == sample_count(image) * size + 2 && !strncmp(text.at, "\r\n", 2) ? 2 : 1;
    if (!allocate(file, image, (text.end - text.at) / size, error)) return false;
    for (size_t i = 0; i < sample_count(image); i++) {
        if (!is_text)
            value = big_endian(text.at + i * size, size);
        else if (!next_pnm_number(&text, &value, error))
            return false;
        if (value > white)
            return fail(error, "a pixel has the value %lld, above the maximum of %lld", value,
                        white);
        image->values[i] = (uint16_t)value;
    }
    return true;
}

/* The bytes of a PSD's planes, one at a time. PackBits makes runs of one byte, or of plain ones. */
typedef struct {
    const char *at, *end;
    size_t run;
    bool repeats;
} PackBits;

/* -1 at the end. */
static int next_byte(PackBits *bits) {
    while (!bits->run && bits->at < bits->end) {
        int code = (unsigned char)*bits->at++;
        bits->repeats = code > 128;
        bits->run = code < 128 ? code + 1 : code > 128 ? 257 - code : 0;
    }
    if (bits->at == bits->end) return -1;
    int byte = (unsigned char)*bits->at;
    bits->at += --bits->run == 0 || !bits->repeats;
    return byte;
}

static bool read_planes(const Bytes *file, PackBits bits, HeightImage *image, Error *error) {
    size_t pixels = (size_t)image->columns * image->rows;
    for (size_t i = 0; i < sample_count(image); i++) {
        int high = image->white > UINT8_MAX ? next_byte(&bits) : 0, low = next_byte(&bits);
        if (high < 0 || low < 0) return fail_cut_short(file, error);
        image->values[i % pixels * image->channels + i / pixels] = (uint16_t)(high << 8 | low);
    }
    return true;
}

/* Reads the flattened image, which follows the header and three sections that begin with their
 * size. */
bool decode_psd(const Bytes *file, HeightImage *image, Error *error) {
    enum { HEADER_SIZE = 26, GREY = 1, RGB = 3, PACKED = 1, BEST_PACKING = 64 };
    const char *bytes = file->items;
    if (file->count < HEADER_SIZE) return fail_cut_short(file, error);
    uint32_t planes = big_endian(bytes + 12, 2), rows = big_endian(bytes + 14, 4);
    uint32_t columns = big_endian(bytes + 18, 4), depth = big_endian(bytes + 22, 2);
    uint32_t mode = big_endian(bytes + 24, 2);
    const char *variant = big_endian(bytes + 4, 2) != 1 ? "in the large format, PSB"
                          : mode != GREY && mode != RGB ? "neither greyscale nor RGB"
                          : depth != 8 && depth != 16   ? "of neither 8 nor 16 bits"
                                                        : NULL;
    if (variant) return fail(error, "this PSD is %s: save it as a 16-bit greyscale PNG", variant);
    if (!check_heightmap_size(columns, rows, error)) return false;
    if (planes < mode) return fail(error, "this PSD has too few channels for its colours");
    uint64_t at = HEADER_SIZE;
    for (int section = 0; section < 3; section++)
        at += 4 + (at + 4 <= file->count ? (uint64_t)big_endian(bytes + at, 4) : 0);
    if (at + 2 > file->count) return fail_cut_short(file, error);
    uint32_t compression = big_endian(bytes + at, 2);
    if (compression > PACKED)
        return fail(error, "this PSD is compressed with ZIP: save it as a 16-bit greyscale PNG");
    at += 2 + (compression == PACKED ? (uint64_t)2 * planes * rows : 0);
    if (at > file->count) return fail_cut_short(file, error);
    *image = (HeightImage){NULL, (int)columns, (int)rows, (int)mode + (planes > mode),
                           (1U << depth) - 1};
    PackBits bits = {bytes + at, bytes + file->count, compression == PACKED ? 0 : SIZE_MAX, false};
    return allocate(file, image, (file->count - at) * BEST_PACKING, error) &&
           read_planes(file, bits, image, error);
}

/* It has no header, so only its size tells its shape. */
bool decode_raw(const Bytes *file, HeightImage *image, Error *error) {
    size_t side = (size_t)sqrt((double)file->count / 2);
    if (2 * side * side != file->count)
        return fail(
            error,
            "a raw heightmap is square and has 16 bits a sample, which %zu bytes cannot be: "
            "it was exported otherwise, or cut short",
            file->count);
    if (!check_heightmap_size((long long)side, (long long)side, error)) return false;
    *image = (HeightImage){NULL, (int)side, (int)side, 1, UINT16_MAX};
    if (!allocate(file, image, file->count, error)) return false;
    for (size_t i = 0; i < side * side; i++)
        image->values[i] = little_endian(file->items + 2 * i, 2);
    return true;
}
