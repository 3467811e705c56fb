#include "import/assimp/directx_outline.h"

#include "import/model.h"
#include "import/scanner.h"

typedef enum { WORD, OPEN, CLOSE, DATA, END } TokenKind;

typedef struct {
    TokenKind kind;
    const char *start;
    Slice word;
} Token;

typedef struct {
    Scanner text;
    bool is_binary;
    size_t float_size;
    XOutline *outline;
    uint32_t open; /* The innermost object that has not been closed. */
    int depth;
    Token first_word;    /* Of the run of words just read. Its kind is DATA when there is none. */
    Slice further_words; /* A name may have spaces. */
    const char *after_words;
} Parser;

/* 3ds Max has names such as "Material #25". */
static bool begins_comment(const char *at) {
    return (at[0] == '/' && at[1] == '/') || (at[0] == '#' && !is_digit(at[1]));
}

static Token next_text_token(Scanner *text) {
    while (!scan_is_done(text) && (ends_line(scan_blanks(text)) || begins_comment(text->at)))
        scan_next_line(text);
    const char *start = text->at;
    if (scan_is_done(text)) return (Token){END, start, {0}};
    if (!strchr("{};,\"<", *start)) return (Token){WORD, start, scan_word(text, "{};,")};
    text->at++;
    if (*start == '"' || *start == '<') {
        text->at += strcspn(text->at, *start == '"' ? "\"\r\n" : ">\r\n");
        text->at += !ends_line(*text->at);
    }
    return (Token){*start == '{' ? OPEN : *start == '}' ? CLOSE : DATA, start, {0}};
}

static Token next_binary_token(Scanner *bytes, size_t float_size) {
    enum { NAME = 1, STRING, INTEGER, GUID = 5, INTEGERS, FLOATS, OPEN_BRACE = 10, CLOSE_BRACE };
    const char *start = bytes->at;
    size_t left = bytes->end - start, size = 2;
    uint32_t code = left >= 2 ? little_endian(start, 2) : 0;
    size_t count = left >= 6 ? little_endian(start + 2, 4) : 0;
    if (code == NAME || code == STRING) size = 6 + count;
    if (code == INTEGERS || code == FLOATS) size = 6 + count * (code == FLOATS ? float_size : 4);
    if (code == INTEGER || code == GUID) size = code == GUID ? 18 : 6;
    if (size > left) return (Token){END, start, {0}};
    bytes->at += size;
    if (code == NAME) return (Token){WORD, start, {start + 6, count}};
    return (Token){code == OPEN_BRACE ? OPEN : code == CLOSE_BRACE ? CLOSE : DATA, start, {0}};
}

static void add_word(Parser *parser, Token token) {
    const XObject *open = &parser->outline->items[parser->open];
    bool is_in_reference = parser->open && !open->type.length;
    bool is_number = strchr("+-.0123456789", token.word.length ? token.word.start[0] : '0');
    if (parser->first_word.kind == WORD) {
        const char *start =
            (parser->further_words.length ? parser->further_words : token.word).start;
        parser->further_words = slice_between(start, token.word.start + token.word.length);
    } else if (is_in_reference || !is_number) {
        parser->first_word = token;
        parser->further_words = slice_of("");
    }
    parser->after_words = parser->text.at;
}

static bool open_object(Parser *parser, Token brace, Error *error) {
    if (++parser->depth > NESTING_LIMIT)
        return fail(error, "objects nest deeper than the limit of %d", NESTING_LIMIT);
    XObject object = {.name = slice_of(""),
                      .whole = {brace.start, 0},
                      .opener = brace.start,
                      .parent = parser->open};
    if (parser->first_word.kind == WORD) {
        object.type = parser->first_word.word;
        object.name = parser->further_words;
        object.whole.start = parser->first_word.start;
        object.opener = parser->after_words;
    }
    parser->open = parser->outline->count;
    return ARRAY_PUSH(parser->outline, object) || fail_memory(error);
}

/* A reference's name may be followed by a GUID. */
static void name_reference(Parser *parser) {
    XObject *object = &parser->outline->items[parser->open];
    if (parser->open && !object->type.length && parser->first_word.kind == WORD)
        object->name = slice_between(parser->first_word.word.start, parser->after_words);
}

static void close_object(Parser *parser) {
    XObject *object = &parser->outline->items[parser->open];
    object->whole = slice_between(object->whole.start, parser->text.at);
    object->next = parser->outline->count;
    parser->open = object->parent;
    parser->depth--;
}

static bool fail_cut_short(const Parser *parser, const Bytes *file, Error *error) {
    if (parser->is_binary)
        return fail(error,
                    "the file ends inside an object, at byte %zu: it may have been cut short",
                    file->count);
    return fail(error, "the file ends inside an object, on line %zu: it may have been cut short",
                parser->text.line);
}

bool directx_outline(const Bytes *file, bool is_binary, XOutline *outline, Error *error) {
    Parser parser = {.text = scanner_of(file),
                     .is_binary = is_binary,
                     .float_size = memcmp(file->items + 12, "0064", 4) ? 4 : 8,
                     .outline = outline,
                     .first_word = {.kind = DATA}};
    parser.text.at += DIRECTX_HEADER_SIZE;
    if (!ARRAY_PUSH(outline, (XObject){.whole = {parser.text.at, 0}})) return fail_memory(error);
    for (;;) {
        Token token = is_binary ? next_binary_token(&parser.text, parser.float_size)
                                : next_text_token(&parser.text);
        if (token.kind == END) break;
        if (token.kind == WORD) {
            add_word(&parser, token);
            continue;
        }
        name_reference(&parser);
        if (token.kind == OPEN && !open_object(&parser, token, error)) return false;
        if (token.kind == CLOSE && parser.open) close_object(&parser);
        parser.first_word.kind = DATA;
    }
    if (parser.open) return fail_cut_short(&parser, file, error);
    close_object(&parser);
    return true;
}
