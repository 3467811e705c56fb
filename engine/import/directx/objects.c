#include "import/directx/objects.h"

typedef struct {
    XCursor *cursor;
    XFile *file;
    int depth;
    Error *error;
} XParser;

/* Reads an object whose head has been read, up to and with its closing brace. `holder` is the frame
 * or mesh that it is in. */
typedef bool XObjectReader(XParser *parser, const XHead *head, uint32_t holder);

static bool read_rest(XParser *parser, XObjectReader *read_child, uint32_t holder) {
    if (parser->depth++ > NESTING_LIMIT)
        return fail(parser->error, "objects nest deeper than the limit of %d", NESTING_LIMIT);
    XHead head;
    while (x_next(parser->cursor, &head, parser->error)) {
        bool is_at_top = parser->depth == 1;
        if (head.kind == (is_at_top ? X_END : X_CLOSE)) {
            parser->depth--;
            return true;
        }
        if (head.kind == X_END)
            return fail(parser->error,
                        "the file ends inside an object: it may have been cut short");
        if (head.kind != X_CLOSE && !read_child(parser, &head, holder)) return false;
    }
    return false;
}

static bool skip(XParser *parser, const XHead *head, uint32_t holder) {
    return head->kind == X_REFERENCE || read_rest(parser, skip, holder);
}

/* The first to have a name keeps it, unless `wins`. */
static bool note_name(XParser *parser, int key, Slice name, size_t number, bool wins) {
    if (!name.length) return true;
    uint32_t *known = table_number_of_name(&parser->file->names, key, name, parser->error);
    if (known && (!*known || wins)) *known = number;
    return known;
}

static bool note_names(XParser *parser, int key, const XHead *head, size_t number, bool wins) {
    return note_name(parser, key, head->name, number, wins) &&
           note_name(parser, key, head->guid, number, wins);
}

static bool read_material(XParser *parser, const XHead *head, uint32_t holder) {
    XFile *file = parser->file;
    XMaterial material = {head->name, head->guid, .is_reference = head->kind == X_REFERENCE};
    if (!material.is_reference && !slice_is(head->type, "material"))
        return skip(parser, head, holder);
    material.has_color = !material.is_reference && x_reals(parser->cursor, material.color.axis, 3);
    if (!ARRAY_PUSH(&file->materials, material)) return fail_memory(parser->error);
    return material.is_reference ||
           (note_names(parser, X_NAMES_MATERIAL, head, file->materials.count - 1, false) &&
            skip(parser, head, holder));
}

/* The list's counts are often false, and nothing in it may cost a face. Where it is short, its last
 * material is that of the remaining faces. */
static bool read_material_list(XParser *parser, uint32_t mesh) {
    XFile *file = parser->file;
    XObject *object = &file->objects.items[mesh];
    uint32_t material_count, listed = 0, material = 0;
    if (x_integer(parser->cursor, &material_count)) x_integer(parser->cursor, &listed);
    for (size_t i = 0; i < object->faces.count; i++) {
        if (i < listed && !x_integer(parser->cursor, &material)) listed = 0;
        file->faces.items[object->faces.first + i].material = material;
    }
    object->materials.first = file->materials.count;
    bool done = read_rest(parser, read_material, mesh);
    object->materials.count = file->materials.count - object->materials.first;
    return done;
}

static bool read_matrix(XParser *parser, Affine *placement) {
    double matrix[16];
    if (!x_reals(parser->cursor, matrix, 16))
        return x_fail_expected(parser->cursor, "the 16 numbers of a matrix", parser->error);
    *placement = placement_from_matrix(matrix);
    return true;
}

static bool expect_integer(XParser *parser, uint32_t *value, const char *what) {
    return x_integer(parser->cursor, value) || x_fail_expected(parser->cursor, what, parser->error);
}

static bool read_bone(XParser *parser, XObject *mesh) {
    XFile *file = parser->file;
    XBone bone = {.weights.first = file->weights.count};
    uint32_t count;
    if (!x_string(parser->cursor, &bone.frame))
        return x_fail_expected(parser->cursor, "the name of a bone", parser->error);
    if (!expect_integer(parser, &count, "a count of weights")) return false;
    for (; bone.weights.count < count; bone.weights.count++) {
        XWeight weight = {0};
        if (!expect_integer(parser, &weight.vertex, "a vertex number")) return false;
        if (!ARRAY_PUSH(&file->weights, weight)) return fail_memory(parser->error);
    }
    for (size_t i = bone.weights.first; i < file->weights.count; i++)
        if (!x_reals(parser->cursor, &file->weights.items[i].weight, 1))
            return x_fail_expected(parser->cursor, "a weight", parser->error);
    mesh->bones.count++;
    mesh->cost += 1 + count;
    return read_matrix(parser, &bone.offset) &&
           note_name(parser, X_NAMES_BONE, bone.frame, true, false) &&
           (ARRAY_PUSH(&file->bones, bone) || fail_memory(parser->error));
}

static bool read_in_mesh(XParser *parser, const XHead *head, uint32_t mesh) {
    XObject *object = &parser->file->objects.items[mesh];
    if (slice_is(head->type, "meshmateriallist") && !object->materials.first)
        return read_material_list(parser, mesh);
    if (slice_is(head->type, "skinweights") && !read_bone(parser, object)) return false;
    if (slice_is(head->type, "pminfo")) mention(&parser->file->progressive_meshes, object->name);
    return skip(parser, head, mesh);
}

