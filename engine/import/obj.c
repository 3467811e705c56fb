/* Wavefront OBJ. */
#include "base/table.h"
#include "geometry/triangulate.h"
#include "import/formats.h"
#include "import/mtl.h"
#include "import/scene.h"

enum { LINES_PER_PROGRESS_REPORT = 1 << 16, LIBRARY_LIMIT = 64 };

typedef struct {
    Source *source;
    Scanner *text;
    Model *model;
    HashTable nodes, surfaces;
    ARRAY(Slice) libraries;
    ARRAY(uint32_t) corners;
    Slice object, material;
    uint32_t surface; /* 0 until a face needs one for this object and material. */
    bool has_objects; /* Once `o` has named one, `g` only divides it. */
    bool warned_of_unknown;
    Mentions lines, free_forms, calls;
} Obj;

static bool at_continuation(const Scanner *text) {
    if (*text->at != '\\') return false;
    Scanner ahead = {text->at + 1, text->end, text->line};
    return ends_line(scan_blanks(&ahead));
}

/* Whether the statement has another word, perhaps on a line that a backslash joins to this one. */
static inline bool has_more(Scanner *text) {
    while (scan_blanks(text) == '\\' && at_continuation(text)) scan_next_line(text);
    return !ends_line(*text->at) && *text->at != '#';
}

static void skip_statement(Scanner *text) {
    while (has_more(text)) text->at += 1 + strcspn(text->at + 1, "\\#\r\n");
}

/* Names are taken to the end of their line: in Shift-JIS, a last byte of backslash is no join. */
static Slice scan_name(Scanner *text) {
    if (scan_blanks(text) == '\\') has_more(text);
    return scan_rest_of_line(text);
}

static bool read_vertex(Obj *obj, Error *error) {
    Vec3 position;
    for (int axis = 0; axis < 3; axis++) {
        has_more(obj->text);
        if (!scan_expect_number(obj->text, &position.axis[axis], error)) return false;
    }
    skip_statement(obj->text);
    return mesh_add_vertex(obj->model->mesh, position, error);
}

static bool read_corner(Obj *obj, Error *error) {
    Scanner *text = obj->text, start = *text;
    long long number, count = (long long)obj->model->mesh->vertices.count;
    bool is_number = scan_integer(text, &number);
    if (*text->at == '/')
        while (is_digit(*text->at) || *text->at == '/' || *text->at == '-') text->at++;
    if (!is_number || !(is_blank(*text->at) || ends_line(*text->at) || strchr("#\\", *text->at)))
        return scan_fail_expected(&start, "a vertex number", error);
    if (number == 0) return fail(error, "a face uses vertex 0, but they are numbered from 1");
    if (llabs(number) > count)
        return fail(error, "a face uses vertex %lld, but only %lld come before it", number, count);
    return ARRAY_PUSH(&obj->corners, number < 0 ? count + number : number - 1) ||
           fail_memory(error);
}

/* An object or material that comes up again is the same one. */
static bool find_surface(Obj *obj, Error *error) {
    Model *model = obj->model;
    uint32_t *node = table_number_of_name(&obj->nodes, 0, obj->object, error);
    if (!node || (!*node && !model_add_node(model, obj->object, (ModelNode){0}, error)))
        return false;
    if (!*node) *node = model_last_node(model);
    uint32_t *surface = table_number_of_name(&obj->surfaces, *node, obj->material, error);
    if (!surface || (!*surface && !model_add_surface(model, *node, obj->material, error)))
        return false;
    if (!*surface) *surface = model_last_surface(model);
    obj->surface = *surface;
    return true;
}

static bool read_face(Obj *obj, Error *error) {
    obj->corners.count = 0;
    while (has_more(obj->text))
        if (!read_corner(obj, error)) return false;
    if (obj->corners.count < 3)
        return scan_fail_expected(obj->text, "three or more corners in a face", error);
    return (obj->surface || find_surface(obj, error)) &&
           mesh_add_polygon(obj->model->mesh, obj->corners.items, obj->corners.count, obj->surface,
                            error);
}

static bool read_object(Obj *obj, Error *error) {
    (void)error;
    obj->object = scan_name(obj->text);
    obj->has_objects = true;
    obj->surface = 0;
    return true;
}

static bool read_group(Obj *obj, Error *error) {
    (void)error;
    Slice name = scan_name(obj->text);
    if (!obj->has_objects) obj->object = name;
    obj->surface = 0;
    return true;
}

