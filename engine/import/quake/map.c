/* Quake's .map, in the standard and Valve 220 dialects, and as Quake 2 and 3 extended them. */
#include "base/table.h"
#include "import/formats.h"
#include "import/quake/quake.h"

enum { STANDARD_TEXTURE_NUMBERS = 5, VALVE_TEXTURE_NUMBERS = 3 };

typedef struct {
    Scanner *text;
    Model *model;
    ARRAY(BrushPlane) planes;
    ARRAY(Vec3) points; /* Of the patch being read. */
    HashTable surfaces; /* Of the brush being read. */
    ShapeFlags flags;   /* The same. */
    bool has_quake_3_syntax;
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

/* `numbers` is NULL for those that are only to be skipped. */
static bool read_numbers(Scanner *text, double *numbers, int count, Error *error) {
    for (int i = 0; i < count; i++) {
        peek(text);
        if (!scan_expect_number(text, numbers ? &numbers[i] : NULL, error)) return false;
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

static bool read_quoted(Scanner *text, bool is_value, Slice *content, Error *error) {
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
    *content = slice_between(start, text->at++);
    return true;
}

static bool read_texture(Scanner *text, Slice *name, Error *error) {
    if (peek(text) == '"') return read_quoted(text, false, name, error);
    *name = scan_word(text, "");
    return name->length || scan_fail_expected(text, "a texture's name", error);
}

/* Quake 3's brushDef puts a matrix before the texture's name. */
static bool skip_texture_matrix(Scanner *text, Error *error) {
    return expect(text, '(', error) && read_bracketed(text, "()", NULL, 3, error) &&
           read_bracketed(text, "()", NULL, 3, error) && expect(text, ')', error);
}

static bool skip_alignment(Scanner *text, Error *error) {
    if (peek(text) != '[') return read_numbers(text, NULL, STANDARD_TEXTURE_NUMBERS, error);
    for (int axis = 0; axis < 2; axis++)
        if (!read_bracketed(text, "[]", NULL, 4, error)) return false;
    return read_numbers(text, NULL, VALVE_TEXTURE_NUMBERS, error);
}

/* Reads the first `count` numbers in parentheses, and skips any others. */
static bool read_list(Scanner *text, double *numbers, int count, Error *error) {
    if (!expect(text, '(', error) || !read_numbers(text, numbers, count, error)) return false;
    for (double other; scan_number(text, &other);) continue;
    return expect(text, ')', error);
}

static bool take_point(Vec3 written, Vec3 *point, Error *error) {
    *point = from_quake_axes(written);
    return vec3_within_limit(*point) || fail(error, "a point lies beyond %g", COORDINATE_LIMIT);
}

static bool read_point(Scanner *text, Vec3 *point, Error *error) {
    Vec3 written;
    return read_bracketed(text, "()", written.axis, 3, error) && take_point(written, point, error);
}

/* Editors write the 32 bits as signed or as unsigned. */
static uint32_t read_bits(Scanner *text) {
    double bits;
    return scan_number(text, &bits) && fabs(bits) < 0x1p32 ? (uint32_t)(int64_t)bits : 0;
}

/* Quake 2 and 3 end a face with its contents, its surface's flags and a value for the light. */
static void read_flags(Quake *quake) {
    ShapeFlags face = {.contents = read_bits(quake->text)};
    face.surface = read_bits(quake->text);
    for (double other; scan_number(quake->text, &other);) continue;
    if (!quake->planes.count) quake->flags = face;
    quake->flags.surface &= face.surface | ~(uint32_t)SURFACE_NOT_DRAWN;
}

static bool add_plane(Quake *quake, const Triangle *points, Slice texture, Error *error) {
    Model *model = quake->model;
    Vec3 normal = vec3_negate(vec3_normalized(triangle_cross(points)));
    if (vec3_is_zero(normal))
        return model_warn(model, error, "skipped the face on line %zu, whose points lie in a line",
                          quake->text->line);
    if (quake->planes.count == BRUSH_PLANE_LIMIT)
        return fail(error, "a brush has more than the limit of %d faces", BRUSH_PLANE_LIMIT);
    uint32_t *surface = table_number_of_name(&quake->surfaces, 0, texture, error);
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
    Slice texture;
    if (!read_point(text, &points.a, error) || !read_point(text, &points.b, error) ||
        !read_point(text, &points.c, error) || (has_matrix && !skip_texture_matrix(text, error)) ||
        !read_texture(text, &texture, error) || (!has_matrix && !skip_alignment(text, error)))
        return false;
    read_flags(quake);
    return add_plane(quake, &points, texture, error);
}

/* Some editors keep keys of their own in a brushDef or a patch. */
static bool skip_keys(Scanner *text, Error *error) {
    for (Slice key, value; peek(text) == '"';)
        if (!read_quoted(text, false, &key, error) || !read_quoted(text, true, &value, error))
            return false;
    return true;
}

static bool read_faces(Quake *quake, bool has_matrix, Error *error) {
    quake->planes.count = 0;
    quake->flags = (ShapeFlags){0};
    table_free(&quake->surfaces);
    for (;;) {
        if (has_matrix && !skip_keys(quake->text, error)) return false;
        if (accept(quake->text, '}')) return true;
        if (peek(quake->text) != '(')
            return scan_fail_expected(quake->text, "a face or '}'", error);
        if (!read_face(quake, has_matrix, error)) return false;
    }
}

static Vec3 center_of_vertices(const Mesh *mesh, size_t first) {
    Box bounds = box_empty();
    for (size_t i = first; i < mesh->vertices.count; i++)
        bounds = box_including(bounds, mesh->vertices.items[i]);
    return box_center(bounds);
}

static bool read_brush(Quake *quake, bool has_matrix, Error *error) {
    Model *model = quake->model;
    ModelNode *node = &model->nodes.items[model_last_node(model)];
    size_t first_vertex = model->mesh->vertices.count;
    BrushOutcome outcome;
    if (!read_faces(quake, has_matrix, error) || !model_add_flags(model, quake->flags, error) ||
        !mesh_add_brush(model->mesh, quake->planes.items, quake->planes.count, &outcome, error))
        return false;
    if (outcome != BRUSH_ADDED)
        return model_warn(model, error, "skipped the brush on line %u, which %s", node->line,
                          outcome == BRUSH_IS_OPEN ? "is not closed" : "has no volume");
    node->position = center_of_vertices(model->mesh, first_vertex);
    return true;
}

static bool read_patch_line(Quake *quake, uint32_t length, Error *error) {
    if (!expect(quake->text, '(', error)) return false;
    for (uint32_t i = 0; i < length; i++) {
        Vec3 written, point;
        if (!read_list(quake->text, written.axis, 3, error) || !take_point(written, &point, error))
            return false;
        if (!ARRAY_PUSH(&quake->points, point)) return fail_memory(error);
    }
    return expect(quake->text, ')', error);
}

/* The file lists a column at a time. */
static bool read_patch_points(Quake *quake, Patch *patch, Error *error) {
    double size[2];
    if (!read_list(quake->text, size, 2, error)) return false;
    if (peek(quake->text) == '}') return true;
    for (int i = 0; i < 2; i++)
        if (size[i] < 0 || size[i] > PATCH_SIDE_LIMIT)
            return fail(error, "a patch's side has %g points, and the limit is %d", size[i],
                        PATCH_SIDE_LIMIT);
    uint32_t width = (uint32_t)size[0], height = (uint32_t)size[1];
    quake->points.count = 0;
    if (!expect(quake->text, '(', error)) return false;
    for (uint32_t column = 0; column < width; column++)
        if (!read_patch_line(quake, height, error)) return false;
    *patch = (Patch){quake->points.items, {width, height}, {height, 1}};
    return expect(quake->text, ')', error);
}

static bool read_patch(Quake *quake, Error *error) {
    Model *model = quake->model;
    uint32_t node = model_last_node(model);
    Slice texture;
    Patch patch = {0};
    if (!read_texture(quake->text, &texture, error) || !read_patch_points(quake, &patch, error) ||
        !skip_keys(quake->text, error) || !expect(quake->text, '}', error))
        return false;
    if (!patch_is_valid(&patch))
        return model_warn(model, error,
                          "skipped the patch on line %u: patches have 3, 5, 7... points a side",
                          model->nodes.items[node].line);
    return model_add_patch(model, &patch, texture, error);
}

static bool read_shape(Quake *quake, uint32_t entity, Error *error) {
    Scanner *text = quake->text;
    ModelNode node = {.parent = entity, .line = text->line};
    if (!model_add_node(quake->model, slice_of(""), node, error)) return false;
    peek(text);
    Scanner after_kind = *text;
    Slice kind = scan_word(&after_kind, "{(");
    bool is_patch = slice_starts_with(kind, "patchDef");
    if (!is_patch && !slice_is(kind, "brushdef")) return read_brush(quake, false, error);
    *text = after_kind;
    quake->has_quake_3_syntax = true;
    return expect(text, '{', error) &&
           (is_patch ? read_patch(quake, error) : read_brush(quake, true, error)) &&
           expect(text, '}', error);
}

static bool read_property(Quake *quake, uint32_t entity, Error *error) {
    Slice key = {0}, value = {0};
    if (peek(quake->text) != '"')
        return scan_fail_expected(quake->text, "a property, a brush or '}'", error);
    return read_quoted(quake->text, false, &key, error) &&
           read_quoted(quake->text, true, &value, error) &&
           model_add_property(quake->model, key, value, (Property){.node = entity}, error);
}

static bool read_entity(Quake *quake, Error *error) {
    Scanner *text = quake->text;
    if (!accept(text, '{')) return scan_fail_expected(text, "'{' to begin an entity", error);
    if (!model_add_node(quake->model, slice_of(""), (ModelNode){.line = text->line}, error))
        return false;
    uint32_t entity = model_last_node(quake->model);
    while (!accept(text, '}'))
        if (!(accept(text, '{') ? read_shape : read_property)(quake, entity, error)) return false;
    return true;
}

bool model_add_flags(Model *model, ShapeFlags flags, Error *error) {
    Property contents = {model_last_node(model), .kind = VALUE_INTEGER, .number = flags.contents};
    Property surface = {model_last_node(model), .kind = VALUE_INTEGER, .number = flags.surface};
    return (!flags.contents ||
            model_add_property(model, slice_of("contents"), slice_of(""), contents, error)) &&
           (!flags.surface ||
            model_add_property(model, slice_of("surface"), slice_of(""), surface, error));
}

bool model_add_note(Model *model, const char *key, Slice text, Error *error) {
    return model_add_property(model, slice_of(key), text, (Property){0}, error);
}

bool read_entities(Scanner *text, Model *model, Error *error) {
    model->editor_is_z_up = true;
    model->editor_scale = vec3_splat(1 / METRES_PER_UNIT);
    Quake quake = {.text = text, .model = model};
    bool done = true;
    while (done && (peek(text) || !scan_is_done(text))) done = read_entity(&quake, error);
    ARRAY_FREE(&quake.planes);
    ARRAY_FREE(&quake.points);
    table_free(&quake.surfaces);
    return done &&
           (!quake.has_quake_3_syntax || model_add_note(model, "syntax", slice_of("3"), error));
}

/* TrenchBroom begins a map with the comment "// Game: Quake 2". */
static bool read_game(Scanner text, Model *model, Error *error) {
    while (ends_line(scan_blanks(&text)) && !scan_is_done(&text)) scan_next_line(&text);
    bool is_named = slice_is(scan_word(&text, ""), "//") && slice_is(scan_word(&text, ""), "game:");
    return !is_named || model_add_note(model, "game", scan_rest_of_line(&text), error);
}

bool read_quake_map(Source *source, Model *model, Error *error) {
    Scanner first = source->text;
    peek(&first);
    if (slice_is(scan_word(&first, ""), "version"))
        return fail(error, "this is a map of Doom 3 or Quake 4, which Carom does not read: export "
                           "it from the editor as .obj or .ase");
    return read_game(source->text, model, error) && read_entities(&source->text, model, error);
}
