/* Metasequoia's .mqo. It is made of chunks: a line that ends in '{' opens one, a line that begins
 * with '}' closes it, and a line that ends in "[size]" is followed by that many raw bytes. */
#include <stdio.h>

#include "geometry/triangulate.h"
#include "import/formats.h"
#include "import/mirror.h"
#include "import/scene.h"
#include "math/elementary.h"

enum { MIRROR_NONE, MIRROR_APART, MIRROR_BRIDGED };
enum { MIRROR_IN_LOCAL_AXES = 8 };

typedef struct {
    Slice name;
    bool has_color;
    Vec3 color;
    uint32_t node, surface; /* The last object that used it, and the surface that it had there. */
} MqoMaterial;

typedef struct {
    Slice name;
    uint32_t node;
    size_t first_vertex, first_face;
    bool has_lines;
    double visible, mirror, mirror_axis, mirror_dis, patch, lathe;
} Object;

typedef struct {
    Scanner *text;
    Model *model;
    ARRAY(MqoMaterial) materials;
    MqoMaterial no_material;
    Object object;
    ARRAY(uint32_t) corners;
    char code_page[16];
    Mentions hidden, lines;
    bool is_finished;
} Mqo;

typedef bool LineReader(Mqo *mqo, Error *error);

/* Moves to the first word of the next line that has one. */
static bool next_line(Scanner *text, const char *expected, Error *error) {
    do {
        scan_next_line(text);
    } while (ends_line(scan_blanks(text)) && !scan_is_done(text));
    return !scan_is_done(text) || scan_fail_expected(text, expected, error);
}

/* Reads each line up to the chunk's '}', and counts them. */
static bool read_chunk(Mqo *mqo, LineReader *read_line, size_t *count, Error *error) {
    for (*count = 0; next_line(mqo->text, "'}'", error); ++*count) {
        if (scan_character(mqo->text, '}')) return true;
        if (!read_line(mqo, error)) return false;
    }
    return false;
}

/* A count in a file is only ever compared with what is there. */
static bool read_counted_chunk(Mqo *mqo, LineReader *read_line, const char *what, Error *error) {
    long long declared;
    size_t count;
    if (!scan_integer(mqo->text, &declared)) return scan_fail_expected(mqo->text, "a count", error);
    return read_chunk(mqo, read_line, &count, error) &&
           (declared == (long long)count ||
            fail(error, "the chunk declares %lld %s, but holds %zu", declared, what, count));
}

/* Takes the raw bytes that follow the line, whose end is "[size]". */
static bool read_raw_bytes(Scanner *text, Slice line, Slice *raw, Error *error) {
    Scanner size_text = {line.start + line.length, text->end, text->line};
    while (size_text.at > line.start && size_text.at[-1] != '[') size_text.at--;
    long long size;
    if (!scan_integer(&size_text, &size) || size < 0)
        return scan_fail_expected(&size_text, "a size in brackets", error);
    scan_next_line(text);
    if (size > text->end - text->at)
        return fail(error, "the file ends within %lld bytes of data: it may have been cut short",
                    size);
    *raw = (Slice){text->at, size};
    text->at += size;
    return true;
}

/* Skips the rest of the line, and the chunk that it opens. */
static bool skip_line(Mqo *mqo, Error *error) {
    for (int depth = 0;;) {
        Slice line = scan_rest_of_line(mqo->text), raw;
        char last = line.length ? line.start[line.length - 1] : 0;
        if (last == ']' && !read_raw_bytes(mqo->text, line, &raw, error)) return false;
        depth += (last == '{') - (depth > 0 && line.length && line.start[0] == '}');
        if (depth == 0) return true;
        if (depth > NESTING_LIMIT)
            return fail(error, "chunks nest deeper than the limit of %d", NESTING_LIMIT);
        if (!next_line(mqo->text, "'}'", error)) return false;
    }
}

static bool read_name(Scanner *text, Slice *name, Error *error) {
    if (!scan_character(text, '"')) return scan_fail_expected(text, "a name in quotes", error);
    *name = (Slice){text->at, strcspn(text->at, "\"\r\n")};
    text->at += name->length;
    return scan_character(text, '"') || scan_fail_expected(text, "a closing quote", error);
}

/* Finds `key(` among the fields in the rest of the line, and returns a scanner just past it. */
static bool find_field(Scanner text, const char *key, Scanner *field) {
    for (;;) {
        Slice name = scan_word(&text, "(");
        if (!scan_character(&text, '(')) return false;
        *field = text;
        if (slice_is(name, key)) return true;
        Error ignored;
        if (scan_blanks(&text) == '"') read_name(&text, &name, &ignored);
        text.at += strcspn(text.at, ")\r\n");
        if (!scan_character(&text, ')')) return false;
    }
}

static bool read_material(Mqo *mqo, Error *error) {
    MqoMaterial material = {0};
    Scanner field;
    if (!read_name(mqo->text, &material.name, error)) return false;
    material.has_color = find_field(*mqo->text, "col", &field);
    if (material.has_color && !scan_expect_vec3(&field, &material.color, error)) return false;
    return ARRAY_PUSH(&mqo->materials, material) || fail_memory(error);
}

