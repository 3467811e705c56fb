/* The formats that need little of their own before Assimp reads them. */
#include "import/assimp/dialect.h"

#include "import/encoding.h"
#include "import/scene.h"

static bool prepare_gltf(Preparation *preparation, Error *error) {
    return undo_byte_order_mark(preparation->file, error);
}

static Slice gltf_name(char *name) {
    Slice text = slice_of(name);
    bool is_numbered =
        slice_starts_with(text, "nodes") && name[5] && strchr("[_", name[5]) && is_digit(name[6]);
    return is_numbered || !strcmp(name, "ROOT") ? slice_of("") : text;
}

bool read_gltf_with_assimp(Source *source, Model *model, Error *error) {
    static const Dialect gltf = {prepare_gltf, gltf_name, .root_is_designers = true,
                                 .has_linear_colors = true};
    return read_with_assimp(&gltf, source, model, error);
}

/* Returns the first word of the last line that has one. */
static Slice last_keyword(const Bytes *file) {
    Slice last = {0};
    for (Scanner text = scanner_of(file); !scan_is_done(&text); scan_next_line(&text))
        if (!ends_line(scan_blanks(&text))) last = scan_word(&text, "");
    return last;
}

/* Some CAD programs write capitals, which Assimp does not know. A solid's name keeps them. */
static void lower_keywords(Bytes *file) {
    for (Scanner text = scanner_of(file); !scan_is_done(&text); scan_next_line(&text)) {
        Slice first = scan_word(&text, "");
        if (!slice_is(first, "solid")) scan_rest_of_line(&text);
        for (char *at = file->items + (first.start - file->items); at < text.at; at++)
            if (*at >= 'A' && *at <= 'Z') *at += 'a' - 'A';
    }
}

/* Assimp ends a name at its first blank, so blanks cross over as this. */
enum { STL_BLANK = '\x1f' };

static void join_solid_names(Bytes *file) {
    for (Scanner text = scanner_of(file); !scan_is_done(&text); scan_next_line(&text)) {
        if (!slice_is(scan_word(&text, ""), "solid")) continue;
        for (Slice word = scan_word(&text, ""); word.length && !ends_line(scan_blanks(&text));) {
            char *gap = file->items + (word.start - file->items) + word.length;
            word = scan_word(&text, "");
            if (slice_is(word, "facet")) break;
            memset(gap, STL_BLANK, word.start - gap);
        }
    }
}

/* Assimp takes what there is of a text STL that was cut short. */
bool prepare_stl(Preparation *preparation, Error *error) {
    Bytes *file = preparation->file;
    enum { HEADER_SIZE = 84, TRIANGLE_SIZE = 50 };
    size_t declared =
        file->count < HEADER_SIZE ? 0 : little_endian(file->items + HEADER_SIZE - 4, 4);
    size_t binary_size = HEADER_SIZE + declared * TRIANGLE_SIZE;
    /* Some exporters add a line's end, or other padding. */
    if (declared && file->count > binary_size && file->count < binary_size + TRIANGLE_SIZE)
        file->count = binary_size;
    if (file->count == binary_size) return true;
    if (!undo_byte_order_mark(file, error)) return false;
    if (strlen(file->items) < file->count)
        return fail(error, "its header declares %zu triangles, in %zu bytes, but the file has %zu",
                    declared, binary_size, file->count);
    lower_keywords(file);
    join_solid_names(file);
    return slice_is(last_keyword(file), "endsolid") ||
           fail(error, "expected 'endsolid' on the last line: the file may have been cut short");
}

static Slice stl_name(char *name) {
    for (char *blank; (blank = strchr(name, STL_BLANK));) *blank = ' ';
    return slice_of(slice_starts_with(slice_of(name), "<STL_") ? "" : name);
}

bool read_stl(Source *source, Model *model, Error *error) {
    static const Dialect stl = {.prepare = prepare_stl, .real_name = stl_name};
    return read_with_assimp(&stl, source, model, error);
}

typedef struct {
    double elements;
    bool is_text, has_strips, has_edges;
} PlyHeader;

/* Leaves `text` on the line after the header. */
static bool read_ply_header(Scanner *text, PlyHeader *header) {
    for (; !scan_is_done(text); scan_next_line(text)) {
        Slice keyword = scan_word(text, ""), operand = scan_word(text, "");
        long long count;
        if (slice_is(keyword, "format")) header->is_text = slice_is(operand, "ascii");
        if (slice_is(keyword, "element") && scan_integer(text, &count) && count) {
            header->elements += fabs((double)count);
            header->has_strips |= slice_is(operand, "tristrips");
            header->has_edges |= slice_is(operand, "edge");
        }
        if (slice_is(keyword, "end_header")) {
            scan_next_line(text);
            return true;
        }
    }
    return false;
}

/* After the header's last byte Assimp skips one more if that is LF, though it may be data. So the
 * header is made to end in CRLF. */
static bool end_header_in_crlf(Bytes *file, size_t header_size, Error *error) {
    if (file->items[header_size - 1] != '\n' || file->items[header_size - 2] == '\r') return true;
    if (!bytes_append(file, slice_of(" "), error)) return false;
    char *last = file->items + header_size - 1;
    memmove(last + 1, last, file->count - header_size);
    *last = '\r';
    return true;
}

/* Assimp believes a PLY's counts, hangs on a header that never ends, and keeps one triangle of a
 * strip. */
bool prepare_ply(Preparation *preparation, Error *error) {
    Bytes *file = preparation->file;
    if (!undo_byte_order_mark(file, error)) return false;
    Scanner text = scanner_of(file);
    PlyHeader header = {0};
    if (!read_ply_header(&text, &header))
        return fail(error, "found no 'end_header': the file was cut short, or is not PLY");
    if (header.has_strips)
        return fail(error, "its triangle strips are not read: export plain faces");
    if (header.has_edges && !model_warn(preparation->model, error, LINES_AND_POINTS ": its edges"))
        return false;
    size_t header_size = text.at - file->items, room = header.is_text ? 0 : text.end - text.at;
    for (; header.is_text && !scan_is_done(&text); scan_next_line(&text))
        room += !ends_line(scan_blanks(&text));
    if (header.elements > (double)room)
        return fail(error, "its header declares %.0f elements, but only %zu %s follow",
                    header.elements, room, header.is_text ? "lines" : "bytes");
    return header.is_text || end_header_in_crlf(file, header_size, error);
}

bool read_ply(Source *source, Model *model, Error *error) {
    static const Dialect ply = {.prepare = prepare_ply};
    return read_with_assimp(&ply, source, model, error);
}
