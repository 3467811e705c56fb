#include "import/directx/syntax.h"

#include "import/directx/mszip.h"
#include "import/encoding.h"

enum { HEADER_SIZE = 16, FORM_OFFSET = 8, REAL_BITS_OFFSET = 12 };

/* The codes of the binary form. Text is cut into the same tokens. */
typedef enum {
    TOKEN_END = -1,
    TOKEN_WORD = 1,
    TOKEN_STRING,
    TOKEN_INTEGER,
    TOKEN_GUID = 5,
    TOKEN_INTEGERS,
    TOKEN_REALS,
    TOKEN_OPEN = 10,
    TOKEN_CLOSE,
    TOKEN_COMMA = 19,
    TOKEN_SEMICOLON,
    TOKEN_TEMPLATE = 31,
} XTokenCode;

typedef struct {
    int code;
    Slice text;
} XToken;

/* No list looks like the two components in ",5;1,5;". */
static bool has_decimal_commas(Slice text) {
    const char *end = text.start + text.length;
    int matched = 0; /* Of the marks ",;,;", with only numbers between them. */
    for (const char *at = text.start; at + 1 < end && matched < 4; at++) {
        if (is_digit(*at) || *at == '-' || *at == ' ') continue;
        bool is_mark = *at == ',' ? is_digit(at[1]) && is_digit(at[-1]) : *at == ';';
        matched = is_mark && *at == ",;"[matched % 2] ? matched + 1 : is_mark && *at == ',';
    }
    return matched == 4;
}

static bool header_has(const Bytes *file, size_t offset, const char *word) {
    return file->count >= HEADER_SIZE &&
           slice_is((Slice){file->items + offset, strlen(word)}, word);
}

bool x_open(XCursor *cursor, Bytes *file, Scanner *input, Error *error) {
    if (!undo_byte_order_mark(file, error)) return false;
    bool is_packed = header_has(file, FORM_OFFSET + 1, "zip");
    bool is_binary = header_has(file, FORM_OFFSET, "b");
    if (!header_has(file, 0, "xof") || !(is_binary || header_has(file, FORM_OFFSET, "t")))
        return fail(error, "expected a header such as 'xof 0303txt 0032' at the start");
    int real_size = header_has(file, REAL_BITS_OFFSET, "0064") ? 8 : 4;
    if (is_packed && !mszip_unpack(file, HEADER_SIZE, error)) return false;
    /* The second byte of a Shift-JIS character can be a brace. */
    if (!is_binary && !convert_to_utf8(file, error)) return false;
    Slice body = slice_after(bytes_slice(file), HEADER_SIZE);
    *input = (Scanner){body.start, body.start + body.length, !is_binary};
    *cursor = (XCursor){.input = input,
                        .is_binary = is_binary,
                        .has_decimal_commas = !is_binary && has_decimal_commas(body),
                        .real_size = real_size};
    return true;
}

/* After a word, '#' and a digit go on with a name: 3ds Max writes "Material #25". */
static void skip_text_space(Scanner *text, bool is_after_word) {
    for (; !scan_is_done(text); scan_next_line(text), is_after_word = false) {
        char next = scan_blanks(text);
        bool is_comment = (next == '/' && text->at[1] == '/') ||
                          (next == '#' && !(is_after_word && is_digit(text->at[1])));
        if (!is_comment && !ends_line(next)) return;
    }
}

static XToken next_text_token(Scanner *text, bool is_after_word) {
    skip_text_space(text, is_after_word);
    if (scan_is_done(text)) return (XToken){.code = TOKEN_END};
    char first = *text->at;
    if (!strchr("{};,\"<", first)) return (XToken){TOKEN_WORD, scan_word(text, "{};,")};
    text->at++;
    if (first == '{' || first == '}')
        return (XToken){.code = first == '{' ? TOKEN_OPEN : TOKEN_CLOSE};
    if (first == ';' || first == ',') return (XToken){.code = TOKEN_SEMICOLON};
    Slice inside = {text->at, strcspn(text->at, first == '"' ? "\"\r\n" : ">\r\n")};
    text->at += inside.length + !ends_line(text->at[inside.length]);
    return (XToken){first == '"' ? TOKEN_STRING : TOKEN_GUID, inside};
}

/* A token that the file holds only part of is its end, and leaves the input where it was. */
static XToken next_binary_token(Scanner *input, int real_size) {
    size_t left = input->end - input->at;
    if (left < 2) return (XToken){.code = TOKEN_END};
    int code = (int)little_endian(input->at, 2);
    size_t item_size = code == TOKEN_WORD || code == TOKEN_STRING ? 1
                       : code == TOKEN_INTEGERS                   ? 4
                       : code == TOKEN_REALS                      ? real_size
                                                                  : 0;
    size_t head = item_size ? 6 : 2;
    if (left < head) return (XToken){.code = TOKEN_END};
    uint64_t size = item_size               ? (uint64_t)item_size * little_endian(input->at + 2, 4)
                    : code == TOKEN_INTEGER ? 4
                    : code == TOKEN_GUID    ? 16
                                            : 0;
    if (size > left - head) return (XToken){.code = TOKEN_END};
    XToken token = {code, {input->at + head, size}};
    input->at += head + size;
    return code == TOKEN_TEMPLATE ? (XToken){TOKEN_WORD, slice_of("template")} : token;
}

static int list_item_size(const XCursor *cursor) {
    return cursor->list_has_reals ? cursor->real_size : 4;
}