static bool read_vertex(Mqo *mqo, Error *error) {
    Vec3 position;
    return scan_expect_vec3(mqo->text, &position, error) &&
           mesh_add_vertex(mqo->model->mesh, position, error);
}

static bool read_binary_vertices(Mqo *mqo, Error *error) {
    enum { VERTEX_SIZE = 12 };
    if (!slice_is(scan_word(mqo->text, ""), "vector")) return skip_line(mqo, error);
    long long count;
    Slice raw = {0};
    if (!scan_integer(mqo->text, &count)) return scan_fail_expected(mqo->text, "a count", error);
    if (!read_raw_bytes(mqo->text, scan_rest_of_line(mqo->text), &raw, error)) return false;
    if (raw.length % VERTEX_SIZE || count != (long long)(raw.length / VERTEX_SIZE))
        return fail(error, "%lld vertices are declared, in %zu bytes", count, raw.length);
    for (const char *at = raw.start; at < raw.start + raw.length; at += VERTEX_SIZE) {
        Vec3 position =
            vec3(little_endian_float(at), little_endian_float(at + 4), little_endian_float(at + 8));
        if (!mesh_add_vertex(mqo->model->mesh, position, error)) return false;
    }
    return true;
}

static bool read_corners(Mqo *mqo, Error *error) {
    long long declared, number;
    long long available = (long long)(mqo->model->mesh->vertices.count - mqo->object.first_vertex);
    Scanner field;
    if (!scan_integer(mqo->text, &declared) || !find_field(*mqo->text, "v", &field))
        return scan_fail_expected(mqo->text, "a face, as in 3 V(0 1 2)", error);
    for (mqo->corners.count = 0; !scan_character(&field, ')');) {
        if (!scan_integer(&field, &number))
            return scan_fail_expected(&field, "a vertex number or ')'", error);
        if (number < 0 || number >= available)
            return fail(error, "a face uses vertex %lld, but the object has %lld, numbered from 0",
                        number, available);
        if (!ARRAY_PUSH(&mqo->corners, mqo->object.first_vertex + number))
            return fail_memory(error);
    }
    return declared == (long long)mqo->corners.count ||
           fail(error, "a face declares %lld corners, but lists %zu", declared, mqo->corners.count);
}

/* Metasequoia itself shows a face whose material does not exist as having none. */
static MqoMaterial *material_of_face(Mqo *mqo) {
    Scanner field;
    long long number;
    bool exists = find_field(*mqo->text, "m", &field) && scan_integer(&field, &number) &&
                  number >= 0 && number < (long long)mqo->materials.count;
    return exists ? &mqo->materials.items[number] : &mqo->no_material;
}

static bool use_material(Mqo *mqo, MqoMaterial *material, Error *error) {
    Model *model = mqo->model;
    if (material->node == mqo->object.node) return true;
    if (!model_add_surface(model, mqo->object.node, material->name, error)) return false;
    material->node = mqo->object.node;
    material->surface = model_last_surface(model);
    if (material->has_color)
        surface_set_color(&model->mesh->surfaces.items[material->surface], material->color);
    return true;
}

static bool read_face(Mqo *mqo, Error *error) {
    if (!read_corners(mqo, error)) return false;
    mqo->object.has_lines |= mqo->corners.count < 3;
    if (mqo->corners.count < 3) return true;
    MqoMaterial *material = material_of_face(mqo);
    reverse_polygon(mqo->corners.items, mqo->corners.count);
    return use_material(mqo, material, error) &&
           mesh_add_polygon(mqo->model->mesh, mqo->corners.items, mqo->corners.count,
                            material->surface, error);
}

static double *setting_named(Object *object, Slice name) {
    if (slice_is(name, "visible")) return &object->visible;
    if (slice_is(name, "mirror")) return &object->mirror;
    if (slice_is(name, "mirror_axis")) return &object->mirror_axis;
    if (slice_is(name, "mirror_dis")) return &object->mirror_dis;
    if (slice_is(name, "patch")) return &object->patch;
    return slice_is(name, "lathe") ? &object->lathe : NULL;
}

/* An object's translation and rotation only place its local axes: vertices are stored in the
 * world's. The first of the three angles is the heading. */
static bool read_object_line(Mqo *mqo, Error *error) {
    ModelNode *node = &mqo->model->nodes.items[mqo->object.node];
    Slice name = scan_word(mqo->text, "{");
    size_t lines;
    if (slice_is(name, "vertex")) return read_counted_chunk(mqo, read_vertex, "vertices", error);
    if (slice_is(name, "bvertex")) return read_chunk(mqo, read_binary_vertices, &lines, error);
    if (slice_is(name, "face")) return read_counted_chunk(mqo, read_face, "faces", error);
    if (slice_is(name, "translation"))
        return scan_expect_vec3(mqo->text, &node->position, error) &&
               (vec3_within_limit(node->position) ||
                fail(error, "the translation lies beyond %g m", COORDINATE_LIMIT));
    double heading;
    if (slice_is(name, "rotation") && scan_number(mqo->text, &heading))
        node->right = direction_from_angles(heading - 90, 0);
    double *setting = setting_named(&mqo->object, name);
    return setting ? scan_expect_number(mqo->text, setting, error) : skip_line(mqo, error);
}

