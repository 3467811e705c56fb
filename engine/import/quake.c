/* Quake's .map, in the standard and Valve 220 dialects, and as later games extended them. Each
 * entity is a node with properties, and each of its brushes a child whose materials are textures.
 */
#include "import/brush.h"
#include "import/formats.h"
#include "import/name_table.h"

#define METRES_PER_UNIT (1.0 / 32)

enum { STANDARD_TEXTURE_NUMBERS = 5, VALVE_TEXTURE_NUMBERS = 3 };

typedef struct {
    Scanner *text;
    Model *model;
    ARRAY(BrushPlane) planes;
    NameTable surfaces; /* Of the brush being read. */
    size_t patches;
} Quake;

/* Skips lines and comments too. Returns the character that it stops at. */
static char peek(Scanner *text) {
    for (;; scan_next_line(text)) {
        char c = scan_blanks(text);
        bool is_comment = (c == '/' && text->at[1] == '/') || c == ';';
        if (!is_comment && c != '\n' && c != '\r') return c;
    }
}

static bool accept(Scanner *text, char wanted) {
    return peek(text) == wanted && scan_character(text, wanted);
}

static bool expect(Scanner *text, char wanted, Error *error) {
    char quoted[] = {'\'', wanted, '\'', 0};
    return accept(text, wanted) || scan_fail_expected(text, quoted, error);
}

static bool read_numbers(Scanner *text, double *numbers, int count, Error *error) {
    for (int i = 0; i < count; i++) {
        peek(text);
        if (!scan_expect_number(text, &numbers[i], error)) return false;
    }
    return true;
}

static bool read_bracketed(Scanner *text, const char *brackets, double *numbers, int count,
                           Error *error) {
    return expect(text, brackets[0], error) && read_numbers(text, numbers, count, error) &&
           expect(text, brackets[1], error);
}

/* A backslash escapes a quote, unless that is the last on its line: Windows paths may end in one.
 */
static bool is_escaped(const char *quote) {
    return quote[-1] == '\\' && quote[1 + strcspn(quote + 1, "\"\r\n")] == '"';
}

/* A value may go on over several lines. A quote that was forgotten looks the same, except that the
 * next one then begins a key instead of ending a line. */
static bool continues_below(const char *line_end) {
    Scanner ahead = {.at = line_end + strcspn(line_end, "\"")};
    return scan_character(&ahead, '"') && ends_line(scan_blanks(&ahead));
}

static bool read_quoted(Scanner *text, bool is_value, Span *content, Error *error) {
    if (!expect(text, '"', error)) return false;
    const char *start = text->at;
    bool may_break = false;
    while (*text->at != '"' || (is_value && is_escaped(text->at))) {
        if (!ends_line(*text->at)) {
            text->at++;
            continue;
        }
        may_break = may_break || (is_value && continues_below(text->at));
        if (!may_break) return scan_fail_expected(text, "a closing quote", error);
        scan_next_line(text);
    }
    *content = span_between(start, text->at++);
    return true;
}

static bool read_texture(Scanner *text, Span *name, Error *error) {
    if (peek(text) == '"') return read_quoted(text, false, name, error);
    *name = scan_word(text, "");
    return name->length || scan_fail_expected(text, "a texture's name", error);
}

/* Quake 3's brushDef puts a matrix before the texture's name. */
static bool skip_texture_matrix(Scanner *text, Error *error) {
    double row[3];
    return expect(text, '(', error) && read_bracketed(text, "()", row, 3, error) &&
           read_bracketed(text, "()", row, 3, error) && expect(text, ')', error);
}

static bool skip_alignment(Scanner *text, Error *error) {
    double numbers[STANDARD_TEXTURE_NUMBERS];
    if (peek(text) != '[') return read_numbers(text, numbers, STANDARD_TEXTURE_NUMBERS, error);
    for (int axis = 0; axis < 2; axis++)
        if (!read_bracketed(text, "[]", numbers, 4, error)) return false;
    return read_numbers(text, numbers, VALVE_TEXTURE_NUMBERS, error);
}

static bool read_point(Scanner *text, Vec3 *point, Error *error) {
    Vec3 written;
    if (!read_bracketed(text, "()", written.axis, 3, error)) return false;
    *point = vec3(written.x, written.z, 0 - written.y);
    return vec3_within_limit(*point) || fail(error, "a point lies beyond %g", COORDINATE_LIMIT);
}