static XToken next_token(XCursor *cursor, bool is_after_word) {
    if (!cursor->is_binary) return next_text_token(cursor->input, is_after_word);
    cursor->input->at += cursor->list_left * list_item_size(cursor);
    cursor->list_left = 0;
    return next_binary_token(cursor->input, cursor->real_size);
}

static bool fail_cut_short(Error *error) {
    return fail(error, "the file ends inside an object: it may have been cut short");
}

/* In text, a name is all the words up to the brace, since editors leave blanks in it. */
static void extend_name(const XCursor *cursor, Slice *name, Slice word) {
    bool is_first = !name->length || cursor->is_binary;
    *name = is_first ? word : slice_between(name->start, word.start + word.length);
}

static bool finish_reference(XCursor *cursor, XHead *head, Error *error) {
    head->kind = X_REFERENCE;
    for (;;) {
        XToken token = next_token(cursor, head->name.length);
        if (token.code == TOKEN_CLOSE) return true;
        if (token.code == TOKEN_END) return fail_cut_short(error);
        if (token.code == TOKEN_OPEN) return fail(error, "found an object that has no type");
        if (token.code == TOKEN_WORD) extend_name(cursor, &head->name, token.text);
        if (token.code == TOKEN_GUID) head->guid = token.text;
    }
}

/* Takes the next token only if it has that code. */
static bool take_token(XCursor *cursor, int code, Slice *text) {
    Scanner before = *cursor->input;
    XToken token = next_token(cursor, false);
    if (token.code == code)
        *text = token.text;
    else
        *cursor->input = before;
    return token.code == code;
}

static bool is_numeral(Slice word) {
    return !word.length || strchr("+-.0123456789", word.start[0]);
}

bool x_next(XCursor *cursor, XHead *head, Error *error) {
    for (*head = (XHead){0};;) {
        XToken token = next_token(cursor, head->type.length);
        switch (token.code) {
        case TOKEN_WORD:
            if (head->type.length)
                extend_name(cursor, &head->name, token.text);
            else if (!is_numeral(token.text))
                head->type = token.text;
            break;
        case TOKEN_GUID:
            break;
        case TOKEN_OPEN:
            if (!head->type.length) return finish_reference(cursor, head, error);
            take_token(cursor, TOKEN_GUID, &head->guid);
            return true;
        case TOKEN_CLOSE:
            head->kind = X_CLOSE;
            return true;
        case TOKEN_END:
            head->kind = X_END;
            return (!head->type.length && !*cursor->input->at) || fail_cut_short(error);
        default:
            *head = (XHead){0};
        }
    }
}

/* Exporters disagree about how many commas and semicolons part two items, so all are skipped. */
static void skip_separators(XCursor *cursor) {
    Scanner *input = cursor->input;
    if (cursor->is_binary) {
        for (Slice none;
             take_token(cursor, TOKEN_SEMICOLON, &none) || take_token(cursor, TOKEN_COMMA, &none);)
            continue;
        return;
    }
    for (skip_text_space(input, false); *input->at == ';' || *input->at == ',';) {
        input->at++;
        skip_text_space(input, false);
    }
}

static bool binary_number(XCursor *cursor, double *value) {
    Scanner *input = cursor->input;
    while (!cursor->list_left) {
        skip_separators(cursor);
        Slice items;
        cursor->list_has_reals = take_token(cursor, TOKEN_REALS, &items);
        if (!cursor->list_has_reals && !take_token(cursor, TOKEN_INTEGERS, &items) &&
            !take_token(cursor, TOKEN_INTEGER, &items))
            return false;
        input->at = items.start;
        cursor->list_left = items.length / list_item_size(cursor);
    }
    *value = !cursor->list_has_reals  ? little_endian(input->at, 4)
             : cursor->real_size == 4 ? little_endian_float(input->at)
                                      : little_endian_double(input->at);
    input->at += list_item_size(cursor);
    cursor->list_left--;
    return true;
}

static bool take_number(XCursor *cursor, bool is_real, double *value) {
    if (cursor->is_binary) return binary_number(cursor, value);
    skip_separators(cursor);
    Scanner ahead = *cursor->input;
    if (!scan_decimal(&ahead, is_real && cursor->has_decimal_commas, value) ||
        !strchr(";,}/ \t\r\n", *ahead.at))
        return false;
    *cursor->input = ahead;
    return true;
}

/* Some exporters write -1 for "none", which is the largest value to an unsigned reader. */
bool x_integer(XCursor *cursor, uint32_t *value) {
    double number;
    if (!take_number(cursor, false, &number)) return false;
    *value = number >= 0 && number < UINT32_MAX ? (uint32_t)number : UINT32_MAX;
    return true;
}

bool x_reals(XCursor *cursor, double *values, int count) {
    for (int i = 0; i < count; i++)
        if (!take_number(cursor, true, &values[i])) return false;
    return true;
}

bool x_string(XCursor *cursor, Slice *text) {
    if (cursor->list_left) return false;
    skip_separators(cursor);
    return take_token(cursor, TOKEN_STRING, text);
}

bool x_fail_expected(XCursor *cursor, const char *what, Error *error) {
    if (!cursor->is_binary) return scan_fail_expected(cursor->input, what, error);
    if (next_token(cursor, false).code == TOKEN_END) return fail_cut_short(error);
    return fail(error, "expected %s, found other data", what);
}