static bool warn_of_setting(Mqo *mqo, bool is_set, const char *setting, Error *error) {
    const char *name = mqo->model->nodes.items[mqo->object.node].name;
    return !is_set || model_warn(mqo->model, error,
                                 "'%s' has %s, which is not applied: freeze it in Metasequoia",
                                 name ? name : "", setting);
}

static bool apply_mirror(Mqo *mqo, Error *error) {
    const Object *object = &mqo->object;
    if (object->mirror == MIRROR_NONE) return true;
    int axes = (int)clamp(object->mirror_axis, 0, 15);
    for (int axis = 0; axis < 3; axis++) {
        Mirror mirror = {object->first_vertex, object->first_face, axis,
                         object->mirror == MIRROR_BRIDGED ? object->mirror_dis : -1};
        if (axes >> axis & 1 && !mesh_add_mirror_image(mqo->model->mesh, &mirror, error))
            return false;
    }
    return warn_of_setting(mqo, axes & MIRROR_IN_LOCAL_AXES, "a local axis for its mirror", error);
}

static bool finish_object(Mqo *mqo, Error *error) {
    const Object *object = &mqo->object;
    Mesh *mesh = mqo->model->mesh;
    if (object->visible == 0) {
        mention(&mqo->hidden, object->name);
        mesh->faces.count = object->first_face;
        mesh->vertices.count = object->first_vertex;
        return true;
    }
    if (object->has_lines) mention(&mqo->lines, object->name);
    mqo->model->nodes.items[object->node].is_empty = mesh->vertices.count == object->first_vertex;
    return warn_of_setting(mqo, object->patch != 0, "a patch (smoothing)", error) &&
           warn_of_setting(mqo, object->lathe != 0, "a lathe", error) && apply_mirror(mqo, error);
}

static bool read_object(Mqo *mqo, Error *error) {
    Model *model = mqo->model;
    Slice name = {0};
    if (!read_name(mqo->text, &name, error) ||
        !model_add_node(model, name, (ModelNode){.line = mqo->text->line, .right = {{1, 0, 0}}},
                        error))
        return false;
    mqo->object = (Object){.name = name,
                           .node = model_last_node(model),
                           .first_vertex = model->mesh->vertices.count,
                           .first_face = model->mesh->faces.count,
                           .visible = 1,
                           .mirror_axis = 1,
                           .mirror_dis = INFINITY};
    size_t lines;
    return read_chunk(mqo, read_object_line, &lines, error) && finish_object(mqo, error);
}

/* UTF-8 needs no mention, since it is told by its bytes. */
static void read_code_page(Mqo *mqo) {
    long long number;
    if (scan_integer(mqo->text, &number))
        snprintf(mqo->code_page, sizeof mqo->code_page, "CP%d", (int)(number % 100000));
}

static bool read_top_line(Mqo *mqo, Error *error) {
    Slice name = scan_word(mqo->text, "{\"");
    mqo->is_finished = slice_is(name, "eof");
    if (slice_is(name, "object")) return read_object(mqo, error);
    if (slice_is(name, "material"))
        return read_counted_chunk(mqo, read_material, "materials", error);
    if (slice_is(name, "trialnoise"))
        return fail(error, "a trial version of Metasequoia saved this, with noise in its vertices");
    if (slice_is(name, "blob") &&
        !model_warn(mqo->model, error,
                    "left out the metaballs on line %zu: freeze them in Metasequoia",
                    mqo->text->line))
        return false;
    if (slice_is(name, "codepage")) read_code_page(mqo);
    return skip_line(mqo, error);
}

static bool expect_words(Scanner *text, const char *first, const char *second, const char *what,
                         Error *error) {
    if (ends_line(scan_blanks(text)) && !next_line(text, what, error)) return false;
    Scanner words = *text;
    Slice line = scan_rest_of_line(text);
    return (slice_is(scan_word(&words, ""), first) && slice_is(scan_word(&words, ""), second)) ||
           fail(error, "expected %s, found '%.*s'", what, EXCERPT(line));
}

bool read_mqo(Source *source, Model *model, Error *error) {
    Mqo mqo = {.text = &source->text, .model = model, .code_page = "CP932"};
    model->encoding = mqo.code_page;
    bool done =
        expect_words(mqo.text, "metasequoia", "document", "'Metasequoia Document'", error) &&
        expect_words(mqo.text, "format", "text", "'Format Text'", error);
    while (done && !mqo.is_finished)
        done = next_line(mqo.text, "'Eof'", error) && read_top_line(&mqo, error);
    done = done && warn_of(model, &mqo.hidden, HIDDEN_OBJECTS, error) &&
           warn_of(model, &mqo.lines, LINES_AND_POINTS, error);
    model->encoding = NULL;
    ARRAY_FREE(&mqo.materials);
    ARRAY_FREE(&mqo.corners);
    return done;
}