static bool read_material(Obj *obj, Error *error) {
    (void)error;
    obj->material = scan_name(obj->text);
    if (slice_is(obj->material, "(null)")) obj->material.length = 0; /* Blender's word for none. */
    obj->surface = 0;
    return true;
}

static bool read_library(Obj *obj, Error *error) {
    Slice name = scan_name(obj->text);
    if (!name.length || obj->libraries.count == LIBRARY_LIMIT) return true;
    return ARRAY_PUSH(&obj->libraries, name) || fail_memory(error);
}

/* `keywords` ends in NULL. */
static bool is_among(Slice keyword, const char *const *keywords) {
    while (*keywords && !slice_is(keyword, *keywords)) keywords++;
    return *keywords;
}

static bool skip_other(Obj *obj, Slice keyword, Error *error) {
    static const char *const shapeless[] = {
        "vt",     "vn",     "s",        "vp",       "vc",         "mg",        "lod",    "bevel",
        "maplib", "usemap", "c_interp", "d_interp", "shadow_obj", "trace_obj", "cstype", "deg",
        "bmat",   "step",   "curv2",    "parm",     "trim",       "hole",      "scrv",   "sp",
        "end",    "con",    "ctech",    "stech",    "res",        NULL};
    static const char *const free_forms[] = {"curv", "surf", "bsp", "bzp", "cdc", "cdp", NULL};
    size_t line = obj->text->line;
    Slice name = slice_is(keyword, "call") ? scan_word(obj->text, "") : obj->object;
    skip_statement(obj->text);
    if (is_among(keyword, shapeless)) return true;
    Mentions *left_out = slice_is(keyword, "l") || slice_is(keyword, "p") ? &obj->lines
                         : is_among(keyword, free_forms)                  ? &obj->free_forms
                         : slice_is(keyword, "call")                      ? &obj->calls
                                                                          : NULL;
    if (left_out) mention(left_out, name);
    if (left_out || obj->warned_of_unknown) return true;
    obj->warned_of_unknown = true;
    return model_warn(obj->model, error,
                      "skipped the statement '%.*s' on line %zu, and any others that are not "
                      "understood",
                      EXCERPT(keyword), line);
}

static bool read_statement(Obj *obj, Error *error) {
    static const struct {
        const char *keyword;
        bool (*read)(Obj *obj, Error *error);
    } statements[] = {{"v", read_vertex},      {"f", read_face},  {"fo", read_face},
                      {"o", read_object},      {"g", read_group}, {"usemtl", read_material},
                      {"mtllib", read_library}};
    Slice keyword = scan_word(obj->text, "");
    for (size_t i = 0; i < COUNT_OF(statements); i++)
        if (slice_is(keyword, statements[i].keyword)) return statements[i].read(obj, error);
    return skip_other(obj, keyword, error);
}

static void show_progress(const Source *source) {
    if (!source->show_progress || source->text.line % LINES_PER_PROGRESS_REPORT) return;
    double done = (double)(source->text.at - source->bytes.items);
    source->show_progress(source->context, done / (double)source->bytes.count);
}

static bool read_lines(Obj *obj, Error *error) {
    for (Scanner *text = obj->text; !scan_is_done(text); scan_next_line(text)) {
        if (has_more(text) && !read_statement(obj, error)) return false;
        if (!*text->at && !scan_is_done(text))
            return fail(error, "found a zero byte: the file is damaged, or is not OBJ text");
        show_progress(obj->source);
    }
    obj->text->line = 0;
    return true;
}

bool read_obj(Source *source, Model *model, Error *error) {
    Obj obj = {.source = source, .text = &source->text, .model = model};
    bool done =
        read_lines(&obj, error) && warn_of(model, &obj.lines, LINES_AND_POINTS, error) &&
        warn_of(model, &obj.free_forms,
                "left out the curves and free-form surfaces, which must be exported as polygons",
                error) &&
        warn_of(model, &obj.calls, "left out the other files that it calls", error) &&
        mtl_color_surfaces(model, source->path, obj.libraries.items, obj.libraries.count, error);
    table_free(&obj.nodes);
    table_free(&obj.surfaces);
    ARRAY_FREE(&obj.libraries);
    ARRAY_FREE(&obj.corners);
    return done;
}
