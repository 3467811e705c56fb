#include "import/encoding.h"

#include <errno.h>
#include <iconv.h>
#include <stdint.h>

/* 0 unless a well-formed character begins here. */
static size_t utf8_length(const unsigned char *text, size_t available) {
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    if (text[0] < 0x80) return 1;
    size_t length = text[0] >= 0xf0 ? 4 : text[0] >= 0xe0 ? 3 : 2;
    if (text[0] < 0xc0 || text[0] > 0xf4 || length > available) return 0;
    uint32_t code = text[0] & (0x7f >> length);
    for (size_t i = 1; i < length; i++) {
        if ((text[i] & 0xc0) != 0x80) return 0;
        code = code << 6 | (text[i] & 0x3f);
    }
    bool is_surrogate = code >= 0xd800 && code <= 0xdfff;
    return code >= smallest[length] && code <= 0x10ffff && !is_surrogate ? length : 0;
}

static bool is_utf8(Slice text) {
    for (size_t at = 0, length; at < text.length; at += length) {
        length = utf8_length((const unsigned char *)text.start + at, text.length - at);
        if (!length) return false;
    }
    return true;
}

/* Most Shift-JIS characters begin with a byte that is no letter in Windows-1252, and Western words
 * seldom have three accents in a row. */
static bool looks_japanese(Slice text) {
    int run = 0;
    for (size_t i = 0; i < text.length; i++) {
        unsigned char byte = text.start[i];
        run = byte >= 0x80 ? run + 1 : 0;
        if ((byte >= 0x81 && byte <= 0x9f) || run == 3) return true;
    }
    return false;
}

static const char *guess_encoding(Slice text) {
    return is_utf8(text) ? "UTF-8" : looks_japanese(text) ? "CP932" : "CP1252";
}

/* What cannot be converted becomes '?'. */
static bool convert_with(iconv_t converter, Slice text, Bytes *utf8, Error *error) {
    char *from = (char *)text.start;
    while (text.length > 0) {
        char piece[1024], *to = piece;
        size_t room = sizeof piece - 1;
        if (iconv(converter, &from, &text.length, &to, &room) == (size_t)-1 && errno != E2BIG) {
            *to++ = '?';
            from++;
            text.length--;
        }
        if (!bytes_append(utf8, slice_between(piece, to), error)) return false;
    }
    return bytes_append(utf8, slice_of(""), error);
}

/* An encoding that this system lacks leaves the bytes as they are. */
static bool convert(Slice text, const char *encoding, Bytes *utf8, Error *error) {
    if (!strcmp(encoding, "UTF-8")) return bytes_append(utf8, text, error);
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1) return bytes_append(utf8, text, error);
    bool done = convert_with(converter, text, utf8, error);
    iconv_close(converter);
    return done;
}

static bool convert_in_place(Bytes *text, size_t skipped, const char *encoding, Error *error) {
    Bytes utf8 = {0};
    bool done =
        convert((Slice){text->items + skipped, text->count - skipped}, encoding, &utf8, error);
    free(done ? text->items : utf8.items);
    if (done) *text = utf8;
    return done;
}

bool undo_byte_order_mark(Bytes *text, Error *error) {
    static const struct {
        Slice bytes;
        const char *encoding;
    } marks[] = {
        {{"\xef\xbb\xbf", 3}, "UTF-8"},    {{"\xff\xfe\0\0", 4}, "UTF-32LE"},
        {{"\0\0\xfe\xff", 4}, "UTF-32BE"}, {{"\xff\xfe", 2}, "UTF-16LE"},
        {{"\xfe\xff", 2}, "UTF-16BE"},
    };
    for (size_t i = 0; i < COUNT_OF(marks); i++) {
        Slice mark = marks[i].bytes;
        if (text->count >= mark.length && !memcmp(text->items, mark.start, mark.length))
            return convert_in_place(text, mark.length, marks[i].encoding, error);
    }
    return true;
}

bool convert_to_utf8(Bytes *text, Error *error) {
    if (!undo_byte_order_mark(text, error)) return false;
    Slice whole = bytes_slice(text);
    return is_utf8(whole) || convert_in_place(text, 0, guess_encoding(whole), error);
}

char *decode_name(Slice name, const char *encoding, Error *error) {
    if (!encoding || is_utf8(name)) encoding = guess_encoding(name);
    if (name.length > NAME_LIMIT) name.length = NAME_LIMIT;
    Bytes utf8 = {0};
    if (convert(name, encoding, &utf8, error))
        make_printable(utf8.items);
    else
        ARRAY_FREE(&utf8);
    return utf8.items;
}

void make_printable(char *text) {
    unsigned char *at = (unsigned char *)text, *end = at + strlen(text);
    while (at < end) {
        size_t length = utf8_length(at, end - at);
        bool is_control = at[0] < 0x20 || at[0] == 0x7f || (at[0] == 0xc2 && at[1] < 0xa0);
        if (length && !is_control) {
            at += length;
            continue;
        }
        *at = strchr("\t\r\n", *at) ? ' ' : '?';
        at++;
    }
}