static bool add_plane(Quake *quake, const Triangle *points, Span texture, Error *error) {
    Model *model = quake->model;
    Vec3 normal = vec3_negate(vec3_normalized(triangle_cross(points)));
    if (vec3_is_zero(normal))
        return model_warn(model, error, "skipped the face on line %zu, whose points lie in a line",
                          quake->text->line);
    if (quake->planes.count == BRUSH_PLANE_LIMIT)
        return fail(error, "a brush has more than the limit of %d faces", BRUSH_PLANE_LIMIT);
    uint32_t *surface = name_table_number(&quake->surfaces, 0, texture, error);
    if (!surface ||
        (!*surface && !model_add_surface(model, model_last_node(model), texture, error)))
        return false;
    if (!*surface) *surface = model_last_surface(model);
    return ARRAY_PUSH(&quake->planes, (BrushPlane){normal, points->a, *surface}) ||
           fail_memory(error);
}

static bool read_face(Quake *quake, bool has_matrix, Error *error) {
    Scanner *text = quake->text;
    Triangle points;
    Span texture;
    if (!read_point(text, &points.a, error) || !read_point(text, &points.b, error) ||
        !read_point(text, &points.c, error) || (has_matrix && !skip_texture_matrix(text, error)) ||
        !read_texture(text, &texture, error) || (!has_matrix && !skip_alignment(text, error)))
        return false;
    for (double flag; scan_number(text, &flag);) continue; /* Quake 2 and 3 add some. */
    return add_plane(quake, &points, texture, error);
}

static bool read_faces(Quake *quake, bool has_matrix, Error *error) {
    quake->planes.count = 0;
    name_table_free(&quake->surfaces);
    while (!accept(quake->text, '}')) {
        if (peek(quake->text) != '(')
            return scan_fail_expected(quake->text, "a face or '}'", error);
        if (!read_face(quake, has_matrix, error)) return false;
    }
    return true;
}

static bool read_solid(Quake *quake, Node node, bool has_matrix, Error *error) {
    Model *model = quake->model;
    BrushOutcome outcome;
    if (!model_add_node(model, span_of(""), node, error) || !read_faces(quake, has_matrix, error) ||
        !mesh_add_brush(model->mesh, quake->planes.items, quake->planes.count, METRES_PER_UNIT,
                        &outcome, error))
        return false;
    return outcome == BRUSH_ADDED ||
           model_warn(model, error, "skipped the brush on line %u, which %s", node.line,
                      outcome == BRUSH_IS_OPEN ? "is not closed" : "has no volume");
}

static bool skip_patch(Quake *quake, Error *error) {
    quake->patches++;
    if (!expect(quake->text, '{', error)) return false;
    while (!accept(quake->text, '}'))
        if (!scan_word(quake->text, "").length) return expect(quake->text, '}', error);
    return true;
}

static bool read_brush(Quake *quake, uint32_t entity, Error *error) {
    Scanner *text = quake->text;
    Node node = {.parent = entity, .line = text->line};
    peek(text);
    Scanner after_kind = *text;
    Span kind = scan_word(&after_kind, "{(");
    bool is_patch = span_starts_with(kind, "patchDef");
    if (!is_patch && !span_is(kind, "brushdef")) return read_solid(quake, node, false, error);
    *text = after_kind;
    bool done = is_patch ? skip_patch(quake, error)
                         : expect(text, '{', error) && read_solid(quake, node, true, error);
    return done && expect(text, '}', error);
}

static bool read_property(Quake *quake, uint32_t entity, Error *error) {
    Span key = {0}, value = {0};
    if (peek(quake->text) != '"')
        return scan_fail_expected(quake->text, "a property, a brush or '}'", error);
    return read_quoted(quake->text, false, &key, error) &&
           read_quoted(quake->text, true, &value, error) &&
           model_add_property(quake->model, key, value, (Property){.node = entity}, error);
}

static bool read_entity(Quake *quake, Error *error) {
    Scanner *text = quake->text;
    if (!accept(text, '{')) return scan_fail_expected(text, "'{' to begin an entity", error);
    if (!model_add_node(quake->model, span_of(""), (Node){.line = text->line}, error)) return false;
    uint32_t entity = model_last_node(quake->model);
    while (!accept(text, '}'))
        if (!(accept(text, '{') ? read_brush : read_property)(quake, entity, error)) return false;
    return true;
}

bool read_quake_map(Source *source, Model *model, Error *error) {
    Quake quake = {.text = &source->text, .model = model};
    bool done = true;
    while (done && (peek(quake.text) || !scan_is_done(quake.text)))
        done = read_entity(&quake, error);
    if (done && quake.patches)
        done = model_warn(model, error, "skipped curved patches (%zu): only brushes are read",
                          quake.patches);
    ARRAY_FREE(&quake.planes);
    name_table_free(&quake.surfaces);
    return done;
}
