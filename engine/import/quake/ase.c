/* 3ds Max's .ase, in which most models of Quake 3's levels are kept. It is a run of `*KEYWORD
 * values`, some with a block in braces. Vertices are in the world's axes, with Z up. */
#include "base/table.h"
#include "import/formats.h"
#include "import/quake/quake.h"
#include "import/scene.h"

typedef struct {
    Slice name;
    bool has_color;
    Vec3 color;
    uint32_t part_count;    /* Of its sub-materials. */
    uint32_t node, surface; /* The last object that used it, and the surface that it had there. */
} AseMaterial;

typedef struct {
    Scanner *text;
    Model *model;
    ARRAY(AseMaterial) materials; /* Number 0 stands for none. */
    HashTable material_numbers;   /* See `key_of`. */
    uint32_t material;            /* The one being read, or the one that the object refers to. */
    Slice name;                   /* These are of the object being read. */
    Vec3 pivot;
    size_t first_vertex;
    ARRAY(Face) faces; /* Until its material is known, `surface` is a sub-material's number. */
    Mentions lines;
    int depth;
    Error *error;
} Ase;

/* Reads what it wants of a statement. The rest is skipped, with any block. */
typedef bool StatementReader(Ase *ase, Slice keyword);

static Slice scan_quoted(Scanner *text) {
    if (!scan_character(text, '"')) return scan_word(text, "{}");
    Slice quoted = {text->at, strcspn(text->at, "\"\r\n")};
    text->at += quoted.length;
    scan_character(text, '"');
    return quoted;
}

static char next_token(Scanner *text) {
    while (ends_line(scan_blanks(text)) && !scan_is_done(text)) scan_next_line(text);
    return *text->at;
}

/* Reads up to the closing brace, or at the top to the file's end. `read` may be NULL. */
static bool read_statements(Ase *ase, StatementReader *read) {
    Scanner *text = ase->text;
    if (ase->depth++ > NESTING_LIMIT)
        return fail(ase->error, "blocks nest deeper than the limit of %d", NESTING_LIMIT);
    for (char next; (next = next_token(text)) && next != '}';) {
        if (scan_character(text, '{')) {
            if (!read_statements(ase, NULL)) return false;
            continue;
        }
        Slice word = scan_quoted(text);
        if (next == '*' && read && !read(ase, word)) return false;
    }
    if (--ase->depth == 0)
        return scan_is_done(text) || scan_fail_expected(text, "a statement", ase->error);
    return scan_character(text, '}') || scan_fail_expected(text, "'}'", ase->error);
}

static bool read_block(Ase *ase, StatementReader *read) {
    next_token(ase->text);
    return (scan_character(ase->text, '{') || scan_fail_expected(ase->text, "'{'", ase->error)) &&
           read_statements(ase, read);
}

static bool read_index(Ase *ase, uint32_t *index) {
    long long number;
    Scanner start = *ase->text;
    if (!scan_integer(ase->text, &number) || number < 0 || number > INT32_MAX)
        return scan_fail_expected(&start, "a number from 0 on", ase->error);
    *index = number;
    return true;
}

/* As Quake 3's compiler does, this takes a picture in the game's folders for the shader's name. */
static bool read_in_diffuse_map(Ase *ase, Slice keyword) {
    if (!slice_is(keyword, "*bitmap")) return true;
    Slice path = scan_quoted(ase->text);
    char *letters = (char *)path.start;
    for (size_t i = 0; i < path.length; i++)
        if (letters[i] == '\\') letters[i] = '/';
    while (path.length && !slice_starts_with(path, "textures/") &&
           !slice_starts_with(path, "models/"))
        path = slice_after(path, 1);
    if (path.length > 4 && path.start[path.length - 4] == '.') path.length -= 4;
    if (path.length) ase->materials.items[ase->material].name = path;
    return true;
}

static StatementReader read_in_material;

/* `owner` is 0 for a material, and that material for a sub-material. */
static uint64_t key_of(uint32_t owner, uint32_t index) {
    return (uint64_t)owner << 32 | index;
}

static bool read_material(Ase *ase, uint32_t owner) {
    uint32_t index = 0;
    if (!read_index(ase, &index)) return false;
    uint32_t *number = table_number(&ase->material_numbers, key_of(owner, index));
    if (!number || !ARRAY_PUSH(&ase->materials, (AseMaterial){0})) return fail_memory(ase->error);
    ase->material = *number = ase->materials.count - 1;
    ase->materials.items[owner].part_count += owner != 0;
    bool done = read_block(ase, read_in_material);
    ase->material = owner;
    return done;
}

static bool read_in_material(Ase *ase, Slice keyword) {
    AseMaterial *material = &ase->materials.items[ase->material];
    if (slice_is(keyword, "*material_name")) material->name = scan_quoted(ase->text);
    if (slice_is(keyword, "*map_diffuse")) return read_block(ase, read_in_diffuse_map);
    if (slice_is(keyword, "*submaterial")) return read_material(ase, ase->material);
    if (!slice_is(keyword, "*material_diffuse")) return true;
    material->has_color = true;
    return scan_expect_vec3(ase->text, &material->color, ase->error);
}

static bool read_in_material_list(Ase *ase, Slice keyword) {
    return !slice_is(keyword, "*material") || read_material(ase, 0);
}