static bool read_face(XParser *parser, XObject *mesh) {
    XFile *file = parser->file;
    XFace face = {.first_corner = file->corners.count};
    if (!expect_integer(parser, &face.corner_count, "a face")) return false;
    for (uint32_t i = 0, corner; i < face.corner_count; i++) {
        if (!expect_integer(parser, &corner, "a vertex number")) return false;
        if (corner >= mesh->vertices.count)
            return fail(parser->error, "a face uses vertex %u of a mesh that has only %zu", corner,
                        mesh->vertices.count);
        if (!ARRAY_PUSH(&file->corners, corner)) return fail_memory(parser->error);
    }
    mesh->cost += face.corner_count > 3 ? face.corner_count - 2 : 1;
    return ARRAY_PUSH(&file->faces, face) || fail_memory(parser->error);
}

/* No count is trusted with memory: each item is stored only once it has been read. */
static bool read_geometry(XParser *parser, XObject *mesh) {
    XFile *file = parser->file;
    uint32_t count;
    mesh->vertices.first = file->vertices.count;
    mesh->faces.first = file->faces.count;
    mesh->bones.first = file->bones.count;
    if (!expect_integer(parser, &count, "a count of vertices")) return false;
    if (!check_scene_size(0, count, parser->error)) return false;
    for (Vec3 vertex; mesh->vertices.count < count; mesh->vertices.count++) {
        if (!x_reals(parser->cursor, vertex.axis, 3))
            return x_fail_expected(parser->cursor, "a finite coordinate", parser->error);
        if (!ARRAY_PUSH(&file->vertices, vertex)) return fail_memory(parser->error);
    }
    if (!expect_integer(parser, &count, "a count of faces")) return false;
    if (!check_scene_size(count, 0, parser->error)) return false;
    for (; mesh->faces.count < count; mesh->faces.count++)
        if (!read_face(parser, mesh)) return false;
    return true;
}

static bool add_object(XParser *parser, const XHead *head, int kind, uint32_t holder) {
    XFile *file = parser->file;
    if (file->objects.count > 2 * (size_t)NODE_LIMIT)
        return fail(parser->error, "there are more than the limit of %d objects", NODE_LIMIT);
    XObject object = {kind,
                      head->name,
                      head->guid,
                      holder,
                      .next = file->objects.count + 1,
                      .line = parser->cursor->input->line,
                      .matrix = UNMOVED};
    return ARRAY_PUSH(&file->objects, object) || fail_memory(parser->error);
}

/* A mesh often has the name of its frame, and is then the one that a reference means. */
static bool read_mesh(XParser *parser, const XHead *head, uint32_t holder) {
    XFile *file = parser->file;
    uint32_t mesh = file->objects.count;
    uint32_t namesake = table_find_name(&file->names, X_NAMES_PLACEABLE, head->name);
    bool wins = file->objects.items[namesake].kind == X_FRAME;
    return add_object(parser, head, X_MESH, holder) &&
           note_names(parser, X_NAMES_PLACEABLE, head, mesh, wins) &&
           (read_geometry(parser, &file->objects.items[mesh]) ||
            fail_in_object(head->name, parser->error)) &&
           read_rest(parser, read_in_mesh, mesh);
}

static XObjectReader read_in_frame;

static bool read_frame(XParser *parser, const XHead *head, uint32_t holder) {
    XFile *file = parser->file;
    uint32_t frame = file->objects.count;
    if (!add_object(parser, head, X_FRAME, holder) ||
        !note_names(parser, X_NAMES_PLACEABLE, head, frame, false) ||
        !note_name(parser, X_NAMES_FRAME, head->name, frame, false) ||
        !read_rest(parser, read_in_frame, frame))
        return false;
    file->objects.items[frame].next = file->objects.count;
    return true;
}

/* A game's own kind of object may hold frames and meshes. Its references, like those of an
 * animation, place nothing. */
static bool read_in_other(XParser *parser, const XHead *head, uint32_t holder) {
    if (head->kind == X_REFERENCE) return true;
    if (slice_is(head->type, "frame")) return read_frame(parser, head, holder);
    if (slice_is(head->type, "mesh")) return read_mesh(parser, head, holder);
    if (slice_is(head->type, "template")) return skip(parser, head, holder);
    if (!note_names(parser, X_NAMES_ANY, head, true, false)) return false;
    if (slice_is(head->type, "material")) return read_material(parser, head, holder);
    if (slice_is(head->type, "patchmesh") || slice_is(head->type, "patchmesh9"))
        mention(&parser->file->patches,
                head->name.length ? head->name : parser->file->objects.items[holder].name);
    return read_rest(parser, read_in_other, holder);
}

static bool read_in_frame(XParser *parser, const XHead *head, uint32_t frame) {
    if (head->kind == X_REFERENCE) return add_object(parser, head, X_PLACEMENT, frame);
    if (slice_is(head->type, "frametransformmatrix") &&
        !read_matrix(parser, &parser->file->objects.items[frame].matrix))
        return false;
    return read_in_other(parser, head, frame);
}

bool x_read_objects(XCursor *cursor, XFile *file, Error *error) {
    XParser parser = {cursor, file, 0, error};
    if (!ARRAY_PUSH(&file->materials, (XMaterial){0})) return fail_memory(error);
    if (!add_object(&parser, &(XHead){0}, X_FRAME, 0) || !read_rest(&parser, read_in_other, 0))
        return false;
    file->objects.items[0].next = file->objects.count;
    return true;
}

void x_file_free(XFile *file) {
    ARRAY_FREE(&file->objects);
    ARRAY_FREE(&file->vertices);
    ARRAY_FREE(&file->faces);
    ARRAY_FREE(&file->corners);
    ARRAY_FREE(&file->materials);
    ARRAY_FREE(&file->bones);
    ARRAY_FREE(&file->weights);
    table_free(&file->names);
}
