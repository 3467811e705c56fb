#include "import/assimp/directx.h"

#include "base/table.h"
#include "import/assimp/directx_outline.h"
#include "import/assimp/mszip.h"
#include "import/encoding.h"
#include "import/model.h"
#include "import/scanner.h"

enum { KIND_OFFSET = 8, LONGEST_NAME = 500 };

static const char NAME_MARK = '_', HEX_DIGITS[] = "0123456789abcdef";

/* What a reference stands for depends on what holds it. */
typedef enum { PLACEABLE, MATERIAL, OTHER } Kind;

typedef struct {
    bool is_binary;
    bool commas_part_numbers; /* In text, unless they are its decimal marks. */
    XOutline outline;
    HashTable objects; /* By kind and name. */
    HashTable placed;  /* The names that frames refer to. */
    Bytes result;
    Error *error;
} Mender;

static bool put(Mender *mender, Slice slice) {
    return bytes_append(&mender->result, slice, mender->error);
}

static bool put_brace(Mender *mender, char brace) {
    char token[] = {brace == '{' ? 10 : 11, 0}, text[] = {brace, ' '};
    return put(mender, (Slice){mender->is_binary ? token : text, 2});
}

static bool put_word(Mender *mender, Slice word) {
    char token[] = {1, 0, (char)word.length, (char)(word.length >> 8), 0, 0};
    if (mender->is_binary) return put(mender, (Slice){token, sizeof token}) && put(mender, word);
    return put(mender, word) && put(mender, slice_of(" "));
}

static bool put_name(Mender *mender, Slice name) {
    char spelt[1 + 2 * LONGEST_NAME] = {NAME_MARK}, *end = spelt + 1;
    for (size_t i = 0; i < name.length && i < LONGEST_NAME; i++) {
        *end++ = HEX_DIGITS[(unsigned char)name.start[i] >> 4];
        *end++ = HEX_DIGITS[name.start[i] & 15];
    }
    return !name.length || put_word(mender, slice_between(spelt, end));
}

Slice directx_real_name(char *name) {
    size_t length = name[0] == NAME_MARK ? strspn(name + 1, HEX_DIGITS) / 2 : 0;
    for (size_t i = 0; i < length; i++) {
        long high = strchr(HEX_DIGITS, name[1 + 2 * i]) - HEX_DIGITS;
        name[i] = (char)(high << 4 | (strchr(HEX_DIGITS, name[2 + 2 * i]) - HEX_DIGITS));
    }
    return (Slice){name, length};
}

static bool is_frame(const XObject *object) {
    return slice_is(object->type, "frame");
}

static bool is_mesh(const XObject *object) {
    return slice_is(object->type, "mesh");
}

static Kind kind_of(const XObject *object) {
    if (is_frame(object) || is_mesh(object)) return PLACEABLE;
    return slice_is(object->type, "material") ? MATERIAL : OTHER;
}

static Kind kind_held_by(const XObject *holder) {
    if (is_frame(holder)) return PLACEABLE;
    return slice_is(holder->type, "meshmateriallist") ? MATERIAL : OTHER;
}

/* A mesh often has the name of its frame, and is then the one that is meant. */
static bool note_names(Mender *mender) {
    const XObject *objects = mender->outline.items;
    for (uint32_t i = 1; i < mender->outline.count; i++) {
        const XObject *object = &objects[i];
        bool is_placement = !object->type.length && is_frame(&objects[object->parent]);
        if (!object->name.length || (!is_placement && kind_of(object) == OTHER)) continue;
        uint32_t *number =
            is_placement ? table_number_of_name(&mender->placed, 0, object->name, mender->error)
                         : table_number_of_name(&mender->objects, kind_of(object), object->name,
                                                mender->error);
        if (!number) return false;
        if (!*number || (is_mesh(object) && is_frame(&objects[*number]))) *number = i;
    }
    return true;
}

static bool put_object(Mender *mender, uint32_t number, const XObject *holder, int depth);

/* A mesh at the top that frames refer to is only their pattern. */
static bool is_left_out(const Mender *mender, const XObject *object) {
    bool is_pattern =
        object->parent == 0 && is_mesh(object) && table_find_name(&mender->placed, 0, object->name);
    return is_pattern || slice_is(object->type, "animationset");
}

/* Keeps the lines of what is left out, so that those in Assimp's messages stay right. */
static bool put_line_ends(Mender *mender, Slice slice) {
    for (size_t i = 0; !mender->is_binary && i < slice.length; i++)
        if (slice.start[i] == '\n' && !put(mender, slice_of("\n"))) return false;
    return true;
}

/* Assimp takes a comma between digits for a decimal mark, and so "1,0" for one number. */
static bool put_data(Mender *mender, Slice data) {
    for (const char *comma;
         mender->commas_part_numbers && (comma = memchr(data.start, ',', data.length));) {
        Slice item = slice_between(data.start, comma + 1);
        data = slice_after(data, item.length);
        if (!put(mender, item)) return false;
        if (data.length && is_digit(data.start[0]) && !put(mender, slice_of(" "))) return false;
    }
    return put(mender, data);
}