static bool read_point(Ase *ase, Vec3 *point) {
    if (!scan_expect_vec3(ase->text, point, ase->error)) return false;
    *point = from_quake_axes(*point);
    return true;
}

static bool read_vertex(Ase *ase) {
    Mesh *mesh = ase->model->mesh;
    uint32_t index = 0;
    Vec3 position;
    if (!read_index(ase, &index) || !read_point(ase, &position)) return false;
    if (index != mesh->vertices.count - ase->first_vertex)
        return fail(ase->error, "vertex %u is out of order", index);
    return mesh_add_vertex(mesh, position, ase->error);
}

/* `7: A: 0 B: 1 C: 2` */
static bool read_face(Ase *ase) {
    size_t count = ase->model->mesh->vertices.count - ase->first_vertex;
    Face face = {0};
    scan_word(ase->text, ":");
    scan_character(ase->text, ':');
    for (int k = 0; k < 3; k++) {
        uint32_t vertex = 0;
        scan_word(ase->text, ":");
        scan_character(ase->text, ':');
        if (!read_index(ase, &vertex)) return false;
        if (vertex >= count)
            return fail(ase->error, "a face uses vertex %u of a mesh that has only %zu", vertex,
                        count);
        face.corners[k] = ase->first_vertex + vertex;
    }
    return ARRAY_PUSH(&ase->faces, face) || fail_memory(ase->error);
}

static bool read_in_object(Ase *ase, Slice keyword) {
    if (slice_is(keyword, "*mesh_vertex")) return read_vertex(ase);
    if (slice_is(keyword, "*mesh_face")) return read_face(ase);
    if (slice_is(keyword, "*mesh_mtlid") && ase->faces.count)
        return read_index(ase, &ase->faces.items[ase->faces.count - 1].surface);
    if (slice_is(keyword, "*tm_pos")) return read_point(ase, &ase->pivot);
    if (slice_is(keyword, "*node_name")) ase->name = scan_quoted(ase->text);
    if (slice_is(keyword, "*mesh")) ase->first_vertex = ase->model->mesh->vertices.count;
    long long index;
    if (slice_is(keyword, "*material_ref") && scan_integer(ase->text, &index))
        ase->material = table_find(&ase->material_numbers, key_of(0, (uint32_t)index));
    bool is_wanted = slice_is(keyword, "*mesh") || slice_is(keyword, "*node_tm") ||
                     slice_is(keyword, "*mesh_vertex_list") || slice_is(keyword, "*mesh_face_list");
    return !is_wanted || read_block(ase, read_in_object);
}

/* 3ds Max counts round and round through the sub-materials. */
static bool add_face(Ase *ase, Face face) {
    Model *model = ase->model;
    AseMaterial *material = &ase->materials.items[ase->material];
    if (material->part_count) {
        uint64_t key = key_of(ase->material, face.surface % material->part_count);
        material = &ase->materials.items[table_find(&ase->material_numbers, key)];
    }
    if (material->node != model_last_node(model)) {
        material->node = model_last_node(model);
        if (!model_add_surface(model, material->node, texture_of_shader(material->name),
                               ase->error))
            return false;
        material->surface = model_last_surface(model);
        if (material->has_color)
            surface_set_color(&model->mesh->surfaces.items[material->surface], material->color);
    }
    face.surface = material->surface;
    return mesh_add_face(model->mesh, face, ase->error);
}

static bool read_object(Ase *ase, Slice keyword) {
    ase->name = slice_of("");
    ase->pivot = vec3_splat(0);
    ase->faces.count = ase->material = 0;
    if (!read_block(ase, read_in_object)) return false;
    if (slice_is(keyword, "*shapeobject")) mention(&ase->lines, ase->name);
    ModelNode node = {.is_empty = slice_is(keyword, "*helperobject"),
                      .position = ase->pivot,
                      .right = {{1, 0, 0}}};
    bool done = model_add_node(ase->model, ase->name, node, ase->error);
    for (size_t i = 0; done && i < ase->faces.count; i++) done = add_face(ase, ase->faces.items[i]);
    return done;
}

static bool read_at_top(Ase *ase, Slice keyword) {
    if (slice_is(keyword, "*material_list")) return read_block(ase, read_in_material_list);
    if (slice_is(keyword, "*group")) {
        scan_quoted(ase->text);
        return read_block(ase, read_at_top);
    }
    bool is_object = slice_is(keyword, "*geomobject") || slice_is(keyword, "*shapeobject") ||
                     slice_is(keyword, "*helperobject");
    return !is_object || read_object(ase, keyword);
}

bool read_ase(Source *source, Model *model, Error *error) {
    Ase ase = {.text = &source->text, .model = model, .error = error};
    if (next_token(ase.text) != '*')
        return scan_fail_expected(ase.text, "*3DSMAX_ASCIIEXPORT, as 3ds Max writes it", error);
    model->editor_is_z_up = true;
    bool done = (ARRAY_PUSH(&ase.materials, (AseMaterial){0}) || fail_memory(error)) &&
                read_statements(&ase, read_at_top) &&
                warn_of(model, &ase.lines, LINES_AND_POINTS, error);
    ARRAY_FREE(&ase.materials);
    ARRAY_FREE(&ase.faces);
    table_free(&ase.material_numbers);
    return done;
}
