#include "import/encoding.h"

#include <jansson.h>

#include "os/text.h"

/* jansson makes no string of anything else. */
bool is_utf8(Slice text) {
    json_t *string = json_stringn(text.start, text.length);
    bool is_valid = string;
    json_decref(string);
    return is_valid;
}

/* Neither of the two has a mark, and many Western words are valid Shift-JIS too, so no converter
 * can tell them apart. Most Japanese characters begin with a byte that is no letter in
 * Windows-1252, and Western words seldom have three accents in a row. */
static const char *legacy_encoding(Slice text) {
    int run = 0;
    for (size_t i = 0; i < text.length; i++) {
        unsigned char byte = text.start[i];
        run = byte >= 0x80 ? run + 1 : 0;
        if ((byte >= 0x81 && byte <= 0x9f) || run == 3) return "CP932";
    }
    return "CP1252";
}

/* Fills an empty `utf8`. */
static bool convert(Slice text, const char *encoding, Bytes *utf8, Error *error) {
    size_t length = text.length, room = UTF8_GROWTH * length + 1;
    utf8->items = malloc(room);
    if (!utf8->items) return fail_memory(error);
    utf8->capacity = room;
    if (!text_to_utf8(encoding, text.start, &length, utf8->items))
        return fail(error, "this system cannot convert text from %s", encoding);
    utf8->count = length;
    utf8->items[length] = 0;
    return true;
}

bool decode_text(Slice text, const char *encoding, Bytes *utf8, Error *error) {
    if (is_utf8(text)) return bytes_append(utf8, text, error);
    return convert(text, encoding ? encoding : legacy_encoding(text), utf8, error);
}

static bool convert_in_place(Bytes *text, size_t skipped, const char *encoding, Error *error) {
    Bytes utf8 = {0};
    bool done = convert(slice_after(bytes_slice(text), skipped), encoding, &utf8, error);
    free(done ? text->items : utf8.items);
    if (done) *text = utf8;
    return done;
}

bool undo_byte_order_mark(Bytes *text, Error *error) {
    Slice whole = bytes_slice(text);
    if (slice_starts_with(whole, "\xff\xfe")) return convert_in_place(text, 2, "UTF-16LE", error);
    if (slice_starts_with(whole, "\xfe\xff")) return convert_in_place(text, 2, "UTF-16BE", error);
    if (slice_starts_with(whole, "\xef\xbb\xbf")) {
        text->count -= 3;
        memmove(text->items, text->items + 3, text->count + 1);
    }
    return true;
}

bool convert_to_utf8(Bytes *text, Error *error) {
    if (!undo_byte_order_mark(text, error)) return false;
    Slice whole = bytes_slice(text);
    return is_utf8(whole) || convert_in_place(text, 0, legacy_encoding(whole), error);
}