/* Everything from `at` to the end of the object. */
static bool put_contents(Mender *mender, uint32_t number, const char *at, int depth) {
    const XObject *objects = mender->outline.items, *object = &objects[number];
    for (uint32_t inner = number + 1; inner < object->next; inner = objects[inner].next) {
        Slice whole = objects[inner].whole;
        if (!put_data(mender, slice_between(at, whole.start))) return false;
        if (!(is_left_out(mender, &objects[inner]) ? put_line_ends(mender, whole)
                                                   : put_object(mender, inner, object, depth + 1)))
            return false;
        at = whole.start + whole.length;
    }
    return put_data(mender, slice_between(at, object->whole.start + object->whole.length));
}

/* The lines of a copy end in CR, which Assimp does not count. */
static bool put_copy(Mender *mender, uint32_t number, const XObject *holder, int depth) {
    size_t start = mender->result.count;
    if (!put_object(mender, number, holder, depth + 1)) return false;
    for (size_t i = start; !mender->is_binary && i < mender->result.count; i++)
        if (mender->result.items[i] == '\n') mender->result.items[i] = '\r';
    return true;
}

/* Assimp refuses references to meshes, and takes those to materials for other materials. */
static bool put_reference(Mender *mender, const XObject *reference, const XObject *holder,
                          int depth) {
    Kind kind = kind_held_by(holder);
    if (kind == OTHER) return put(mender, reference->whole);
    uint32_t target = table_find_name(&mender->objects, kind, reference->name);
    if (target)
        return put_copy(mender, target, holder, depth) && put_line_ends(mender, reference->whole);
    return fail(mender->error, "a %.*s refers to '%.*s', which the file does not define",
                EXCERPT(holder->type), EXCERPT(reference->name));
}

static bool put_object(Mender *mender, uint32_t number, const XObject *holder, int depth) {
    const XObject *object = &mender->outline.items[number];
    if (depth > NESTING_LIMIT)
        return fail(mender->error, "frames hold themselves, or nest deeper than the limit of %d",
                    NESTING_LIMIT);
    if (!object->type.length) return put_reference(mender, object, holder, depth);
    if (slice_is(object->type, "template")) return put(mender, object->whole);
    bool needs_frame = is_mesh(object) && !holder->name.length;
    if (needs_frame && !(put_word(mender, slice_of("Frame")) && put_name(mender, object->name) &&
                         put_brace(mender, '{')))
        return false;
    return put_word(mender, object->type) && put_name(mender, object->name) &&
           put_contents(mender, number, object->opener, depth) &&
           (!needs_frame || put_brace(mender, '}'));
}

static bool is_kind(const Bytes *file, const char *kind) {
    return !memcmp(file->items + KIND_OFFSET, kind, 4);
}

static void replace(Bytes *file, Bytes *replacement) {
    free(file->items);
    *file = *replacement;
    *replacement = (Bytes){0};
}

static bool uncompress(Bytes *file, Error *error) {
    if (!is_kind(file, "tzip") && !is_kind(file, "bzip")) return true;
    memcpy(file->items + KIND_OFFSET, is_kind(file, "tzip") ? "txt " : "bin ", 4);
    Bytes plain = {0};
    bool done = bytes_append(&plain, (Slice){file->items, DIRECTX_HEADER_SIZE}, error) &&
                mszip_unpack(slice_after(bytes_slice(file), DIRECTX_HEADER_SIZE), &plain, error);
    if (done) replace(file, &plain);
    ARRAY_FREE(&plain);
    return done;
}

/* Assimp skips the whole first line of text, and counts the others from 1. */
static bool put_header(Mender *mender, const Bytes *file) {
    return put(mender, (Slice){file->items, DIRECTX_HEADER_SIZE}) &&
           put_line_ends(mender, slice_of("\n"));
}

/* No list looks like the two components in ",5;1,5;". */
static bool has_decimal_commas(const Bytes *file) {
    const char *end = file->items + file->count;
    int matched = 0; /* Of the marks ",;,;", with only numbers between them. */
    for (const char *at = file->items; at + 1 < end && matched < 4; at++) {
        if (is_digit(*at) || *at == '-' || *at == ' ') continue;
        bool is_mark = *at == ',' ? is_digit(at[1]) && is_digit(at[-1]) : *at == ';';
        matched = is_mark && *at == ",;"[matched % 2] ? matched + 1 : is_mark && *at == ',';
    }
    return matched == 4;
}

bool directx_mend(Bytes *file, Error *error) {
    if (!undo_byte_order_mark(file, error)) return false;
    if (file->count < DIRECTX_HEADER_SIZE || !slice_starts_with(bytes_slice(file), "xof "))
        return fail(error, "expected a header such as 'xof 0303txt 0032' at the start");
    if (!uncompress(file, error)) return false;
    Mender mender = {.is_binary = is_kind(file, "bin "), .error = error};
    mender.commas_part_numbers = !mender.is_binary && !has_decimal_commas(file);
    bool done = (mender.is_binary || convert_to_utf8(file, error)) &&
                directx_outline(file, mender.is_binary, &mender.outline, error) &&
                note_names(&mender) && put_header(&mender, file) &&
                put_contents(&mender, 0, mender.outline.items[0].whole.start, 0);
    if (done) replace(file, &mender.result);
    ARRAY_FREE(&mender.result);
    ARRAY_FREE(&mender.outline);
    table_free(&mender.objects);
    table_free(&mender.placed);
    return done;
}
